"""The preview of a set of pictures: what the network will see."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from engine.data.dataset import Dataset
from engine.data.pictures.reading import read_pictures
from engine.data.pictures.sets import class_counts, set_in_words, skipped_in_words, taking_turns
from engine.phrases import tallied
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import STRETCH, Line, button, choice, column, label, row
from heni_gui.views.widgets.picture_wall import PictureWall

SIZES = {None: "Automatic"} | {side: f"{side} × {side}" for side in (16, 28, 32, 48, 64, 96)}
COLOURS = {None: "Automatic", False: "Colour", True: "Grey"}
GIVEN = "Its train and test folders are kept as the split."


class PicturesDialog(QDialog):
    def __init__(self, parent: QWidget, models: Models, data: Dataset, path: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pictures")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 560)
        self._models, self._path, self._data = models, path, data
        self._title = Line("heading", "pictures_title")
        self._classes = label(role="muted", name="pictures_classes", wrap=True)
        self._wall = PictureWall(models.appearance, "preview_pictures", "What the network will see")
        self._notes = label(role="warning", name="pictures_notes", wrap=True)
        tip = "Larger pictures show more, and take longer to learn."
        self._size = choice("preview_size", "Size", tip, self._read, 9).offer(SIZES)
        tip = "Grey is quicker, where colour tells nothing."
        self._grey = choice("preview_grey", "Colours", tip, self._read, 9).offer(COLOURS)
        self._bar = QProgressBar(textVisible=False)
        self._use = button(
            "Use these pictures", "use_pictures", "Train on them.", self.accept, "primary"
        )
        cancel = button("Cancel", "cancel_pictures", "Keep the present data.", self.reject)
        choices = (label("Size", "muted"), self._size, label("Colours", "muted"), self._grey)
        bottom = row(*choices, self._bar, STRETCH, cancel, self._use)
        self.setLayout(
            column(self._title, self._classes, (self._wall, 1), self._notes, bottom, margin=12)
        )
        self._job = job = models.new_job()
        job.finished.connect(self._show)
        job.refused.connect(self._refuse)
        job.reported.connect(self._show_progress)
        self.finished.connect(job.discard)
        self._show(data)
        self._use.setFocus()

    def _read(self) -> None:
        path, size, grey = self._path, self._size.value(), self._grey.value()
        self._use.setEnabled(False)
        self._job.start(lambda report: read_pictures(path, size, grey, report))

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))
        self._bar.show()

    def _refuse(self, cause: str) -> None:
        self._bar.hide()
        self._notes.setText(cause)
        self._notes.show()

    def _show(self, data: Dataset) -> None:
        self._data = data
        self._title.say(f"{data.name}: {set_in_words(data)}, as the network will see them")
        counts = tallied(class_counts(data), 20)
        self._classes.setText(f"Classes: {counts}. {GIVEN * (data.given_parts is not None)}")
        self._wall.show_labelled(data, taking_turns(data))
        self._notes.setText(" ".join([*data.notes, *skipped_in_words(data.skipped)]))
        self._notes.setVisible(bool(self._notes.text()))
        self._bar.hide()
        self._use.setEnabled(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._use.click()
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        edits.choose_data(self._models.space, self._data)
        super().accept()
