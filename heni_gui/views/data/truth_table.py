"""A gate's rows with their targets and predictions. Typing in it makes the rows the user's own."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QMessageBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.arrays import Array
from engine.data.sources import kind_of
from engine.data.task import Task
from engine.digits import exact, readable
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets import dialogs
from heni_gui.views.widgets.basics import (
    STRETCH,
    button,
    column,
    describe,
    label,
    read_number,
    row,
    with_menu,
)
from heni_gui.views.widgets.grid import tidy

ROWS_IN_VIEW = 8


class TruthTable(QFrame):
    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent)
        self._models, space = models, models.space
        tip = "Each row's inputs, its target and the network's answer. Type to change a number. "
        tip += "✗ marks a wrong answer, and ? a tie, which does not count as right."
        self._table = table = describe(QTableWidget(), "truth_table", "Truth table", tip)
        tidy(table)
        table.setTextElideMode(Qt.TextElideMode.ElideNone)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        table.itemChanged.connect(self._typed)

        resize = button(
            "Rows and columns ▾", "table_size", "Add or remove rows and columns.", role="tiny"
        )
        menu = with_menu(resize)
        for part, words in (("rows", "a Row"), ("inputs", "an Input"), ("targets", "a Target")):
            for verb, step in (("Add", 1), ("Remove", -1)):
                action = menu.addAction(f"{verb} {words}")
                action.setObjectName(f"{verb.lower()}_{part}")
                action.triggered.connect(partial(self._resize, part, step))
            menu.addSeparator()
        self.setLayout(
            column(row(label("Truth table", "heading"), STRETCH, resize), table, spacing=2)
        )
        space.run_changed.connect(self._show_rows)
        models.appearance.changed.connect(self._show_rows)
        models.scene.figures_changed.connect(self._show_answers)
        self._show_rows()

    def _resize(self, part: str, step: int) -> None:
        if self._may_replace_typed_rows():
            edits.resize_table(self._models.space, at=self._table.currentRow(), **{part: step})

    def _may_replace_typed_rows(self) -> bool:
        """Editing a gate makes new typed rows, in place of any that were typed before."""
        if (
            kind_of(self._models.space.setup.source) == "typed"
            or not self._models.document.has_typed_rows
        ):
            return True
        buttons = QMessageBox.StandardButton
        question = "Editing this gate replaces the rows that you typed before. Replace them?"
        return dialogs.ask(self, question, buttons.Yes | buttons.No) == buttons.Yes

    def _typed(self, item: QTableWidgetItem) -> None:
        space = self._models.space
        try:
            cell = item.row(), item.column(), read_number(item.text())
            if self._may_replace_typed_rows():
                edits.set_cell(space, *cell)
        except ValueError as error:
            space.noticed.emit(str(error))
        self._show_rows()

    def _put(self, place: int, index: int, text: str, editable: bool) -> QTableWidgetItem:
        table = self._table
        item = table.item(place, index)
        if item is None:
            item = QTableWidgetItem()
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            table.setItem(place, index, item)
        item.setText(text)
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        item.setFlags(flags | Qt.ItemFlag.ItemIsEditable if editable else flags)
        return item

    def _show_rows(self) -> None:
        data, table = self._models.space.data, self._table
        shown = data is not None and data.can_be_typed_in
        self.setHidden(not shown)
        if data is None or not shown:
            return
        names = [part.name for part in (*data.inputs, *data.targets)]
        answers = [part.name.replace("y", "ŷ") for part in data.targets]
        if len(answers) == 1:
            names[-1], answers = "Target", ["Output"]
        with QSignalBlocker(table):
            table.setRowCount(len(data))
            table.setColumnCount(len(names) + len(answers))
            table.setHorizontalHeaderLabels(names + answers)
            for (place, index), value in np.ndenumerate(np.hstack([data.x, data.y])):
                self._put(place, index, exact(value), True).setData(
                    Qt.ItemDataRole.ForegroundRole, None
                )
        height = round(21 * self._models.appearance.zoom)
        table.verticalHeader().setDefaultSectionSize(height)
        table.horizontalHeader().setFixedHeight(height + 2)
        table.horizontalHeader().setMinimumSectionSize(round(1.9 * height))
        scrolls = table.columnCount() > 6
        table.setFixedHeight(height * (1 + min(len(data), ROWS_IN_VIEW)) + 4 + 8 * scrolls)
        self._show_answers()

    def _show_answers(self) -> None:
        space, theme = self._models.space, self._models.appearance.theme
        data = space.data
        if data is None or self.isHidden():
            return
        first = len(data.inputs) + len(data.targets)
        values: Array | None = None
        marks = np.full(data.y.shape, "")
        if space.run:
            model = space.run.model(space.moment)
            with suppress(ValueError):  # outputs too large to show
                values = model.predict(data.x)
            if values is not None and model.target.task is not Task.AMOUNTS:
                labels = model.target.answers(values)
                marks[labels != data.y] = "✗"
                marks[model.target.undecided(values)] = "?"
                values = labels if model.target.task is Task.CLASSES else values
        with QSignalBlocker(self._table):
            for (place, index), mark in np.ndenumerate(marks):
                answer = (
                    "" if values is None else _answer(values[place, index], 3 if first < 4 else 2)
                )
                item = self._put(place, first + index, f"{answer} {mark}".strip(), False)
                item.setForeground(QColor(theme.warning if mark else theme.accent))


def _answer(value: Any, decimals: int) -> str:
    if isinstance(value, np.integer):
        return str(value)
    decimals = 3 if abs(value - 0.5) < 0.005 else decimals  # or 0.504 would look like a tie
    return f"{value:z.{decimals}f}" if abs(value) < 100 else readable(value, 4)
