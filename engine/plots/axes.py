"""The look that every matplotlib drawing shares."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from engine.arrays import Array
from engine.data.calendar_inputs import DAY, YEAR
from engine.data.timing import date_text
from engine.digits import compact, within
from engine.plots.palette import Theme, shorten

Drawing = Callable[[Figure, Theme], object]  # fills an empty figure
LETTER = 0.62  # a digit's width, as a share of the font's size


def plain(text: str, most: int = 40) -> str:
    """A user's text, which matplotlib will then not read as mathematics."""
    return shorten(text, most).replace("$", r"\$")


def rounded(value: float, digits: int = 3, span: float = 0.0) -> str:
    return compact(within(value, span, digits))


class RoomyTicks(MaxNLocator):
    """Fewer ticks where their labels, such as 1,700,001,000, would run into each other."""

    def __init__(self, font_size: float) -> None:
        super().__init__(5, steps=[1, 2, 3, 5, 10])
        self._letter = LETTER * font_size

    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = np.asarray(super().tick_values(vmin, vmax))
        if not isinstance(self.axis, XAxis) or len(ticks) < 3:
            return ticks
        axes = self.axis.axes
        apart = 72 * axes.bbox.width / axes.figure.dpi * (ticks[1] - ticks[0]) / abs(vmax - vmin)
        needed = self._letter * (1 + max(len(compact(tick)) for tick in ticks))
        return ticks[1 :: ceil(needed / apart)] if needed > apart > 0 else ticks


def dress(axes: Axes, theme: Theme, title: str = "", x: str = "", y: str = "") -> Axes:
    """Quiet axes: no box, and small grey ticks."""
    axes.set_facecolor(theme.card)
    for side, spine in axes.spines.items():
        spine.set(visible=side in ("left", "bottom"), color=theme.border)
    axes.tick_params(
        which="both", color=theme.border, labelcolor=theme.muted, labelsize=theme.font_size - 0.5
    )
    axes.tick_params(length=3, pad=2)
    for axis, label in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_major_locator(RoomyTicks(theme.font_size))
        axis.set_major_formatter(lambda value, _: compact(value))
        axis.set_label_text(plain(label), color=theme.muted, size=theme.font_size)
        axis.labelpad = 2
    if title:
        axes.set_title(plain(title, 90), loc="left", y=1, color=theme.text, size=theme.font_size)
    return axes


def mark_dates(axis: Axis, low: float, high: float) -> None:
    """For an axis of seconds since 1970. Dates are long, so there are only two."""
    ticks = np.linspace(low, high, 5)[1::2]
    letters = 7 if high - low > YEAR else 10 if high - low > 4 * DAY else 16
    axis.set_ticks(ticks, [date_text(tick)[:letters] for tick in ticks])


def panels(figure: Figure, count: int, **options: Any) -> list[Axes]:
    """Axes side by side, laid out to fit their labels."""
    figure.set_layout_engine("constrained")
    return list(figure.subplots(1, count, squeeze=False, **options)[0])


def inches(figure: Figure | SubFigure) -> Array:
    size: Array = np.divide(figure.bbox.size, figure.dpi)
    return size


def pin(axes: Axes, place: Callable[[float, float], tuple[float, float, float, float]]) -> None:
    """Place axes by (left, bottom, width, height) in points, given the figure's size in points.

    This costs nothing, where a layout engine takes most of a redraw.
    """

    def locate(_axes: object, _renderer: object) -> Bbox:
        width, height = 72 * inches(axes.figure)
        left, bottom, across, up = place(width, height)
        return Bbox.from_bounds(
            left / width, bottom / height, max(across, 2) / width, max(up, 2) / height
        )

    axes.set_axes_locator(locate)


def legend(
    axes: Axes, theme: Theme, handles: Sequence[Artist], labels: Sequence[str], **options: Any
) -> Legend:
    defaults: dict[str, Any] = {
        "handlelength": 1.4,
        "handletextpad": 0.5,
        "columnspacing": 1.2,
        "frameon": False,
    }
    return axes.legend(
        handles, labels, fontsize=theme.font_size, labelcolor=theme.text, **defaults | options
    )


def remark(axes: Axes, theme: Theme, text: str) -> None:
    """Words in place of a plot that has nothing to show."""
    axes.set_axis_off()
    axes.text(0.5, 0.5, text, ha="center", va="center", color=theme.muted, size=theme.font_size)
