"""A pad to draw on."""

import numpy as np
from PIL.Image import Image, fromarray
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from heni_gui.models.appearance import Appearance
from heni_gui.views.widgets.basics import describe

SIDE, PEN = 176, 11


def _pen(colour: QColor | Qt.GlobalColor) -> QPen:
    return QPen(colour, PEN, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


class Pad(QWidget):
    changed = Signal()

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        describe(self, name, "Drawing pad", "Draw with the mouse. A right click wipes it.")
        self.setFixedSize(SIDE, SIDE)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._appearance = appearance
        self._strokes = QPainterPath()

    @property
    def is_empty(self) -> bool:
        return self._strokes.isEmpty()

    def clear(self) -> None:
        self._strokes = QPainterPath()
        self.update()
        self.changed.emit()

    def picture(self) -> Image:
        """Dark ink on white paper."""
        image = QImage(SIDE, SIDE, QImage.Format.Format_RGBX8888)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(self._strokes, _pen(Qt.GlobalColor.black))
        return fromarray(np.array(image.constBits()).reshape(SIDE, SIDE, 4)[..., :3])

    def event(self, event: QEvent) -> bool:
        # Qt merges the moves that wait while the network answers, which would cut a curve short.
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            merging = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
            QCoreApplication.setAttribute(merging, event.type() == QEvent.Type.Leave)
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._strokes.moveTo(event.position() + QPointF(0, 0.1))  # so that a click leaves a dot
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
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
            painter.strokePath(self._strokes, _pen(QColor(theme.text)))
            if self.is_empty:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Draw here")
