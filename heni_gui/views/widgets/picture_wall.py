"""Many small pictures with captions. Only those in view are ever made."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy, QToolTip

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.pictures.ground import in_bytes
from engine.plots.journey_sheet import packed
from heni_gui.models.appearance import Appearance
from heni_gui.views.widgets.basics import describe, tooltip

SIDE, BETWEEN = 56, 7


class Caption(NamedTuple):
    text: str
    correction: str = ""  # what it should have been


def draw_pixels(painter: QPainter, box: QRectF, pixels: Array) -> None:
    """Packed pixels, each as a sharp square."""
    pixels = np.ascontiguousarray(pixels)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
    painter.drawImage(box, image)


def fitted(room: QRectF, shape: tuple[int, ...]) -> QRectF:
    scale = min(room.height() / shape[0], room.width() / shape[1])
    box = QRectF(0, 0, scale * shape[1], scale * shape[0])
    box.moveCenter(room.center())
    return box


class PictureWall(QAbstractScrollArea):
    chosen = Signal(int)  # a row of the data

    def __init__(self, appearance: Appearance, name: str, title: str, lines: int = 1) -> None:
        """With two `lines` under a picture, there is room for a correction."""
        super().__init__()
        describe(self, name, title, "")
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.viewport().setAutoFillBackground(False)
        self._appearance, self._lines = appearance, lines
        self._data: Dataset | None = None
        self.rows: Array = np.empty(0, int)
        self.caption: Callable[[int], Caption] = lambda _: Caption("")
        self.marked: int | None = None

    def show_rows(
        self, data: Dataset | None, rows: Array, caption: Callable[[int], Caption]
    ) -> None:
        """`caption` is given a place among the rows."""
        self._data, self.rows, self.caption = data, rows, caption
        self._measure()

    def show_labelled(self, data: Dataset, rows: Array) -> None:
        self.show_rows(data, rows, lambda at: Caption(data.targets[0].show(data.y[rows[at], 0])))

    def mark(self, row: int | None) -> None:
        if row != self.marked:
            self.marked = row
            self.viewport().update()

    @property
    def _across(self) -> int:
        return max(1, int(self.viewport().width() // ((SIDE + BETWEEN) * self._appearance.zoom)))

    @property
    def _cell(self) -> QSize:
        height = (SIDE + BETWEEN) * self._appearance.zoom + self._lines * self._line_height
        return QSize(max(1, self.viewport().width() // self._across), round(height))

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() - 2

    def box_of(self, place: int) -> QRect:
        (line, at), cell = divmod(place, self._across), self._cell
        corner = QPoint(at * cell.width(), line * cell.height() - self.verticalScrollBar().value())
        return QRect(corner, cell)

    def _place_at(self, point: QPoint) -> int | None:
        line = (point.y() + self.verticalScrollBar().value()) // self._cell.height()
        place = line * self._across + min(self._across - 1, point.x() // self._cell.width())
        return place if 0 <= place < len(self.rows) else None

    def _measure(self) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, ceil(len(self.rows) / self._across) * self._cell.height() - room))
        bar.setPageStep(room)
        bar.setSingleStep(self._cell.height() // 3)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._data is None:
            return
        first = self.verticalScrollBar().value() // self._cell.height() * self._across
        count = (self.viewport().height() // self._cell.height() + 2) * self._across
        rows = self.rows[first : first + count]
        with QPainter(self.viewport()) as painter:
            for place, picture in enumerate(in_bytes(self._data, self._data.x[rows]), first):
                self._draw(painter, place, picture)

    def _draw(self, painter: QPainter, place: int, picture: Array) -> None:
        theme, cell, side = self._appearance.theme, self.box_of(place), SIDE * self._appearance.zoom
        room = QRectF(cell.center().x() - side / 2, cell.top() + 3, side, side)
        draw_pixels(painter, box := fitted(room, picture.shape), packed(picture))
        text, correction = self.caption(place)
        if (is_marked := self.rows[place] == self.marked) or correction:
            painter.setPen(
                QPen(QColor(theme.accent if is_marked else theme.warning), 2 + is_marked)
            )
            painter.drawRect(box)
        lines = [(text, theme.warning if correction else theme.text)]
        lines += [(f"is {correction}", theme.muted)] * bool(correction)
        for number, (words, colour) in enumerate(lines):
            top = room.bottom() + 1 + number * self._line_height
            words = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, cell.width())
            painter.setPen(QColor(colour))
            line = QRectF(cell.left(), top, cell.width(), self._line_height + 2)
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, words)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(event.pos())) is not None:
            text, correction = self.caption(place)
            words = f"Answered {text}, but it is {correction}." if correction else text
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(int(self.rows[place]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        steps = {
            key.Key_Left: -1,
            key.Key_Right: 1,
            key.Key_Up: -self._across,
            key.Key_Down: self._across,
        }
        if event.key() not in steps or not len(self.rows):
            super().keyPressEvent(event)
            return
        places = np.flatnonzero(self.rows == self.marked) + steps[key(event.key())]
        place = int(places.clip(0, len(self.rows) - 1)[0]) if len(places) else 0
        box, bar = self.box_of(place), self.verticalScrollBar()
        bar.setValue(
            bar.value() + min(box.top(), 0) + max(box.bottom() - self.viewport().height(), 0)
        )
        self.chosen.emit(int(self.rows[place]))
