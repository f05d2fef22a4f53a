"""Reading tables without holding up the window."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from engine.data.reading import read_pasted, read_table
from engine.data.roles import understand
from engine.data.sources import Source
from engine.data.table import Table
from heni_gui.jobs import Job, Report
from heni_gui.workspace import Workspace


class Tables(QObject):
    read = Signal(object)

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._paths: WeakKeyDictionary[Table, Path] = WeakKeyDictionary()
        self.job = Job(self)
        self.job.finished.connect(self._arrived)
        self.job.refused.connect(space.noticed)

    def path_of(self, source: Source) -> Path | None:
        return self._paths.get(source) if isinstance(source, Table) else None

    @property
    def paths(self) -> list[Path]:
        return list(self._paths.values())

    def open(self, path: Path, sheet: str | None = None) -> None:
        self._start(lambda report: read_table(path, sheet, report), path)

    def paste(self, text: str) -> None:
        self._start(lambda report: read_pasted(text, report), None)

    def _start(self, read: Callable[[Report], Table], path: Path | None) -> None:
        def work(report: Report) -> tuple[Table, Path | None]:
            table = read(report)
            understand(table, {})  # the first look at the columns is the slow one
            return table, path

        self.job.start(work)

    def _arrived(self, result: tuple[Table, Path | None]) -> None:
        table, path = result
        if path:
            self._paths[table] = path
        self.read.emit(table)
