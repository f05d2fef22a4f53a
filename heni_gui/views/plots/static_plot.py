"""A matplotlib drawing that does not move. It is rendered off the GUI thread."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.plots.axes import Drawing
from heni_gui.models.bundle import Models
from heni_gui.views.plots.canvas import DPI
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import describe

SMALLEST = (280, 150)  # pixels; any smaller, and matplotlib cannot lay the labels out


class StaticPlot(QWidget):
    clicked = Signal(float, float)  # in the data units of the first axes

    def __init__(self, models: Models, name: str, title: str) -> None:
        super().__init__()
        describe(self, name, title, "")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._appearance = models.appearance
        self._drawing: Drawing | None = None
        self.words = ""
        self.figure: Figure | None = None
        self._image = QImage()
        self._waiting = False
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._render)
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        models.appearance.changed.connect(self._ask)
        offer_picture(self, models, name, self._picture)

    @property
    def pending(self) -> bool:
        return self._soon.isActive() or self._job.busy

    def show_drawing(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._ask()

    def say(self, words: str) -> None:
        """Words in place of a drawing."""
        self._job.discard()
        self.words, self._drawing, self.figure = words, None, None
        self.update()

    def _ask(self) -> None:
        """Out of view, it waits until it is shown."""
        self._waiting = not self.isVisible()
        if self._drawing and not self._waiting:
            self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        if self._waiting:
            self._ask()

    def _inches(self) -> tuple[float, float]:
        zoom = self._appearance.zoom
        return max(self.width(), SMALLEST[0] * zoom) / DPI, max(
            self.height(), SMALLEST[1] * zoom
        ) / DPI

    def _render(self) -> None:
        drawing, theme, size = self._drawing, self._appearance.theme, self._inches()
        ratio = self.devicePixelRatio()

        def render(_report: object) -> tuple[Figure, QImage]:
            figure = Figure(size, dpi=DPI * ratio, facecolor=theme.card)
            canvas = FigureCanvasAgg(figure)
            assert drawing is not None
            drawing(figure, theme)
            canvas.draw()
            pixels = canvas.buffer_rgba()
            image = QImage(
                pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888
            ).copy()
            image.setDevicePixelRatio(ratio)
            return figure, image

        if drawing:
            self._job.follow(render)

    def _show(self, rendered: tuple[Figure, QImage]) -> None:
        self.figure, self._image = rendered
        self.update()

    def _picture(self) -> Picture | None:
        width, height = self._inches()
        return self._drawing and (self._drawing, (width, max(height, 3.0)))

    def position_of(self, place: tuple[float, float]) -> QPointF:
        assert self.figure is not None
        x, y = self.figure.axes[0].transData.transform(place)
        return QPointF(x, self._image.height() - y) / self._image.devicePixelRatio()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure and event.button() == Qt.MouseButton.LeftButton:
            axes, point = self.figure.axes[0], event.position() * self._image.devicePixelRatio()
            pixel = point.x(), self._image.height() - point.y()
            if axes.bbox.contains(*pixel):
                self.clicked.emit(*axes.transData.inverted().transform(pixel))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.figure:
                painter.drawImage(0, 0, self._image)
            else:
                painter.setPen(QColor(self._appearance.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.rect().adjusted(30, 0, -30, 0),
                    flags,
                    "Drawing…" if self._drawing else self.words,
                )
