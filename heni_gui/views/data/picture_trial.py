"""Try the network on a picture that is drawn or opened."""

from pathlib import Path

from PIL.Image import Image
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.analysis.other_pictures import row_for
from engine.arrays import Array
from engine.data.pictures.listing import PICTURE_SUFFIXES
from engine.data.pictures.reading import open_one
from engine.data.tables.reading import TABLE_SUFFIXES
from engine.plots.journey_sheet import packed
from heni_gui.models.bundle import Models
from heni_gui.views.data.pad import SIDE, Pad
from heni_gui.views.widgets.basics import STRETCH, Line, box, button, column, describe, label, row
from heni_gui.views.widgets.cell_styles import Bars
from heni_gui.views.widgets.dialogs import ask_for_folder, ask_what_to_open
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import UNTRAINED
from heni_gui.views.widgets.picture_wall import draw_pixels, fitted


class Prepared(QWidget):
    def __init__(self, models: Models) -> None:
        super().__init__()
        tip = "Made like the training pictures: their size and, for ink, their place and stroke."
        describe(self, "prepared", "The prepared picture", tip).setFixedSize(SIDE, SIDE)
        self._appearance = models.appearance
        self.pixels: Array | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.pixels is None:
                painter.fillRect(self.rect(), QColor(self._appearance.theme.field))
            else:
                box = fitted(QRectF(self.rect()), self.pixels.shape)
                draw_pixels(painter, box, packed(self.pixels))


class PictureTrial(QFrame):
    many_wanted = Signal(object)  # the path of a folder, a zip or a table

    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models, self._spotlight = models, models.spotlight
        self._pad = Pad(models.appearance, "pad")
        self._is_drawn = False  # what is on show came from the pad
        self._soon = QTimer(self, singleShot=True, interval=0)  # once for a burst of moves
        self._soon.timeout.connect(self._take_drawing)
        self._pad.changed.connect(self._soon.start)
        clear = button("Clear", "clear_pad", "Wipe the pad.", self._pad.clear)
        self._drawing = box(column(self._pad, clear, STRETCH, spacing=3))
        self._prepared = Prepared(models)
        self._answer = Line("figure", "picture_answer")
        self._remark = label(role="warning", name="picture_remark", wrap=True)
        self._invitation = label("Open a picture, or drop one on the window.", "muted")
        self._shares = Grid("picture_shares", "Outputs", "The network's outputs for this picture.")
        Bars(self._shares, models.appearance, 2)
        tip = "Answer one picture, or all that are in a zip or a table of pixels."
        file = button("Open a picture…", "predict_picture", tip, self._ask_for_file)
        tip = "Answer every picture in a folder."
        folder = button("A folder…", "predict_folder", tip, self._ask_for_folder)
        caption = label("What the network is given", "small")
        caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        answer = column(
            row((self._answer, 1), file, folder),
            self._invitation,
            self._remark,
            (self._shares, 1),
            spacing=2,
        )
        seen = column(self._prepared, caption, STRETCH, spacing=3)
        self.setLayout(row(self._drawing, seen, (answer, 1), spacing=14))
        self._job = models.new_job()
        self._job.finished.connect(self._take)
        self._job.refused.connect(models.space.noticed)
        models.space.run_changed.connect(self._soon.start)

    def try_file(self, path: Path) -> None:
        self._job.start(lambda _: open_one(path))

    def _ask_for_file(self) -> None:
        suffixes = (*PICTURE_SUFFIXES, *TABLE_SUFFIXES)
        if path := ask_what_to_open(self, "Predict", "Pictures, zips and tables", suffixes):
            if path.suffix.lower() in TABLE_SUFFIXES:
                self.many_wanted.emit(path)
            else:
                self.try_file(path)

    def _ask_for_folder(self) -> None:
        if path := ask_for_folder(self, "Predict a Folder of Pictures"):
            self.many_wanted.emit(path)

    def _take_drawing(self) -> None:
        run = self._models.space.run
        if run and run.problem.ink and not self._pad.is_empty and self.isVisible():
            self._spotlight.show_own(row_for(run.problem, self._pad.picture(), is_clean=True))
        elif self._pad.is_empty and self._is_drawn:
            self._spotlight.show_own(None)
        self._is_drawn = not self._pad.is_empty
        self.refresh()

    def _take(self, picture: Image) -> None:
        self._is_drawn = False
        self._pad.clear()
        if (run := self._models.space.run) and run.problem.data.picture:
            self._spotlight.show_own(row_for(run.problem, picture))
        self.refresh()

    def refresh(self) -> None:
        space, run = self._models.space, self._models.space.run
        journey = self._spotlight.journey if self._spotlight.own is not None else None
        self._drawing.setVisible(bool(run and run.problem.ink))
        self._prepared.pixels = journey.pixels if journey else None
        self._prepared.update()
        self._answer.say(journey.answer if journey else "")
        self._invitation.setVisible(not journey and self._drawing.isHidden())
        self._remark.setText(UNTRAINED * bool(journey and space.shows_random_weights))
        self._remark.setVisible(bool(self._remark.text()))
        shares = zip(*journey.shares(), strict=True) if journey else ()
        ranked = sorted(shares, key=lambda pair: -pair[1])
        lines = [[name, f"{share:.3f}", str(share)] for name, share in ranked]
        self._shares.fill_rows(["Class", "Value", ""] if lines else [], lines)
