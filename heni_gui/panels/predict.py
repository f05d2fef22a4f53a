"""Use the network: type a row, try a picture, or predict a whole table."""

from functools import partial
from math import inf
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QStackedLayout, QTableWidget, QTableWidgetItem

from engine.arrays import Array
from engine.data.dataset import Column
from engine.data.numerals import is_number
from engine.data.tables.reading import TABLE_SUFFIXES
from engine.digits import exact
from engine.files.exports.predictions import (
    Predictions,
    answer_text,
    predict_file,
)
from engine.training.model import Model
from heni_gui.models.bundle import Models
from heni_gui.views.data.ahead import Ahead
from heni_gui.views.data.picture_trial import PictureTrial
from heni_gui.views.data.predicted_table import PredictedTable
from heni_gui.views.widgets.basics import (
    Line,
    box,
    button,
    column,
    describe,
    label,
    read_number,
    row,
    tooltip,
)
from heni_gui.views.widgets.cell_styles import ALERT, CHOICES, Bars, Fields
from heni_gui.views.widgets.dialogs import ask_what_to_open, has_answers
from heni_gui.views.widgets.grid import Grid, tidy
from heni_gui.views.widgets.panel import UNTRAINED, Panel

ONE_ACROSS = 6  # more inputs than this stand in pairs, so that they stay in view


class PredictPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        tip = "Type a value for each input. They begin at typical values."
        self._inputs = describe(QTableWidget(0, 2), "one_row", "Inputs", tip)
        tidy(self._inputs)
        self._inputs.horizontalHeader().hide()
        self._inputs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        Fields(self._inputs, models.appearance, 1, 3)
        self._inputs.itemChanged.connect(self.outdate)
        self._columns: tuple[Column, ...] = ()
        self._titles: list[str] = []
        self._across = 1
        self._answer = Line("figure", "prediction")
        self._remark = label(role="warning", name="prediction_remark", wrap=True)
        self._shares = Grid("shares", "Outputs", "The network's outputs for this row.")
        Bars(self._shares, models.appearance, 2)
        tip = "Predict every row of a file, matching its columns by name."
        self._whole = button("Predict a table…", "predict_table", tip, self._predict_table)
        self._ahead = Ahead(models)
        answer = column(
            row((self._answer, 1), self._whole),
            self._remark,
            (self._shares, 1),
            (self._ahead, 1),
            spacing=2,
        )
        self._table = PredictedTable(models)
        self._pages = QStackedLayout(self)
        self._one_row = box(row((self._inputs, 1), (answer, 1), spacing=16))
        self.trial = PictureTrial(models)
        self.trial.many_wanted.connect(self._predict_many)
        for page in (self._one_row, self.trial, self._table):
            self._pages.addWidget(page)
        self._show_one_row()
        for signal in (self._table.closed, self.space.run_changed):
            signal.connect(self._show_one_row)
        self.follow(models.scene.figures_changed, self.space.names_changed)

    def _model(self) -> Model | None:
        return self.space.run.model(self.space.moment) if self.space.run else None

    def _field(self, index: int) -> QTableWidgetItem:
        item = self._inputs.item(index // self._across, index % self._across * 2 + 1)
        assert item is not None
        return item

    def _set_values(self, texts: list[str]) -> None:
        with QSignalBlocker(self._inputs):
            for index, text in enumerate(texts):
                self._field(index).setText(text)

    def _name_inputs(self, model: Model) -> None:
        titles = [own.title for own in model.inputs.columns]
        if titles != self._titles:
            self._titles = titles
            for index, title in enumerate(titles):
                item = QTableWidgetItem(title)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                item.setToolTip(tooltip(title))
                self._inputs.setItem(index // self._across, index % self._across * 2, item)

    def _list_inputs(self, model: Model) -> None:
        columns = self._columns = model.inputs.columns
        self._titles = []
        self._across = 2 if len(columns) > ONE_ACROSS else 1
        self._inputs.verticalHeader().setDefaultSectionSize(round(26 * self.models.appearance.zoom))
        self._inputs.setRowCount(0)
        self._inputs.setColumnCount(2 * self._across)
        self._inputs.setRowCount(-(-len(columns) // self._across))
        for index in range(self._inputs.rowCount() * self._across):
            item = QTableWidgetItem()
            if index >= len(columns):
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif seen := model.inputs.seen[index]:
                item.setData(CHOICES, [columns[index].show(code) for code in seen])
            self._inputs.setItem(index // self._across, index % self._across * 2 + 1, item)
        # The answer is worked out from this text, so the user's own numbers keep every digit.
        made_up = self.space.data is not None and self.space.data.origin == "generated"
        usual_row = model.inputs.typical
        if self.space.data is not None and self.space.data.lags:  # typical values are no history
            usual_row = np.where(np.isnan(self.space.data.x[-1]), usual_row, self.space.data.x[-1])
        self._set_values(
            [
                own.show(usual) if own.labels or own.dates or made_up else exact(usual)
                for own, usual in zip(columns, usual_row, strict=True)
            ]
        )

    def _typed_row(self, model: Model) -> list[object]:
        cells: list[object] = []
        for index, own in enumerate(model.inputs.columns):
            text = self._field(index).text().strip()
            try:
                is_read = model.inputs.allows_gaps or ("," not in text and is_number(text))
                cells.append(text if is_read else read_number(text, most=inf))
            except ValueError as error:
                raise ValueError(f"{own.title}: {error}") from None
        return cells

    def _mark_far_values(self, x: Array) -> list[str]:
        assert self.space.run is not None
        reach = self.space.run.problem.reach
        (far,) = reach.is_far(x)
        with QSignalBlocker(self._inputs):
            for index, is_far in enumerate(far.tolist()):
                self._field(index).setData(ALERT, is_far)
        return [reach.warning(far)] if far.any() else []

    def refresh(self) -> None:
        if self.space.shows_pictures:
            self.trial.refresh()
            return
        model = self._model()
        self._whole.setEnabled(model is not None)
        answer = remark = ""
        lines: list[list[str]] = []
        if model:
            with QSignalBlocker(self._inputs):
                if model.inputs.columns != self._columns:
                    self._list_inputs(model)
                self._name_inputs(model)
            try:
                x, notes = model.inputs.parse([self._typed_row(model)])
                notes += self._mark_far_values(x)
                answer, lines = _in_words(model, model.predict(x))
                remark = " ".join([*notes, *[UNTRAINED] * self.space.shows_random_weights])
            except ValueError as error:
                remark = str(error)
        self._answer.say(answer)
        self._remark.setText(remark)
        self._remark.setVisible(bool(remark))
        self._shares.fill_rows(["Output", "Value", ""] if lines else [], lines)
        self._ahead.refresh()
        self._shares.setVisible(self._ahead.isHidden())

    def _predict_table(self) -> None:
        if has_answers(self, self.space) and (
            source := ask_what_to_open(self, "Predict a Table", "Tables", TABLE_SUFFIXES)
        ):
            self._predict_many(source)

    def _predict_many(self, source: Path) -> None:
        run = self.space.run_so_far()
        if run is None or not has_answers(self, self.space):
            return

        def show(predictions: Predictions) -> None:
            self._table.show_predictions(predictions, source, run.latest.epoch)
            self._pages.setCurrentWidget(self._table)

        self.space.noticed.emit(f"Predicting {source.name}…")
        self.models.queue.run(partial(predict_file, run, source), f"Predicted {source.name}.", show)

    def _show_one_row(self) -> None:
        self._pages.setCurrentWidget(self.trial if self.space.shows_pictures else self._one_row)


def _in_words(model: Model, outputs: Array) -> tuple[str, list[list[str]]]:
    """The answer, and a line for each output."""
    target = model.target
    answers = map(answer_text, target.answers(outputs)[0].tolist())
    answer = ", ".join(
        f"{own.title} = {text}" for own, text in zip(target.columns, answers, strict=True)
    )
    names, (row_shares,) = target.class_shares(outputs)
    shares = list(zip(names, row_shares.tolist(), strict=True))
    if len(target.columns) == 1:
        shares.sort(key=lambda pair: -pair[1])
    return answer, [[name, f"{share:.3f}", str(share)] for name, share in shares]
