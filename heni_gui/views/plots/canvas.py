"""A matplotlib canvas that redraws only what moves."""

from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from engine.plots.palette import Theme
from heni_gui.threads.turns import Turn

DPI = 96


class Plot(Protocol):
    @property
    def moving(self) -> list[Artist]: ...


P = TypeVar("P", bound=Plot)


class LiveCanvas(FigureCanvasQTAgg):
    """Keeps the plot's still parts as a background, and draws its moving parts over that."""

    def __init__(self) -> None:
        super().__init__(Figure(dpi=DPI))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(80, 80)
        self.plot: Plot | None = None
        self.frames = 0
        self._theme: Theme | None = None
        self._background: object = None
        self._redraw = Turn(self, self.draw)

    @property
    def outdated(self) -> bool:
        return self._background is None

    def plot_in(self, theme: Theme, make: Callable[[Figure, Theme], P]) -> P:
        """The canvas's plot, which is made on first use and again for a new theme or kind."""
        if type(self.plot) is not make or theme != self._theme:
            for axes in self.figure.axes:
                axes.remove()  # far quicker than clearing the figure, which rebuilds each first
            self.figure.set_facecolor(theme.card)
            self.plot, self._theme, self._background = make(self.figure, theme), theme, None
        return cast(P, self.plot)

    def refresh(self, background_too: bool = False) -> None:
        if background_too or self.outdated or not self.isVisible():
            self.draw_idle()
            return
        self.restore_region(self._background)
        self._draw_moving()

    def draw_idle(self) -> None:
        """Several changes share one redraw, and a canvas out of view waits until it is shown."""
        self._background = None
        if self.isVisible() and not self._redraw.isActive():
            self._redraw.start()

    def draw(self) -> None:
        self._redraw.stop()
        for artist in self.plot.moving if self.plot else ():
            artist.set_animated(True)
        super().draw()
        self._background = self.copy_from_bbox(self.figure.bbox)
        self._draw_moving()

    def _draw_moving(self) -> None:
        for artist in self.plot.moving if self.plot else ():
            artist.draw(self.renderer)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Straight from the buffer, where the base class would copy it twice."""
        with QPainter(self) as painter:
            if self.outdated:
                painter.fillRect(self.rect(), to_hex(self.figure.get_facecolor()))
                self.draw_idle()
            if hasattr(self, "renderer"):
                pixels = self.renderer.buffer_rgba()
                image = QImage(
                    pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888
                )
                image.setDevicePixelRatio(self.device_pixel_ratio)
                painter.drawImage(0, 0, image)
        self.frames += 1

    def data_at(self, axes: Axes, position: QPointF) -> tuple[float, float]:
        x, y = axes.transData.inverted().transform(self.mouseEventCoords(position))
        return float(x), float(y)

    def position_of(self, axes: Axes, place: tuple[float, float]) -> QPointF:
        x, y = axes.transData.transform(place) / self.device_pixel_ratio
        return QPointF(x, self.height() - y)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


def left_held(event: QMouseEvent) -> bool:
    return bool((event.buttons() | event.button()) & Qt.MouseButton.LeftButton)
