"""Loss curves: a run's own, or several runs' on one plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, log10
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.arrays import Array
from engine.experiments.standings import held_out_name
from engine.plots.axes import dress, inches, legend, pin, plain, rounded
from engine.plots.palette import Theme, line_colour
from engine.training.checkpoint import Change
from engine.training.curve import peak_rows
from engine.training.run import Run

SMALLEST_LOSS = 1e-12  # where a log axis ends
BUCKETS = 160
KEY_LETTERS = 5  # the room that a line's sample takes in the key
LABELLED_CHANGES = 4
SCORES = ("accuracy", "balanced accuracy", "R²")
LOG_STEPS = (1, 1.5, 2, 3, 5, 7, 10)
CLOCKS = {"epoch": "Epochs", "updates": "Updates", "seconds": "Seconds"}


@dataclass(frozen=True, eq=False)
class Trace:
    label: str
    x: Array
    y: Array
    colour: str
    dashed: bool = False


def own_traces(run: Run) -> list[Trace]:
    """A part that is only there for early stopping comes last, and is dashed."""
    parts = dict.fromkeys(["train", run.problem.held_out, *run.problem.open_parts])
    return [
        Trace(part.title(), run.curve["epoch"], run.curve[part], line_colour(index), index > 1)
        for index, part in enumerate(parts)
    ]


def score_traces(history: Array, held_out: str) -> list[Trace]:
    """From the columns of a ScoreHistory."""
    columns = zip(("train", held_out), history[:, 1:].T, strict=True)
    return [
        Trace(part.title(), history[:, 0], scores, line_colour(index))
        for index, (part, scores) in enumerate(columns)
        if not np.isnan(scores).any()
    ]


def loss_names(runs: Sequence[Run]) -> dict[str, str]:
    """The losses by which these runs can be compared: "held_out" where any has one, and "train"."""
    held_out = held_out_name(runs)
    return ({"held_out": f"{held_out} loss"} if held_out else {}) | {"train": "Training loss"}


def rival_traces(
    runs: Sequence[Run], names: Sequence[str], clock: str = "epoch", part: str = "train"
) -> list[Trace]:
    parts = [part if part == "train" else run.problem.held_out for run in runs]
    return [
        Trace(name, run.curve[clock], run.curve[own], line_colour(index))
        for index, (run, name, own) in enumerate(zip(runs, names, parts, strict=True))
        if own != "train" or part == "train"
    ]


def round_up(value: float, steps: Sequence[float] = (1, 1.5, 2, 3, 4, 6, 8, 10)) -> float:
    """Limits grow in jumps, because each new limit costs a full redraw."""
    unit = 10.0 ** floor(log10(max(value, SMALLEST_LOSS)))
    return next((step * unit for step in steps if step * unit >= value), 10 * unit)


def log_limits(low: float, high: float) -> tuple[float, float]:
    """Round ends close about these logarithms. Whole decades would flatten a narrow range."""
    ends = np.add.outer(np.arange(floor(low), floor(high) + 2), np.log10(LOG_STEPS[:-1])).ravel()
    return float(ends[ends <= low].max()), float(ends[ends > high].min())


class _LogTicks(MaxNLocator):
    """For an axis of log₁₀ values: powers of ten, and round numbers between where there is room."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        if vmax - vmin > 3:
            return super().tick_values(vmin, vmax)
        steps = (1, 3) if vmax - vmin > 1.7 else (1, 2, 5) if vmax - vmin > 0.9 else LOG_STEPS[:-1]
        ticks = np.add.outer(np.arange(floor(vmin), ceil(vmax) + 1), np.log10(steps)).ravel()
        inside = ticks[(ticks >= vmin - 0.03) & (ticks <= vmax + 0.03)]
        return inside if len(inside) > 1 else np.array([vmin, vmax])


def use_log_ticks(axis: Axis) -> None:
    """Label an axis of log₁₀ values. A real log axis is slow to make and to draw."""
    axis.set_major_locator(_LogTicks(5, integer=True, min_n_ticks=1))
    axis.set_major_formatter(lambda power, _: rounded(10.0**power, 2))


def as_log(values: Array) -> Array:
    logs: Array = np.log10(np.maximum(values, SMALLEST_LOSS))
    return logs


