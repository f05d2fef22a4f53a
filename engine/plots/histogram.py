"""One column's values, with each class's share of every bar."""

import numpy as np
from matplotlib.figure import Figure

from engine.analysis.plane import Plane
from engine.arrays import Array
from engine.data.dataset import Column
from engine.plots.axes import dress, legend, mark_dates, panels, plain, remark
from engine.plots.colouring import Colouring
from engine.plots.palette import CLASS_COLOURS, POSITIVE, Theme, class_colour

BINS = 20
MOST_BARS = 12  # for categories, the commonest


def histogram(column: Column, values: Array) -> tuple[Array, Array, list[str]]:
    """Each value's bar, the bars' edges, and their labels where they are not a scale."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    if column.labels is None and len(distinct) > MOST_BARS:
        edges = np.histogram_bin_edges(values, BINS)
        if (distinct == distinct.round()).all() and np.ptp(distinct) < 1e6:
            # As many whole numbers in each bar, or some would tower for no reason.
            step = np.ceil((np.ptp(distinct) + 1) / BINS)
            edges = np.arange(distinct[0] - 0.5, distinct[-1] + step, step)
        return (np.searchsorted(edges, values, "right") - 1).clip(0, len(edges) - 2), edges, []
    many = len(distinct) > MOST_BARS
    shown = (
        np.argsort(-counts, kind="stable")[: MOST_BARS - 1] if many else np.arange(len(distinct))
    )
    bar_of = np.full(len(distinct), len(shown))
    bar_of[shown] = np.arange(len(shown))
    labels = [*map(column.show, distinct[shown]), *["others"] * many]
    return bar_of[places], np.arange(len(labels) + 1) - 0.5, labels


def draw_histogram(figure: Figure, theme: Theme, plane: Plane, index: int) -> None:
    """`index` counts the inputs and then the targets."""
    (axes,), data, colouring = panels(figure, 1), plane.data, Colouring(plane, theme)
    column = (*data.inputs, *data.targets)[index]
    values = data.x[:, index] if index < len(data.inputs) else data.y[:, index - len(data.inputs)]
    known = ~np.isnan(values)
    if not known.any():
        remark(axes, theme, "No values")
        return
    bars, edges, labels = histogram(column, values[known].astype(float))
    by_class = 0 < len(colouring.names) <= len(CLASS_COLOURS)
    groups = colouring.groups[known] if by_class else np.zeros(len(bars), int)
    colours = list(map(class_colour, colouring.slots)) if by_class else [POSITIVE]
    sideways = sum(map(len, labels)) > 30
    dress(axes, theme, x="Rows" if sideways else column.title, y="" if sideways else "Rows")
    middles, width = (
        (edges[:-1] + edges[1:]) / 2,
        (edges[1] - edges[0]) * (0.75 if labels else 0.92),
    )
    below, handles = np.zeros(len(middles)), []
    for group, colour in enumerate(colours):
        counts = np.bincount(bars[groups == group], minlength=len(middles))
        draw = axes.barh if sideways else axes.bar
        handles.append(draw(middles, counts, width, below, color=colour, linewidth=0)[0])
        below = below + counts
    along, up = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    up.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    if labels:
        along.set_ticks(middles, [plain(label, 14) for label in labels])
        along.set_inverted(sideways)
    elif column.dates:
        mark_dates(along, edges[0], edges[-1])
    if by_class:
        names = [plain(name, 10) for name in colouring.names]
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
        title = plain(data.targets[colouring.output].title, 24)
        key = legend(
            axes,
            theme,
            handles,
            names,
            ncols=5 if len(names) > 6 else 3,
            handlelength=0.8,
            title=title,
            alignment="left",
            **place,
        )
        key.get_title().set(color=theme.muted, size=theme.font_size)
