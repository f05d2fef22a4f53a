"""The look that every matplotlib drawing shares."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from engine.arrays import Array
from engine.plots.palette import Theme, shorten

Drawing = Callable[[Figure, Theme], object]  # fills an empty figure


def plain(text: str, most: int = 40) -> str:
    """A user's text, which matplotlib will then not read as mathematics."""
    return shorten(text, most).replace("$", r"\$")


def short_number(value: float, _position: object = None) -> str:
    if 1000 <= abs(value) < 1e6 and value == round(value):
        return f"{value:,.0f}"
    return f"{value:.6g}".replace("e+0", "e").replace("e-0", "e-").replace("-", "−")


def rounded(value: float, digits: int = 3) -> str:
    return short_number(float(f"{value:.{digits}g}"))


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
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 3, 5, 10]))
        axis.set_major_formatter(short_number)
        axis.set_label_text(plain(label), color=theme.muted, size=theme.font_size)
        axis.labelpad = 2
    if title:
        axes.set_title(plain(title, 90), loc="left", y=1, color=theme.text, size=theme.font_size)
    return axes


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
