"""The runs that were replaced, kept for comparing and for bringing back."""

from collections.abc import Iterable, Sequence
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from engine.training.run import Run

MOST_RUNS = 20  # that are neither pinned nor in the file
MOST_BYTES = 250_000_000


class KeptRuns(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runs: list[Run] = []  # oldest first
        self._pinned: WeakSet[Run] = WeakSet()
        self._in_file: WeakSet[Run] = WeakSet()  # only the user deletes these

    def is_pinned(self, run: Run) -> bool:
        return run in self._pinned

    def mark_as_saved(self, runs: Iterable[Run]) -> None:
        self._in_file.update(run for run in runs if run.has_answers)

    def is_worth_keeping(self, run: Run) -> bool:
        return bool(run.latest.updates) or self.is_pinned(run) or run in self._in_file

    def keep(self, run: Run) -> None:
        if run not in self.runs and self.is_worth_keeping(run):
            self.runs.append(run)
            self._trim()
            self.changed.emit()

    def remove(self, run: Run) -> None:
        if run in self.runs:
            self.runs.remove(run)
            self.changed.emit()

    def replace_all(self, runs: Sequence[Run]) -> None:
        self.runs = list(runs)
        self.changed.emit()

    def rename(self, run: Run, name: str) -> None:
        """A run worth naming is worth keeping."""
        run.name = name.strip()
        self.pin(run, self.is_pinned(run) or bool(run.name))

    def pin(self, run: Run, pinned: bool) -> None:
        (self._pinned.add if pinned else self._pinned.discard)(run)
        self.changed.emit()

    def _trim(self) -> None:
        loose = [run for run in self.runs if not self.is_pinned(run) and run not in self._in_file]
        while len(loose) > MOST_RUNS or (len(loose) > 1 and _bytes_of(loose) > MOST_BYTES):
            self.runs.remove(loose.pop(0))


def _bytes_of(runs: Sequence[Run]) -> int:
    """Runs on the same data share it, and the newest run's data is in use anyway."""
    data = {run.problem.data for run in runs} - {runs[-1].problem.data}
    return sum(run.nbytes for run in runs) + sum(rows.x.nbytes for rows in data)
