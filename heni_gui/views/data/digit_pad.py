"""A pad to draw a digit on."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from heni_gui.models.appearance import Appearance
from heni_gui.views.widgets.basics import describe

SIDE = 150
DOTS = 4  # along one pixel of the data
INK = 0.18  # the pen's width, as a share of the picture's height
WIDEST = 0.62  # the samples' digits are tall and narrow


def _pen(colour: QColor | Qt.GlobalColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


class DigitPad(QWidget):
    changed = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        describe(self, "digit_pad", "Drawing pad", "Draw a digit with the mouse.")
        self.setFixedSize(SIDE, SIDE)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._appearance = appearance
        self._strokes = QPainterPath()

    def clear(self) -> None:
        self._strokes = QPainterPath()
        self.update()
        self.changed.emit()

    def ink(self, height: int, width: int) -> Array:
        """How much of each pixel is covered, once the drawing is centred and made full height."""
        image = QImage(width * DOTS, height * DOTS, QImage.Format.Format_Grayscale8)
        image.fill(0)
        bounds, pen = self._strokes.boundingRect(), INK * image.height()
        up = (image.height() - pen) / max(bounds.height(), 1)
        across = min(up, (WIDEST * image.width() - pen) / max(bounds.width(), 1))
        fit = QTransform.fromTranslate(image.width() / 2, image.height() / 2).scale(across, up)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            path = fit.map(self._strokes.translated(-bounds.center()))
            painter.strokePath(path, _pen(Qt.GlobalColor.white, pen))
        dots = np.array(image.constBits()).reshape(height, DOTS, width, DOTS)
        covered: Array = dots.mean(axis=(1, 3)) / 255
        return covered

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._strokes.moveTo(event.position() + QPointF(0, 0.1))  # so that a click leaves a dot
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._strokes.lineTo(event.position())
        self.update()
        self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.field))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.strokePath(self._strokes, _pen(QColor(theme.text), 12))
            if self._strokes.isEmpty():
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Draw here")
