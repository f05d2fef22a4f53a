"""The .heni file that the window stands for, and whether it holds all that is worth keeping."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.data.dataset import Dataset
from engine.data.synthetic import truth_table
from engine.disk import Stamp, stamp
from engine.files.loading import load
from engine.files.saving import save
from engine.files.work import Work
from heni_gui.models.appearance import preferences
from heni_gui.models.errands import Errands
from heni_gui.workspace import Workspace

RECENT_FILES = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in preferences().value("recent", [], list)]  # type: ignore[attr-defined]


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # by New or Open

    def __init__(self, space: Workspace, errands: Errands) -> None:
        super().__init__(space)
        self._space, self._errands = space, errands
        self.path: Path | None = None
        self._stamp: Stamp | None = None
        self.note = ""
        self.own_data: dict[str, Dataset] = {}  # the last drawn rows, and the last typed ones
        self.left_out_columns = False  # whether to save them
        self._saved: object = self._precious()
        self._saved_play = self._play()
        space.setup_changed.connect(self._keep_own_data)
        for signal in (space.shelf.changed, space.running_changed):
            signal.connect(self.changed)

    @property
    def modified(self) -> bool:
        """Only what the user made counts. Settings and unpinned runs are play."""
        return self._precious() != self._saved

    @property
    def touched(self) -> bool:
        """Whether anything at all is not in the file, even play."""
        return self.modified or self._play() != self._saved_play

    @property
    def has_typed_rows(self) -> bool:
        rows = self.own_data.get("typed")
        return rows is not None and not _is_blank_table(rows)

    def _play(self) -> object:
        space = self._space
        return space.latest_setup, space.run.latest.updates if space.run else 0

    def _precious(self) -> tuple[object, ...]:
        made = [data for data in self.own_data.values() if len(data) and not _is_blank_table(data)]
        pinned = {(run, run.name, run.latest.updates) for run in self._space.runs if run.pinned}
        by_hand = (
            self._space.latest_setup.start if self.path else None
        )  # play, until there is a file
        return self.note.strip(), set(made), pinned, by_hand

    @property
    def changed_on_disk(self) -> bool:
        """Whether something else, such as another window, has written the file since."""
        return stamp(self.path) not in (None, self._stamp)

    def toggle_left_out_columns(self) -> None:
        self.left_out_columns = not self.left_out_columns

    def set_note(self, note: str) -> None:
        self.note = note
        self.changed.emit()

    def work(self, every_run: bool = True) -> Work:
        """A copy that another thread can write while training goes on."""
        space = self._space
        runs = [run for run in space.runs if every_run or run.pinned or run is space.run]
        copies = [run.up_to(run.latest) for run in runs]
        current = copies[-1] if space.run else None
        return Work(
            space.latest_setup,
            copies,
            current,
            self.note,
            list(self.own_data.values()),
            self.left_out_columns,
            path=self.path,
            stamp=self._stamp,
        )

    def new(self) -> None:
        self.take_up(Work(), None)

    def open(self, path: Path) -> None:
        def opened(work: Work) -> None:
            self.take_up(work, path)
            _remember(path)

        self._errands.run(partial(load, path), "", opened)

    def take_up(self, work: Work, path: Path | None, saved: bool = True) -> None:
        if work.current and not work.current.latest.updates:
            work.current.pinned = False  # it holds nothing that its setup does not
        self.path, self._stamp, self.note = path, stamp(path), work.note
        self.own_data = {data.origin: data for data in work.own_data}
        self.left_out_columns = work.left_out_columns
        self._space.start_over(work.setup, work.runs, work.current)
        self._space.shelf.mark_as_saved(work.runs)
        self._saved, self._saved_play = self._precious() if saved else None, self._play()
        self.replaced.emit()
        self.changed.emit()

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        (*precious, _), play = self._precious(), self._play()
        by_hand = self._space.latest_setup.start
        self._space.shelf.mark_as_saved(self._space.runs)

        def saved(_result: None) -> None:
            self.path, self._saved, self._saved_play = path, (*precious, by_hand), play
            self._stamp = stamp(path)
            _remember(path)
            self.changed.emit()
            if then:
                then()

        self._errands.run(partial(save, self.work(), path), f"Saved {path.name}.", saved)

    def _keep_own_data(self) -> None:
        source = self._space.setup.source
        if isinstance(source, Dataset) and source.origin in ("drawn", "typed"):
            self.own_data[source.origin] = source
        self.changed.emit()


def _is_blank_table(data: Dataset) -> bool:
    """The rows that "Type your own" begins with."""
    gate = truth_table("xor")
    return np.array_equal(data.x, gate.x) and np.array_equal(data.y, gate.y)


def _remember(path: Path) -> None:
    path = path.resolve()
    recent = [path, *(other for other in recent_files() if other != path)]
    preferences().setValue("recent", [str(each) for each in recent[:RECENT_FILES]])
