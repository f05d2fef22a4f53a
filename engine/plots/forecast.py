"""A series and its forecast, live: the main plot for data with a past."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from engine.analysis.outlook import Forecasts, Outlook
from engine.arrays import Array
from engine.data.calendar_inputs import DAY
from engine.plots.axes import LETTER, dress, legend, pin
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, mix
from engine.training.curve import peak_rows

BUCKETS = 300
SHADES = {"train": POSITIVE, "validation": NEGATIVE, "test": "#8a919c"}


class ForecastPlot:
    """`moving` lists what changes from frame to frame; the rest can be kept as a background."""

    def __init__(self, figure: Figure, theme: Theme) -> None:
        self.theme = theme
        self.axes = figure.add_axes((0, 0, 1, 1))
        self._left = 0.0
        pin(self.axes, self._place)
        self._along = self.axes.add_line(Line2D([], [], color=POSITIVE, lw=1.2, zorder=4))
        self._beyond = self.axes.add_line(Line2D([], [], color=theme.warning, lw=1.3, zorder=4))
        self._still: list[Artist] = []
        self._outlook: Outlook | None = None

    @property
    def moving(self) -> list[Artist]:
        return [self._along, self._beyond]

    def _place(self, width: float, height: float) -> tuple[float, float, float, float]:
        em = self.theme.font_size
        return self._left, 3.1 * em, width - self._left - em, height - 5.2 * em

    def show(self, outlook: Outlook | None, forecasts: Forecasts | None) -> bool:
        """Returns whether the background must be drawn again."""
        if outlook is None or forecasts is None:
            for line in (self._along, self._beyond):
                line.set_data([], [])
            return False
        is_new, self._outlook = outlook is not self._outlook, outlook
        if is_new:
            self._draw_frame(outlook)
        self._along.set_data(
            *_thinned(outlook, outlook.timing.times[outlook.rows], forecasts.along)
        )
        times = np.append(outlook.times[-1], outlook.later_times)
        self._beyond.set_data(
            _along(outlook, times), np.append(outlook.values[-1], forecasts.beyond)
        )
        return is_new

    def _draw_frame(self, outlook: Outlook) -> None:
        axes, theme, problem = self.axes, self.theme, outlook.problem
        for artist in self._still:
            artist.remove()
        dress(
            axes, theme, y=problem.data.targets[0].title, x="" if outlook.timing.columns else "Row"
        )
        (actual,) = axes.plot(
            *_thinned(outlook, outlook.times, outlook.values), color=theme.muted, lw=0.9
        )
        left, right = _along(
            outlook,
            np.array(
                [outlook.times[0], max(outlook.times[-1:].tolist() + outlook.later_times.tolist())]
            ),
        )
        low, high = outlook.values.min(), outlook.values.max()
        margin = 0.15 * (high - low) or 1.0
        axes.set(xlim=(left, right), ylim=(low - margin, high + 2 * margin))
        if outlook.timing.columns:
            locator = AutoDateLocator(minticks=2, maxticks=5)
            axes.xaxis.set_major_locator(locator)
            axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
            axes.xaxis.get_offset_text().set(color=theme.muted, size=theme.font_size - 0.5)
        lines = [actual, self._along, self._beyond][: 2 + bool(outlook.steps)]
        place = {
            "loc": "lower right",
            "bbox_to_anchor": (1, 1),
            "borderaxespad": 0,
            "borderpad": 0.2,
        }
        labels = ["actual", "one step", "carried on"][: len(lines)]
        self._still = [
            actual,
            legend(axes, theme, lines, labels, ncols=3, handlelength=1, columnspacing=0.8, **place),
        ]
        if problem.split == "time":
            self._shade_parts(outlook)
        widest = max((len(label.get_text()) for label in axes.get_yticklabels()), default=0)
        self._left = LETTER * theme.font_size * (widest + 3.4)

    def _shade_parts(self, outlook: Outlook) -> None:
        axes, theme, start = self.axes, self.theme, self.axes.get_xlim()[0]
        for part, colour in SHADES.items():
            if len(rows := outlook.problem.rows[part]):
                end = float(_along(outlook, outlook.timing.times[rows]).max())
                shade = axes.axvspan(
                    start, end, color=mix(theme.card, colour, 0.14), lw=0, zorder=0
                )
                name = axes.text(end, 0.98, part, transform=axes.get_xaxis_transform(), rotation=90)
                name.set(ha="right", va="top", color=theme.muted, size=theme.font_size - 1)
                self._still += [shade, name]
                start = end


def _along(outlook: Outlook, times: Array) -> Array:
    """matplotlib counts days since 1970, and people count rows from 1."""
    return times / DAY if outlook.timing.columns else times + 1


def _thinned(outlook: Outlook, times: Array, values: Array) -> tuple[Array, Array]:
    values = np.nan_to_num(values).clip(-1e30, 1e30)
    rows = peak_rows(times, [values], BUCKETS)
    return _along(outlook, times[rows]), values[rows]
