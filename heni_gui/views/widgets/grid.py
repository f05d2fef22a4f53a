"""A table of plain text whose cells are fetched only as they come into view."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from heni_gui.views.widgets.basics import describe, tooltip

Index = QModelIndex | QPersistentModelIndex
# As plain numbers, which compare far faster: Qt asks for seven roles of every cell.
DISPLAY, TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows = 0
        self.cell: Callable[[int, int], str] = lambda row, column: ""
        self.row_name: Callable[[int], str] = str

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.cell(index.row(), index.column())
        return tooltip(self.cell(index.row(), index.column())) if role == TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.row_name(section) if section < self.rows else None
        return self.headings[section] if section < len(self.headings) else None


def tidy(table: QTableView, zoom: float = 1.0) -> None:
    """The look and the manners of every table in the window."""
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(10)
    table.verticalHeader().setDefaultSectionSize(round(21 * zoom))
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(
        Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
    )


class Grid(QTableView):
    def __init__(self, name: str, title: str, tip: str, fits: bool = False) -> None:
        """One that `fits` narrows its widest columns, where another would scroll sideways."""
        super().__init__()
        self._fits, self._widths = fits, list[int]()
        self.spare_columns = 0  # the last ones, which are dropped before any is narrowed
        describe(self, name, title, tip)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        tidy(self)

    def text(self, row: int, column: int) -> str:
        return self._cells.cell(row, column)

    def fill(
        self,
        headings: Sequence[str],
        rows: int,
        cell: Callable[[int, int], str],
        row_name: Callable[[int], str] | None = None,
    ) -> None:
        cells, metrics = self._cells, self.fontMetrics()
        cells.beginResetModel()
        cells.headings, cells.rows, cells.cell, cells.row_name = (
            headings,
            rows,
            cell,
            row_name or str,
        )
        cells.endResetModel()
        self.verticalHeader().setVisible(row_name is not None)
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        self._widths = []
        for column, heading in enumerate(headings[:40]):
            texts = [*heading.split("\n"), *(cell(row, column) for row in range(min(rows, 12)))]
            self._widths.append(min(220, max(map(metrics.horizontalAdvance, texts)) + 14))
        self.horizontalHeader().setStretchLastSection(True)
        self._set_widths()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fits:
            self._set_widths()

    def _set_widths(self) -> None:
        room = self.viewport().width() if self._fits else inf
        shown, needed = self._widths.copy(), len(self._widths) - self.spare_columns
        while len(shown) > max(needed, 0) and sum(shown) > room:
            shown.pop()
        widest = max(shown, default=0)
        while widest > 30 and sum(min(own, widest) for own in shown) > room:
            widest -= 2
        for column, width in enumerate(self._widths):
            self.setColumnHidden(column, column >= len(shown))
            self.setColumnWidth(column, min(width, widest))

    def fill_rows(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.fill(headings, len(rows), lambda row, column: rows[row][column])
