"""Inside the layers: gradients, spreads, idle neurons, and the data as a layer sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from engine.arrays import Array, spaced
from engine.plots.axes import dress, legend, pin
from engine.plots.colouring import Colouring
from engine.plots.loss import as_log, round_up, use_log_ticks
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, line_colour
from engine.plots.points import markers
from engine.training.diagnosis.layer_stats import HiddenView, LayerStats

JUMPS = (1, 2, 5, 10)
PERCENTILES = [5, 25, 50, 75, 95]
MOST_NAMED = 7  # layers, along an axis or in a key


@dataclass(frozen=True, eq=False)
class Inside:
    epochs: Array
    gradients: Array  # (epochs, layers)
    spreads: Array  # (2, layers, PERCENTILES): of the activations, then of the weights
    idle: Array  # (2, layers): the shares of dead, then of saturated neurons
    view: HiddenView | None
    colouring: Colouring

    @classmethod
    def of(
        cls,
        history: tuple[Array, Array],
        layers: Sequence[LayerStats],
        view: HiddenView | None,
        colouring: Colouring,
    ) -> "Inside":
        parts = ("activations", "weights")
        spreads = [[np.percentile(getattr(own, p), PERCENTILES) for own in layers] for p in parts]
        idle = [[getattr(own, part).mean() for own in layers] for part in ("dead", "saturated")]
        return cls(*history, np.array(spreads), np.array(idle), view, colouring)

    @property
    def count(self) -> int:
        return len(self.idle[0])

    @property
    def names(self) -> dict[int, str]:
        places = spaced(np.arange(self.count), MOST_NAMED).tolist()
        return {place: "out" if place == self.count - 1 else str(place + 1) for place in places}


class LayerPlot:
    """`limits` says what the background depends on, `frame` draws that, and `fill` the rest."""

    title, across = "", "Layer"

    def __init__(self, figure: Figure, theme: Theme) -> None:
        self.theme, em = theme, theme.font_size
        self.axes = dress(figure.add_axes((0, 0, 1, 1)), theme, x=self.across)
        pin(
            self.axes,
            lambda width, height: (4.4 * em, 3.1 * em, width - 5.9 * em, height - 6.4 * em),
        )
        self.axes.set_title(
            self.title, loc="left", x=-0.12, y=1, pad=2 * em, color=theme.text, size=em
        )
        self.axes.locator_params("x", nbins=3)
        self._limits: object = None

    @property
    def moving(self) -> list[Artist]:
        return [*self.axes.lines, *self.axes.collections]

    def show(self, inside: Inside) -> bool:
        """Returns whether the background must be drawn again."""
        limits, before = self.limits(inside), self._limits
        self._limits = limits
        for line in self.moving:
            line.remove()
        self.fill(inside)
        if limits != before:
            self.frame(inside, limits)
        return limits != before

    def limits(self, inside: Inside) -> tuple[Any, ...]:
        return (inside.count,)

    def frame(self, inside: Inside, limits: tuple[Any, ...]) -> None:
        self.axes.set_xlim(-0.6, inside.count - 0.4)
        self.axes.set_xticks(list(inside.names), list(inside.names.values()))

    def fill(self, inside: Inside) -> None:
        raise NotImplementedError

    def _key(self, handles: Sequence[Artist], labels: Sequence[str]) -> None:
        tight = {
            "handlelength": 0.6,
            "columnspacing": 0.6,
            "handletextpad": 0.3,
            "borderaxespad": 0,
        }
        place = {"loc": "lower left", "bbox_to_anchor": (-0.14, 1.01), "ncols": MOST_NAMED}
        legend(self.axes, self.theme, handles, labels, **tight, **place)

    def _strokes(self, side: int, lows: Array, highs: Array, colour: str, width: float) -> None:
        """An upright stroke for each layer, on the left or the right of its place."""
        xs = np.repeat(np.arange(len(lows)) + (side - 0.5) / 3, 3)
        ys = np.column_stack([lows, highs, np.full(len(lows), np.nan)]).ravel()
        self.axes.add_line(Line2D(xs, ys, color=colour, linewidth=width, solid_capstyle="butt"))


class GradientPlot(LayerPlot):
    title, across = "Size of the gradient", "Epochs"

    def limits(self, inside: Inside) -> tuple[Any, ...]:
        logs = as_log(inside.gradients)
        powers = float(np.floor(logs.min())), float(np.ceil(logs.max() + 1e-9))
        return inside.count, round_up(max(10, inside.epochs[-1]), JUMPS), powers

    def frame(self, inside: Inside, limits: tuple[Any, ...]) -> None:
        self.axes.set(xlim=(0, limits[1]), ylim=limits[2])
        use_log_ticks(self.axes.yaxis)
        self._key([self.axes.lines[place] for place in inside.names], list(inside.names.values()))

    def fill(self, inside: Inside) -> None:
        marker = "o" if len(inside.epochs) == 1 else ""
        for layer, logs in enumerate(as_log(inside.gradients).T):
            self.axes.add_line(
                Line2D(inside.epochs, logs, color=line_colour(layer), lw=1.5, marker=marker, ms=3)
            )


class SpreadPlot(LayerPlot):
    title = "Spread"

    def limits(self, inside: Inside) -> tuple[Any, ...]:
        return inside.count, round_up(max(1, np.abs(inside.spreads).max()), JUMPS)

    def frame(self, inside: Inside, limits: tuple[Any, ...]) -> None:
        super().frame(inside, limits)
        self.axes.set_ylim(-limits[1], limits[1])
        self._key(self.axes.lines[1::2], ["activations", "weights"])

    def fill(self, inside: Inside) -> None:
        for side, (spread, colour) in enumerate(
            zip(inside.spreads, (POSITIVE, NEGATIVE), strict=True)
        ):
            self._strokes(side, spread[:, 0], spread[:, 4], colour, 1)
            self._strokes(side, spread[:, 1], spread[:, 3], colour, 5)


class IdlePlot(LayerPlot):
    title = "Idle neurons"

    def frame(self, inside: Inside, limits: tuple[Any, ...]) -> None:
        super().frame(inside, limits)
        self.axes.set_ylim(0, 1)
        self.axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        self._key(self.axes.lines[:], ["dead", "saturated"])

    def fill(self, inside: Inside) -> None:
        for side, colour in enumerate((self.theme.text, line_colour(3))):
            self._strokes(side, np.zeros(inside.count), inside.idle[side], colour, 5)


class ViewPlot(LayerPlot):
    title = "The layer's view"

    def limits(self, inside: Inside) -> tuple[Any, ...]:
        if inside.view is None:
            return 1, ("no hidden layer", "")
        return round_up(max(0.1, np.abs(inside.view.points).max()), JUMPS), inside.view.axis_names

    def frame(self, inside: Inside, limits: tuple[Any, ...]) -> None:
        reach, (across, up) = 1.12 * limits[0], limits[1]
        if inside.view and inside.view.projected:
            across, up = "best direction", ""
        dress(self.axes, self.theme, x=across, y=up).locator_params(nbins=3)
        self.axes.set(xlim=(-reach, reach), ylim=(-reach, reach), facecolor=self.theme.field)

    def fill(self, inside: Inside) -> None:
        if view := inside.view:
            size = self.theme.font_size * (1.1 if len(view.rows) < 20 else 0.5)
            points = markers(self.axes, inside.colouring, view.rows, view.points, size)
            self.axes.add_collection(points, autolim=False)


# Each with its share of the width.
LAYER_PLOTS: dict[type[LayerPlot], int] = {
    GradientPlot: 29,
    SpreadPlot: 25,
    IdlePlot: 23,
    ViewPlot: 23,
}


def draw_layers(figure: Figure, theme: Theme, inside: Inside) -> None:
    own = inside.colouring
    inside = replace(inside, colouring=Colouring(own.plane, theme, own.output))
    parts: Any = figure.subfigures(1, len(LAYER_PLOTS), width_ratios=list(LAYER_PLOTS.values()))
    for part, kind in zip(parts, LAYER_PLOTS, strict=True):
        kind(part, theme).show(inside)
