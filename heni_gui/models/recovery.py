"""A copy of unsaved work on disk, which comes back after a crash or a kill.

Each window has its own file and holds a lock on it. A file whose lock is free was left behind.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from time import perf_counter

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from engine.files.loading import load
from engine.files.saving import save
from engine.files.work import SUFFIX
from heni_gui.models.document import Document
from heni_gui.models.workspace import Workspace
from heni_gui.threads.jobs import Job

SOONEST = 1.0  # seconds after a change
WHILE_TRAINING = 10.0
LOGGING_OFF = 120.0  # seconds; after that, the user has called it off
WRITING_SHARE = 0.05  # of the time, at most


def recovery_folder() -> Path:
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(home) / "Heni" / "recovery"


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self.tried = path.with_suffix(".tried")  # exists while the copy is being restored
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()


def left_behind(folder: Path) -> Iterator[Copy]:
    try:
        paths = sorted(filter(Path.is_file, folder.glob(f"*{SUFFIX}")))
    except OSError:
        return
    for copy in map(Copy, paths):
        if copy.claim():
            yield copy


class Recovery(QObject):
    def __init__(
        self, space: Workspace, document: Document, folder: Path, found: Copy | None = None
    ) -> None:
        super().__init__(space)
        self._space, self._document = space, document
        self._wait = SOONEST
        self._ended = False
        self._logging_off_until = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self.job = Job(self)
        self.job.finished.connect(self._written)
        self.job.refused.connect(self._failed)
        self._copy = (
            found if found and self._restore(found) else Copy(folder / f"{token_hex(8)}{SUFFIX}")
        )
        document.changed.connect(self._schedule)
        space.moment_changed.connect(self._schedule_for_progress)

    def _restore(self, found: Copy) -> bool:
        try:
            if found.tried.exists():
                raise ValueError("Heni stopped when it last tried.")
            found.tried.touch()
            self._document.take_up(load(found.path), None, saved=False)
        except Exception as error:  # whatever is wrong with the copy, Heni must start
            self._document.new()
            self._set_aside(found, str(error))
            return False
        QTimer.singleShot(0, self, lambda: found.tried.unlink(missing_ok=True))  # once it is shown
        self._space.noticed.emit("This is the work that was not saved when Heni last stopped.")
        return True

    def _set_aside(self, found: Copy, cause: str) -> None:
        kept = found.path
        with suppress(OSError):
            kept = found.path.replace(found.path.with_suffix(".unread"))
            found.tried.unlink(missing_ok=True)
        found.release()
        self._space.noticed.emit(
            f"Unsaved work could not be restored, and is kept as {kept}. {cause}"
        )

    def log_off(self) -> None:
        """The system may end the program at any moment now, or close the window for the user."""
        self._logging_off_until = perf_counter() + LOGGING_OFF
        if not self._ended:
            self.job.discard()
            self.job.wait()
            with suppress(ValueError):
                self._task()(None)

    def close(self, asked: bool) -> None:
        """The window has closed. If the user was `asked`, they have decided about their work."""
        self.end(keep=not asked and perf_counter() < self._logging_off_until)

    def _schedule(self) -> None:
        self._write_within(self._wait)

    def _schedule_for_progress(self) -> None:
        self._write_within(max(self._wait, WHILE_TRAINING))

    def _write_within(self, seconds: float) -> None:
        if not self._ended and not 0 <= self._timer.remainingTime() <= 1100 * seconds:
            self._timer.start(round(1000 * seconds))

    def _task(self) -> Callable[[object], float]:
        """Write the copy or, when there is nothing to lose, remove it. Gives the seconds taken."""
        copy = self._copy
        work = (
            self._document.work(every_run=self._document.modified)
            if self._document.touched
            else None
        )

        def write(_report: object) -> float:
            began = perf_counter()
            try:
                if work is None:
                    copy.path.unlink(missing_ok=True)
                else:
                    copy.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    copy.claim()
                    save(work, copy.path, overwrite=True)
            except OSError as error:
                raise ValueError(f"{error.strerror}: {copy.path.parent}.") from None
            return perf_counter() - began

        return write

    def _write(self) -> None:
        self.job.follow(self._task())

    def _written(self, seconds: float) -> None:
        self._wait = max(SOONEST, seconds / WRITING_SHARE)

    def _failed(self, message: str) -> None:
        self._wait = 60
        self._space.noticed.emit(f"No safety copy could be kept, so save your work. {message}")

    def end(self, keep: bool) -> None:
        """With `keep`, the user did not choose to quit, so all that is unsaved stays."""
        if self._ended:
            return
        self._ended = True
        self._timer.stop()
        self.job.stop()
        with suppress(ValueError, OSError):
            if keep:
                self._task()(None)
            else:
                self._copy.path.unlink(missing_ok=True)
            self._copy.tried.unlink(missing_ok=True)
            for draft in self._copy.path.parent.glob(f".{self._copy.path.name}.*.part"):
                draft.unlink()
        self._copy.release()
