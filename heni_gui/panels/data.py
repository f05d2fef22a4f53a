"""The data itself: its columns with their gaps and histograms, and its rows."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QStackedLayout, QTableWidget, QTableWidgetItem

from engine.analysis.plane import Plane
from engine.data.dataset import Column, Dataset
from engine.data.tables.table import Table
from engine.plots.histogram import draw_histogram
from engine.plots.palette import shorten
from engine.training.parts import PARTS
from heni_gui.models.bundle import Models
from heni_gui.views.data.picture_shelf import PictureShelf
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import Line, box, column, describe, row, tooltip
from heni_gui.views.widgets.grid import Grid, tidy
from heni_gui.views.widgets.panel import Panel

PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


def count_gaps(data: Dataset) -> list[int]:
    """For each input. Gaps that have become a category of their own count too."""
    counts = np.isnan(data.x).sum(axis=0).tolist()
    return [
        count if own.gap is None else int((values == own.gap).sum())
        for own, values, count in zip(data.inputs, data.x.T, counts, strict=True)
    ]


class DataPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        tip = "Choose a column to see its histogram."
        self._list = table = describe(QTableWidget(0, 3), "data_columns", "Columns", tip)
        tidy(table)
        table.setHorizontalHeaderLabels(["Column", "Holds", "Gaps"])
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.itemSelectionChanged.connect(self._draw)
        table.itemChanged.connect(self._rename)
        self._hint = Line("small", "data_hint")
        self._plot = StaticPlot(models, "data", "The column's histogram, by class")
        self._rows = Grid(
            "data_rows", "Rows", "The rows as the network is given them, before scaling."
        )
        self._shown: tuple[Plane, list[Column]] | None = None
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        listing = column((table, 1), self._hint, spacing=2)
        self._columns = box(row((listing, 30), (self._plot, 33), (self._rows, 37), spacing=10))
        self._shelf: PictureShelf | None = None  # made when there first are pictures
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._columns)
        self.follow(self.space.run_changed, self.space.names_changed, models.appearance.changed)

    def refresh(self) -> None:
        data, run = self.space.data, self.space.run
        if data is not None and data.picture:
            self._job.discard()
            self._show_pictures(data)
            return
        if data is None and self.space.shows_pictures:  # they are on their way
            return
        self._pages.setCurrentWidget(self._columns)
        if data is None or not len(data):
            self._job.discard()
            self._shown = None
            self._list.setRowCount(0)
            self._rows.fill_rows([], [])
            self._plot.say("There are no rows yet.")
            return
        self._job.start(
            lambda _report: (Plane(data, run.problem if run else None), count_gaps(data))
        )

    def _show_pictures(self, data: Dataset) -> None:
        if self._shelf is None:
            self._shelf = PictureShelf(self.models)
            self._pages.addWidget(self._shelf)
        self._shelf.show_data(data)
        self._pages.setCurrentWidget(self._shelf)

    def _show(self, found: tuple[Plane, list[int]]) -> None:
        (plane, gaps), table = found, self._list
        data, can_rename = plane.data, isinstance(self.space.setup.source, Table)
        columns = [*data.targets, *data.inputs]
        same = self._shown is not None and self._shown[1] == columns
        chosen, self._shown = table.currentRow() if same else len(data.targets), (plane, columns)
        tidy(table, self.models.appearance.zoom)
        with QSignalBlocker(table):
            table.setRowCount(len(columns))
            for line, (own, count) in enumerate(
                zip(columns, [0] * len(data.targets) + gaps, strict=True)
            ):
                holds = "dates" if own.dates else "numbers"
                holds = holds if own.labels is None else f"{len(own.labels):,} kinds"
                texts = (
                    own.title,
                    "target" if line < len(data.targets) else holds,
                    f"{count:,}" * bool(count),
                )
                for place, text in enumerate(texts):
                    item = QTableWidgetItem(text)
                    item.setFlags(
                        PLAIN | Qt.ItemFlag.ItemIsEditable if can_rename and not place else PLAIN
                    )
                    item.setToolTip(tooltip(own.name))
                    table.setItem(line, place, item)
            table.setCurrentCell(chosen, 0)
        self._hint.say("Double-click a name to shorten it." * can_rename)
        self._fill_rows(plane, columns)
        self._draw()

    def _fill_rows(self, plane: Plane, columns: list[Column]) -> None:
        data, names = plane.data, list(PARTS)
        parts = np.zeros(len(data), np.int8)
        for place, part in enumerate(PARTS if plane.problem else ()):
            parts[plane.problem.rows[part] if plane.problem else []] = place
        first = int(parts.any())

        def cell(line: int, place: int) -> str:
            place, targets = place - first, len(data.targets)
            if place < 0:
                return names[int(parts[line])]
            return columns[place].show(
                data.y[line, place] if place < targets else data.x[line, place - targets]
            )

        headings = [*["Part"] * first, *(shorten(own.title, 24) for own in columns)]
        self._rows.fill(headings, len(data), cell, lambda line: str(data.row_number(line)))

    def _draw(self) -> None:
        if self._shown and self._list.currentRow() >= 0:
            plane, columns = self._shown
            index = (self._list.currentRow() - len(plane.data.targets)) % len(columns)
            self._plot.show_drawing(partial(draw_histogram, plane=plane, index=index))

    def _rename(self, item: QTableWidgetItem) -> None:
        if self._shown:
            self.space.rename(self._shown[1][item.row()], item.text())
            self.outdate()