class LossPlot:
    """`moving` lists what changes from frame to frame; the rest can be kept as a background."""

    def __init__(self, figure: Figure, theme: Theme, share: float = 1.0) -> None:
        """The plot takes this `share` of the figure's width, from the left."""
        self.theme = theme
        self.axes = dress(figure.add_axes((0, 0, 1, 1)), theme)
        self._key_rows, self._share, self._is_labelled = 1, share, False
        pin(self.axes, lambda width, height: self._place(width * share, height))
        self._lines: list[Line2D] = []
        self._marks: list[Artist] = []
        self._cursor = self.axes.axvline(0, color=theme.text, linewidth=1, visible=False)
        self._frame: object = None

    @property
    def moving(self) -> list[Artist]:
        return [*self._lines, self._cursor]

    @property
    def _letters(self) -> int:
        """How many fit in one row of the key."""
        width = 72 * inches(self.axes.figure)[0] * self._share / self.theme.font_size
        return max(36, int((width - 5) / 0.58))

    def _place(self, width: float, height: float) -> tuple[float, float, float, float]:
        em = self.theme.font_size
        left = (4.6 + 1.1 * self._is_labelled) * em
        bottom = 3.1 * em
        top = (0.6 + 1.5 * self._key_rows) * em
        return left, bottom, width - left - 2.2 * em, height - bottom - top

    def show(
        self,
        traces: Sequence[Trace],
        log: bool = False,
        end: float = inf,
        clock: str = "epoch",
        changes: Sequence[Change] = (),
        cursor: float | None = None,
        measure: str = "",
    ) -> bool:
        """Returns whether the background must be drawn again. `end` is the planned last x.

        `measure` labels the y axis. If it is a score, that axis ends at 1.
        """
        thinned = []
        for trace in traces:
            rows = peak_rows(trace.x, [trace.y], BUCKETS)
            thinned.append((trace.x[rows], as_log(trace.y[rows]) if log else trace.y[rows]))
        reached = max((x[-1] for x, _ in thinned), default=0)
        if not reached <= end < inf:
            end = round_up(max(reached, 0.01 if clock == "seconds" else 10), (1, 2, 5, 10))
        top = max((y.max() for _, y in thinned), default=1)
        limits: tuple[float, float] = (0, round_up(top))
        bottom = min((y.min() for _, y in thinned), default=-2 if log else 0)
        if log:
            limits = log_limits(bottom, top)
        elif measure in SCORES:  # an R² far below 0 is only the random start
            limits = (min(0.8, max(0.0, floor(5 * bottom) / 5)) - 0.02, 1.02)
        styles = [(trace.label, trace.colour, trace.dashed) for trace in traces]
        frame = (
            styles,
            log,
            end,
            limits,
            clock,
            len(changes),
            changes[-1:],
            self._letters,
            measure,
        )
        changed = frame != self._frame
        if changed:
            self._frame = frame
            self.axes.set(xlim=(0, end), ylim=limits)
            self._draw_frame(traces, log, clock, changes, measure)
        for line, (x, y) in zip(self._lines, thinned, strict=True):
            line.set_data(x, y)
            if len(x) < 3 or line.get_marker():
                line.set_marker("o" if len(x) == 1 else "")
        self._cursor.set_visible(cursor is not None)
        if cursor is not None:
            self._cursor.set_xdata([cursor, cursor])
        return changed

    def _draw_frame(
        self,
        traces: Sequence[Trace],
        log: bool,
        clock: str,
        changes: Sequence[Change],
        measure: str,
    ) -> None:
        axes, theme = self.axes, self.theme
        dress(axes, theme, x=CLOCKS[clock], y=measure[:1].upper() + measure[1:])
        self._is_labelled = bool(measure)
        if measure.endswith("accuracy"):
            axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="y", color=theme.border, linewidth=0.6, alpha=0.6)
        if clock != "seconds":
            axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 2.5, 5, 10]))
        if log:
            use_log_ticks(axes.yaxis)
        for artist in [*self._lines, *self._marks]:
            artist.remove()
        self._lines = [
            axes.add_line(
                Line2D([], [], color=t.colour, lw=1.6, ms=4, ls="--" if t.dashed else "-")
            )
            for t in traces
        ]
        labels = [plain(trace.label, self._letters - KEY_LETTERS) for trace in traces]
        if len(labels) > 4:  # two columns, or the key would take the plot's place
            labels = [plain(trace.label, self._letters // 2 - KEY_LETTERS) for trace in traces]
        in_a_row = sum(len(label) + KEY_LETTERS for label in labels) <= self._letters
        widest = max(map(len, labels), default=0) + KEY_LETTERS
        columns = max(1, len(labels) if in_a_row else self._letters // widest)
        self._key_rows = max(1, ceil(len(labels) / columns))
        place = {
            "loc": "lower left",
            "bbox_to_anchor": (0, 1),
            "borderaxespad": 0,
            "borderpad": 0.3,
        }
        legend(axes, theme, self._lines, labels, ncols=columns, **place)

        self._marks = []
        if changes:
            along, epochs = axes.get_xaxis_transform(), [change.epoch for change in changes]
            dotted = {"colors": theme.muted, "linestyles": ":", "linewidths": 1}
            self._marks.append(axes.vlines(epochs, 0, 1, transform=along, **dotted))  # type: ignore[arg-type]
            for index, change in enumerate(changes[-LABELLED_CHANGES:]):
                side = "left" if change.epoch < 0.6 * axes.get_xlim()[1] else "right"
                words = f" {plain(change.words, 24)} "
                text = axes.text(change.epoch, 0.97 - 0.14 * index, words, transform=along)
                text.set(ha=side, va="top", color=theme.muted, size=theme.font_size - 1)
                self._marks.append(text)
