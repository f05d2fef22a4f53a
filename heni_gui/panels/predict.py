"""Use the network: type a row, draw a digit, or predict a whole table."""

from math import inf
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHeaderView, QLabel, QTableWidget, QTableWidgetItem

from engine.arrays import Array
from engine.data.numerals import is_number
from engine.data.tables.reading import TABLE_SUFFIXES
from engine.digits import exact, readable
from engine.disk import check_destination, write_atomically
from engine.files.exports.csv_text import CSV_ENCODING
from engine.files.exports.predictions import Predictions, predict_table, read_to_predict
from engine.phrases import listed
from engine.plots.palette import shades
from engine.training.model import Model
from heni_gui.models.bundle import Models
from heni_gui.views.data.digit_pad import DigitPad
from heni_gui.views.network.graph_painter import as_image
from heni_gui.views.widgets.basics import (
    STRETCH,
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
from heni_gui.views.widgets.dialogs import ask_what_to_open, ask_where_to_save, has_answers
from heni_gui.views.widgets.grid import Grid, tidy
from heni_gui.views.widgets.panel import UNTRAINED, Panel

WEIGHT_PICTURES = (5, 8)  # down and across
WEIGHTS_HEIGHT = 135
BAR = 10


class PredictPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        tip = "Type a value for each input. They begin at typical values."
        self._inputs = describe(QTableWidget(0, 2), "one_row", "Inputs", tip)
        tidy(self._inputs)
        self._inputs.setHorizontalHeaderLabels(["Input", "Value"])
        self._inputs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._inputs.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self._inputs.itemChanged.connect(self.outdate)
        self._columns: object = None
        self._pad = DigitPad(models.appearance)
        self._pad.changed.connect(self._drawn)
        clear = button("Clear", "clear_pad", "Wipe the pad.", self._pad.clear)
        self._weights = describe(
            QLabel(),
            "weight_pictures",
            "First-layer weights",
            "The weights into each of the first neurons, as pictures.",
        )
        self._pictures = box(
            row(
                column(self._pad, clear, STRETCH),
                column(self._weights, label("First-layer weights", "small"), STRETCH),
                spacing=12,
            )
        )
        self._answer = Line("figure", "prediction")
        self._remark = label(role="warning", name="prediction_remark", wrap=True)
        self._shares = Grid("shares", "Outputs", "The network's outputs for this row.")
        tip = (
            "Predict every row of a file, matching its columns by name, and save the result as CSV."
        )
        self._whole = button("Predict a table…", "predict_table", tip, self._predict_table)
        answer = column(
            row((self._answer, 1), self._whole), self._remark, (self._shares, 1), spacing=2
        )
        self.setLayout(row(self._pictures, (self._inputs, 2), (answer, 3), spacing=16))
        self.follow(models.scene.figures_changed)

    def _model(self) -> Model | None:
        return self.space.run.model(self.space.moment) if self.space.run else None

    def _set_values(self, texts: list[str]) -> None:
        with QSignalBlocker(self._inputs):
            for line, text in enumerate(texts):
                self._inputs.setItem(line, 1, QTableWidgetItem(text))

    def _list_inputs(self, model: Model) -> None:
        columns = self._columns = model.inputs.columns
        tidy(self._inputs, self.models.appearance.zoom)
        with QSignalBlocker(self._inputs):
            self._inputs.setRowCount(len(columns))
            for line, own in enumerate(columns):
                item = QTableWidgetItem(own.name)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setToolTip(
                    tooltip(f"One of: {listed(own.labels)}" if own.labels else own.name)
                )
                self._inputs.setItem(line, 0, item)
        # The answer is worked out from this text, so the user's own numbers keep every digit.
        made_up = self.space.data is not None and self.space.data.origin == "generated"
        self._set_values(
            [
                own.show(usual) if own.labels or made_up else exact(usual)
                for own, usual in zip(columns, model.inputs.typical, strict=True)
            ]
        )

    def _drawn(self) -> None:
        data = self.space.data
        if data is not None and data.picture and self._inputs.rowCount() == len(data.inputs):
            strongest = float(np.nanmax(data.x[:200]))
            self._set_values(
                [f"{share * strongest:.3g}" for share in self._pad.ink(*data.picture).flat]
            )
            self.outdate()

    def _typed_row(self, model: Model) -> list[object]:
        cells: list[object] = []
        for line, own in enumerate(model.inputs.columns):
            item = self._inputs.item(line, 1)
            text = item.text().strip() if item else ""
            try:
                is_read = model.inputs.allows_gaps or ("," not in text and is_number(text))
                cells.append(text if is_read else read_number(text, most=inf))
            except ValueError as error:
                raise ValueError(f"{own.name}: {error}") from None
        return cells

    def refresh(self) -> None:
        model = self._model()
        self._whole.setEnabled(model is not None)
        self._show_weights()
        answer = remark = ""
        lines: list[list[str]] = []
        if model:
            if model.inputs.columns != self._columns:
                self._list_inputs(model)
            try:
                x, notes = model.inputs.parse([self._typed_row(model)])
                answer, lines = _in_words(model, model.predict(x))
                remark = " ".join([*notes, *[UNTRAINED] * self.space.shows_random_weights])
            except ValueError as error:
                remark = str(error)
        self._answer.say(answer)
        self._remark.setText(remark)
        self._remark.setVisible(bool(remark))
        self._shares.fill_rows(["Output", "Value", ""] if lines else [], lines)

    def _show_weights(self) -> None:
        frame, (down, across) = self.models.scene.frame, WEIGHT_PICTURES
        pictures = (
            frame.colouring.weight_pictures(frame.network, down * across)
            if frame and frame.network
            else []
        )
        self._pictures.setVisible(bool(pictures))
        if pictures:
            height, width = (side + 1 for side in pictures[0].shape)
            paper = shades(self.models.appearance.theme.card, "#000000", np.zeros(1))[0]
            sheet = np.full((down * height, across * width), paper)
            for index, picture in enumerate(pictures):
                top, left = index // across * height, index % across * width
                sheet[top : top + height - 1, left : left + width - 1] = picture
            self._weights.setPixmap(
                QPixmap.fromImage(as_image(sheet).scaledToHeight(WEIGHTS_HEIGHT))
            )

    def _predict_table(self) -> None:
        run = self.space.run_so_far()
        if run is None or not has_answers(self, self.space):
            return
        source = ask_what_to_open(self, "Predict a Table", "Tables", TABLE_SUFFIXES)
        if source is None:
            return

        def predict() -> Predictions:
            return predict_table(run.model(), read_to_predict(run, source))

        self.space.noticed.emit(f"Predicting {source.name}…")
        self.models.queue.run(predict, "", lambda predictions: self._save(predictions, source))

    def _save(self, predictions: Predictions, source: Path) -> None:
        path = ask_where_to_save(
            self, "Save Predictions", f"{source.stem} predictions", {"csv": "CSV"}
        )
        if path is None:
            return

        def write() -> None:
            check_destination(path, source)
            write_atomically(path, predictions.csv().encode(CSV_ENCODING))

        self.models.write(path, write, " ".join(predictions.notes))


def _in_words(model: Model, outputs: Array) -> tuple[str, list[list[str]]]:
    """The answer, and a line for each output."""
    target = model.target
    answers = [
        readable(a) if isinstance(a, float) else str(a) for a in target.answers(outputs)[0].tolist()
    ]
    answer = ", ".join(
        f"{own.name} = {text}" for own, text in zip(target.columns, answers, strict=True)
    )
    names, (row_shares,) = target.class_shares(outputs)
    shares = list(zip(names, row_shares.tolist(), strict=True))
    if len(target.columns) == 1:
        shares.sort(key=lambda pair: -pair[1])
    return answer, [
        [name, f"{share:.3f}", "▬" * round(BAR * min(max(share, 0), 1))] for name, share in shares
    ]
