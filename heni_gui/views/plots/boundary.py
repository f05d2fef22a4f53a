"""The decision boundary, live. Points are drawn and picked in it."""

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from engine.plots.boundary import BoundaryPlot, places_of
from engine.plots.colouring import Colouring
from engine.plots.figures import BOUNDARY_SIZE
from engine.plots.palette import Theme
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.plots.canvas import LiveCanvas, left_held
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import (
    Line,
    box,
    choice,
    column,
    describe,
    label,
    row,
    styled,
    switch,
)

PEN_SPACING = 11  # pixels between the points of a stroke
PICK_REACH = 14
KEY_STEP = 0.5
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class BoundaryCanvas(LiveCanvas):
    plot: BoundaryPlot

    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models = models
        self._stroke: object = None
        self._last_dot = QPointF()
        self._nib = np.zeros(2)  # where the keyboard draws

    @property
    def _drawing(self) -> bool:
        data = self._models.space.data
        return data is not None and data.origin == "drawn"

    def _use_pen(self, place: tuple[float, float]) -> None:
        (left, right), (bottom, top) = self.plot.axes.get_xlim(), self.plot.axes.get_ylim()
        space, pen = self._models.space, self._models.scene.pen
        if pen is None:
            edits.erase_points(space, place, self._stroke)
        elif left <= place[0] <= right and bottom <= place[1] <= top:
            edits.draw_point(space, place, pen, self._stroke)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not left_held(event):
            return
        if self._drawing and not self._models.backprop.watched:
            self._stroke, self._last_dot = object(), event.position()
            self._use_pen(self.data_at(self.plot.axes, event.position()))
        else:
            self._pick(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position() - self._last_dot).manhattanLength()
        if self._stroke and moved >= PEN_SPACING:
            self._last_dot = event.position()
            self._use_pen(self.data_at(self.plot.axes, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self._drawing and key in ARROWS:
            self._nib = (self._nib + KEY_STEP * np.array(ARROWS[key])).clip(-6, 6)
            self.plot.ring_at(self._nib)
            self.refresh()
        elif self._drawing and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._use_pen((self._nib[0], self._nib[1]))
        else:
            event.ignore()

    def _pick(self, position: QPointF) -> None:
        frame = self._models.scene.frame
        if frame is None or frame.run is None:
            return
        rows = frame.colouring.plane.rows["train"]
        places = self.plot.axes.transData.transform(places_of(frame.colouring, rows))
        distances = np.nan_to_num(np.hypot(*(places - self.mouseEventCoords(position)).T), nan=1e9)
        if distances.min() < PICK_REACH * self.device_pixel_ratio:
            self._models.backprop.pick(int(rows[distances.argmin()]))


class BoundaryView(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models, scene = models, models.scene
        self._colouring: Colouring | None = None
        self.canvas = describe(BoundaryCanvas(models), "boundary", "Decision boundary", "")
        self._title = Line("heading", "boundary_title")
        tip = "Show only which class wins, not how sure the network is."
        self._hard = switch("Hard", "hard", tip, self._show)
        tip = "Show the test points too. They have a strong outline."
        self._test = switch("Test points", "show_test", tip, self._show_points)
        self._pickers = [
            choice("across", "Column across", "The column along the x axis.", self._choose_view),
            choice("up", "Column up", "The column along the y axis.", self._choose_view),
        ]
        self._output = choice(
            "shown_target", "Target shown", "The target to show.", self._choose_view, 2
        )
        across, up = self._pickers
        self._held = Line("small", "held")
        pickers = row(label("x", "muted"), (across, 1), label("y", "muted"), (up, 1))
        self._slice = box(column(pickers, self._held, spacing=2))
        heading = row((self._title, 1), self._output, self._test, self._hard, spacing=8)
        self.setLayout(column(heading, (self.canvas, 1), self._slice, spacing=2, margin=9))
        offer_picture(self.canvas, models, "boundary", self._picture)
        scene.changed.connect(self._show)
        scene.focus_changed.connect(self._show)
        models.backprop.changed.connect(self._show_ring)
        models.appearance.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.canvas.plot_in(self._models.appearance.theme, BoundaryPlot)
        self._show_points()

    def _choose_view(self) -> None:
        across, up = (picker.value() for picker in self._pickers)
        if across == up and self._colouring:  # the one that was not touched gives way
            across, up = self._colouring.plane.axes[::-1]
        axes = None if self._slice.isHidden() else (across, up)
        self._models.scene.set_view(axes, self._output.value() or 0)

    def _show_points(self) -> None:
        self._colouring = None
        self._show()

    def _show_ring(self) -> None:
        backprop = self._models.backprop
        self.canvas.plot.ring(backprop.row if backprop.watched else None)
        self.canvas.refresh()

    def _show(self) -> None:
        scene, plot = self._models.scene, self.canvas.plot
        frame, anew = scene.frame, False
        if frame and frame.colouring is not self._colouring:
            self._colouring = frame.colouring
            anew = plot.set_data(frame.colouring, self._test.isChecked())
            self._show_choices(frame.colouring)
        anew |= plot.show(frame.look if frame else None, self._hard.isChecked(), scene.hovered)
        self.canvas.refresh(anew)
        classes = (
            self._colouring is None or self._colouring.names or not self._colouring.plane.problem
        )
        title = "Decision boundary" if classes else "Prediction"
        self._title.say("One neuron's output" if scene.hovered else title)

    def _show_choices(self, colouring: Colouring) -> None:
        plane, data = colouring.plane, colouring.plane.data
        self._slice.setVisible(len(data.inputs) > 2)
        if len(data.inputs) > 2:
            names = {index: part.name for index, part in enumerate(data.inputs)}
            for picker, chosen in zip(self._pickers, plane.axes, strict=True):
                picker.offer(names, chosen)
            self._held.say(plane.held_in_words())
        self._output.setVisible(len(data.targets) > 1 and not colouring.picks_one)
        self._output.offer(dict(enumerate(part.name for part in data.targets)), colouring.output)
        self._test.setVisible(bool(len(plane.rows.get("test", ()))))
        self._hard.setVisible(bool(colouring.names) and len(plane.axes) == 2)
        drawn = data.origin == "drawn"
        self.canvas.setCursor(Qt.CursorShape.CrossCursor if drawn else Qt.CursorShape.ArrowCursor)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.TabFocus if drawn else Qt.FocusPolicy.NoFocus)

    def _picture(self) -> Picture | None:
        frame, hard, test = self._models.scene.frame, self._hard.isChecked(), self._test.isChecked()
        if frame is None:
            return None

        def draw(figure: Figure, theme: Theme) -> None:
            plot = BoundaryPlot(figure, theme)
            plot.set_data(Colouring(frame.colouring.plane, theme, frame.colouring.output), test)
            plot.show(frame.look, hard)
            plot.add_caption()

        return draw, BOUNDARY_SIZE
