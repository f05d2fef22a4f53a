"""Inside the layers: gradients, spreads, idle neurons, and the data as a layer sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from engine.arrays import Array, spaced
from engine.plots.axes import dress, legend, pin
from engine.plots.boundary import draw_points
from engine.plots.colouring import Colouring
from engine.plots.loss import as_log, round_up, use_log_ticks
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, line_colour
from engine.training.layer_stats import HiddenView, LayerStats

EDGES = (0, 0.3, 0.56, 0.75, 1)  # of the four plots, as shares of the width
JUMPS = (1, 2, 5, 10)


@dataclass(frozen=True, eq=False)
class Inside:
    epochs: Array
    gradients: Array  # (epochs, layers)
    spreads: Array  # (2, layers, 5): percentiles of the activations, then of the weights
    idle: Array  # (2, layers): the shares of dead, then of saturated neurons
    view: HiddenView | None

    @classmethod
    def of(
        cls, history: tuple[Array, Array], layers: Sequence[LayerStats], view: HiddenView | None
    ) -> "Inside":
        marks = [5, 25, 50, 75, 95]
        parts = ("activations", "weights")
        spreads = [[np.percentile(getattr(own, part), marks) for own in layers] for part in parts]
        idle = [[getattr(own, part).mean() for own in layers] for part in ("dead", "saturated")]
        return cls(*history, np.array(spreads), np.array(idle), view)


def _upright(xs: Array, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Separate vertical strokes as one line."""
    gaps = np.full(len(xs), np.nan)
    return np.repeat(xs, 3), np.column_stack([lows, highs, gaps]).ravel()


class LayersPlot:
    def __init__(self, figure: Figure, theme: Theme) -> None:
        self.theme = theme
        self._all = [figure.add_axes((0, 0, 1, 1)) for _ in EDGES[1:]]
        self._gradients, self._spreads, self._idle, self._view = self._all
        for index, axes in enumerate(self._all):
            pin(axes, partial(self._place, index))
        self._curves: list[Line2D] = []
        self._points: list[Line2D] = []
        strokes = {"solid_capstyle": "butt"}
        self._boxes = [
            self._spreads.add_line(Line2D([], [], color=colour, linewidth=width, **strokes))  # type: ignore[arg-type]
            for colour in (POSITIVE, NEGATIVE)
            for width in (1, 5)
        ]
        self._bars = [
            self._idle.add_line(Line2D([], [], color=colour, linewidth=5, **strokes))  # type: ignore[arg-type]
            for colour in (theme.text, line_colour(3))
        ]
        self._frame: object = None

    @property
    def moving(self) -> list[Artist]:
        return [*self._curves, *self._boxes, *self._bars, *self._points]

    def _place(self, index: int, width: float, height: float) -> tuple[float, float, float, float]:
        em = self.theme.font_size
        left = EDGES[index] * width + 4.4 * em
        return left, 3.1 * em, EDGES[index + 1] * width - left - em, height - 6.4 * em

    def show(self, inside: Inside, colouring: Colouring) -> bool:
        """Returns whether the background must be drawn again."""
        logs, view = as_log(inside.gradients), inside.view
        count = logs.shape[1]
        frame = (
            count,
            round_up(max(10, inside.epochs[-1]), JUMPS),
            (float(np.floor(logs.min())), float(np.ceil(logs.max() + 1e-9))),
            round_up(max(1, np.abs(inside.spreads).max()), JUMPS),
            (round_up(max(0.1, np.abs(view.points).max()), JUMPS), view.axis_names)
            if view
            else None,
        )
        changed = frame != self._frame
        if changed:
            self._frame = frame
            self._draw_frame(*frame)
        for curve, heights in zip(self._curves, logs.T, strict=True):
            curve.set_data(inside.epochs, heights)
            curve.set_marker("o" if len(heights) == 1 else "")
        for side, shift in enumerate((-0.17, 0.17)):
            xs, spread = np.arange(count) + shift, inside.spreads[side]
            self._boxes[2 * side].set_data(*_upright(xs, spread[:, 0], spread[:, 4]))
            self._boxes[2 * side + 1].set_data(*_upright(xs, spread[:, 1], spread[:, 3]))
            self._bars[side].set_data(*_upright(xs, np.zeros(count), inside.idle[side]))
        for line in self._points:
            line.remove()
        self._points = []
        if view:
            size = self.theme.font_size * (1.1 if len(view.rows) < 20 else 0.5)
            self._points = draw_points(self._view, colouring, view.rows, view.points, size)
        return changed

    def _draw_frame(
        self,
        count: int,
        end: float,
        powers: tuple[float, float],
        reach: float,
        view: tuple[float, tuple[str, str]] | None,
    ) -> None:
        theme, names = self.theme, [*map(str, range(1, count)), "out"]
        titles = (
            "Size of the gradient",
            "Spread",
            "Idle neurons",
            "The layer's view",
        )
        for axes, title, x in zip(self._all, titles, ("Epochs", "Layer", "Layer", ""), strict=True):
            dress(axes, theme, x=x).locator_params("x", nbins=3)
            axes.set_title(
                title,
                loc="left",
                x=-0.12,
                y=1,
                pad=2 * theme.font_size,
                color=theme.text,
                size=theme.font_size,
            )
        self._gradients.set(xlim=(0, end), ylim=powers)
        use_log_ticks(self._gradients.yaxis)
        for curve in self._curves:
            curve.remove()
        self._curves = [
            self._gradients.add_line(Line2D([], [], color=line_colour(i), lw=1.5, ms=3))
            for i in range(count)
        ]
        ticks = spaced(np.arange(count), 7).tolist()
        for axes in (self._spreads, self._idle):
            axes.set(xlim=(-0.6, count - 0.4))
            axes.set_xticks(ticks, [names[tick] for tick in ticks])
        self._spreads.set_ylim(-reach, reach)
        self._idle.set_ylim(0, 1)
        self._idle.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        keys = (
            (
                self._gradients,
                [self._curves[tick] for tick in ticks],
                [names[tick] for tick in ticks],
            ),
            (self._spreads, self._boxes[1::2], ["activations", "weights"]),
            (self._idle, self._bars, ["dead", "saturated"]),
        )
        tight = {
            "handlelength": 0.6,
            "columnspacing": 0.6,
            "handletextpad": 0.3,
            "borderaxespad": 0,
        }
        for axes, handles, labels in keys:
            legend(
                axes,
                theme,
                handles,
                labels,
                loc="lower left",
                bbox_to_anchor=(-0.14, 1.01),
                ncols=7,
                **tight,
            )
        self._view.set_visible(view is not None)
        if view:
            side, (across, up) = 1.12 * view[0], view[1]
            projected = len(up) > 6
            dress(
                self._view,
                theme,
                x="best direction" if projected else across,
                y="" if projected else up,
            )
            self._view.locator_params(nbins=3)
            self._view.set(xlim=(-side, side), ylim=(-side, side), facecolor=theme.field)
