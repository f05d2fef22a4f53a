"""Reading tables and pictures without holding up the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from engine.data.tables.reading import UnknownEncoding, read_pasted, read_table
from engine.data.tables.roles import understand
from engine.data.tables.table import Table
from heni_gui.models.workspace import Workspace
from heni_gui.threads.jobs import Job, Report

ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp949": "Korean",
    "cp950": "Traditional Chinese",
    "mac_roman": "Western, older Macs",
    "utf-8": "Unicode",
}
ENCODING_LABELS = {codec: f"{words} ({codec})" for codec, words in ENCODINGS.items()}


class Tables(QObject):
    read = Signal(object)
    pictures_read = Signal(object, object)  # the data set, and where it came from
    encoding_wanted = Signal(object, object)  # why, and a function to call with the encoding

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._tables: WeakSet[Table] = WeakSet()
        self.job = Job(self)
        self.job.finished.connect(lambda announce: announce())
        self.job.refused.connect(space.noticed)

    @property
    def paths(self) -> list[Path | None]:
        return [table.path for table in self._tables]

    def open(self, path: Path, sheet: str | None = None, encoding: str | None = None) -> None:
        def work(report: Report) -> Callable[[], None]:
            try:
                return self._looked_at(read_table(path, sheet, report, encoding=encoding))
            except UnknownEncoding as error:
                again = partial(self.open, path, sheet)
                return partial(self.encoding_wanted.emit, error.cause, again)

        self.job.start(work)

    def open_pictures(self, path: Path) -> None:
        def work(report: Report) -> Callable[[], None]:
            from engine.data.pictures.reading import read_pictures

            return partial(self.pictures_read.emit, read_pictures(path, progress=report), path)

        self.job.start(work)

    def paste(self, text: str) -> None:
        self.job.start(lambda report: self._looked_at(read_pasted(text, report)))

    def _looked_at(self, table: Table) -> Callable[[], None]:
        understand(table, {})  # the first look at the columns is the slow one
        return partial(self._arrived, table)

    def _arrived(self, table: Table) -> None:
        self._tables.add(table)
        self.read.emit(table)
