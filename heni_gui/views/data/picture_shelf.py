"""The Data panel for pictures: each class's pictures, and the pad that adds drawings to them."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QFrame

from engine.data.dataset import Dataset
from engine.data.pictures.preparing import DRAWN, prepared
from engine.data.pictures.sets import DRAWN_SHAPE, class_counts, set_in_words, taking_turns
from heni_gui.models import picture_edits
from heni_gui.models.bundle import Models
from heni_gui.views.data.pad import Pad
from heni_gui.views.widgets.basics import STRETCH, Line, box, button, column, describe, label, row
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.picture_wall import PictureWall

LIST_WIDTH, LONGEST_NAME = 190, 40


class PictureShelf(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models = models
        self._data: Dataset | None = None
        self._pad = Pad(models.appearance, "sketch_pad")
        tip = "The class of this drawing. Type a new name for a new class."
        self._name = describe(QComboBox(editable=True), "sketch_class", "Class", tip)
        self._name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._name.setCompleter(None)  # type: ignore[arg-type]
        self._name.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._name.setEditText("first")
        self._add = button(
            "Add", "add_sketch", "Add the drawing to this class.", self._add_sketch, "primary"
        )
        tip = "Remove the drawing that is chosen on the right."
        self._remove = button("Remove", "remove_sketch", tip, self._remove_sketch)
        wipe = button("Clear", "clear_sketch", "Wipe the pad.", self._pad.clear)
        controls = column(
            label("Class", "muted"), self._name, self._add, wipe, STRETCH, self._remove, spacing=4
        )
        self._sketching = box(row(column(self._pad, STRETCH), controls))
        self._name.setFixedWidth(110)
        self._classes = Grid(
            "picture_classes", "Classes", "Choose a class to see its pictures.", fits=True
        )
        self._classes.setFixedWidth(LIST_WIDTH)
        self._classes.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        self._classes.selectionModel().currentChanged.connect(self._show_pictures)
        self._wall = PictureWall(models.appearance, "data_pictures", "The pictures")
        self._wall.chosen.connect(self._choose)
        self._summary = Line("small", "pictures_summary")
        pictures = column((self._wall, 1), self._summary, spacing=2)
        self.setLayout(row(self._sketching, self._classes, (pictures, 1), spacing=10))
        self._pad.changed.connect(self._enable)

    def show_data(self, data: Dataset) -> None:
        is_sketched = data.origin == "sketched"
        self._sketching.setVisible(is_sketched)
        self._classes.setFixedWidth(LIST_WIDTH - 50 * is_sketched)
        if data is not self._data:
            self._data, run = data, self._models.space.run
            counts = class_counts(data) if run is None or run.problem.target.classes else {}
            lines = [["All", f"{len(data):,}"], *([name, f"{n:,}"] for name, n in counts.items())]
            self._classes.fill_rows(["Class", "Pictures"], lines)
            self._summary.say(" ".join([f"{set_in_words(data)}.", *data.notes]))
            self._wall.mark(None)
            name = self._name.currentText()
            self._name.clear()
            self._name.addItems(list(counts) * is_sketched)
            self._name.setEditText(name)
        self._show_pictures()
        self._enable()

    def _show_pictures(self) -> None:
        if (data := self._data) is None:
            return
        rows, line = taking_turns(data), self._classes.currentIndex().row()
        if line > 0:
            rows = np.flatnonzero(data.y[:, 0] == np.unique(data.y[:, 0])[line - 1])
        elif data.origin == "sketched":  # the newest first
            rows = np.arange(len(data))[::-1]
        self._wall.show_labelled(data, rows)

    def _choose(self, row: int) -> None:
        self._wall.mark(row)
        self._enable()
        if self._data is self._models.space.data:
            self._models.spotlight.show_row(row)

    def _enable(self) -> None:
        self._add.setEnabled(not self._pad.is_empty)
        self._remove.setEnabled(self._wall.marked is not None)

    def _add_sketch(self) -> None:
        space, name = self._models.space, " ".join(self._name.currentText().split())[:LONGEST_NAME]
        if not name:
            space.noticed.emit("Give the class a name first.")
        elif picture_edits.add_sketch(
            space, prepared(self._pad.picture(), DRAWN_SHAPE, DRAWN, is_clean=True), name
        ):
            self._pad.clear()

    def _remove_sketch(self) -> None:
        if self._wall.marked is not None and self._data is self._models.space.setup.source:
            picture_edits.remove_sketch(self._models.space, self._wall.marked)
