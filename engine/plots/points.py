"""The data's points, in an order that favours no class."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform

from engine.arrays import Array
from engine.plots.colouring import VALUE_BANDS, Colouring
from engine.plots.palette import NEGATIVE, POSITIVE, class_colour, class_marker, mix


def _styles(colouring: Colouring) -> list[tuple[str, str]]:
    """The colour and the marker of each class, or of each band of values."""
    if colouring.names:
        return [(class_colour(slot), class_marker(slot)) for slot in colouring.slots]
    if len(colouring.plane.axes) == 1:
        return [(POSITIVE, "o")] * VALUE_BANDS
    signed = colouring.along_bar(colouring.output, VALUE_BANDS).tolist()
    return [
        (mix(colouring.theme.border, POSITIVE if own > 0 else NEGATIVE, abs(own)), "o")
        for own in signed
    ]


def markers(
    axes: Axes,
    colouring: Colouring,
    rows: Array,
    places: Array,
    size: float,
    outlined: Array | None = None,
) -> PathCollection:
    """Shuffled, so that where points overlap each class is on top as often as it is there."""
    theme, styles = colouring.theme, _styles(colouring)
    order = np.argsort(rows * 2654435761 % 2**32, kind="stable")
    order = order[np.isfinite(places[order]).all(axis=1)]
    groups = colouring.groups[rows[order]].tolist()
    strong = np.zeros(len(order), bool) if outlined is None else outlined[order]
    shapes = [MarkerStyle(marker) for _, marker in styles]
    paths = [shape.get_path().transformed(shape.get_transform()) for shape in shapes]
    rims = [mix(colour, "#ffffff", 0.55) if theme.dark else theme.card for colour, _ in styles]
    made = PathCollection(
        [paths[group] for group in groups],
        sizes=[(size * (0.9 if styles[group][1] in "sD" else 1)) ** 2 for group in groups],
        facecolors=[styles[group][0] for group in groups],
        edgecolors=[
            theme.text if own else rims[group] for group, own in zip(groups, strong, strict=True)
        ],
        linewidths=np.where(strong, size / 5, size / 8),
        offsets=places[order],
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        zorder=3,
    )
    made.set_figure(axes.figure)
    made.set_clip_box(axes.bbox)
    return made


class FixedPoints(Artist):
    """Markers that never move. On screen they are drawn once, and then laid over each frame."""

    def __init__(self, axes: Axes, collection: PathCollection) -> None:
        super().__init__()
        self.collection, self._axes_shown = collection, axes
        self._frame: object = None
        self._pixels = np.empty((0, 0, 4), np.uint8)
        self.set_zorder(3)
        axes.add_artist(self)

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            self.collection.draw(renderer)
            return
        axes = self._axes_shown
        left, bottom, right, top = np.round(axes.bbox.extents).astype(int).clip(0)
        frame = axes.bbox.bounds, axes.viewLim.bounds, renderer.height, renderer.dpi
        if frame != self._frame:
            clear = RendererAgg(renderer.width, renderer.height, renderer.dpi)
            self.collection.draw(clear)
            self._frame = frame
            self._pixels = np.asarray(clear.buffer_rgba())[::-1][bottom:top, left:right].copy()
        if self._pixels.size:
            context = renderer.new_gc()
            renderer.draw_image(context, left, bottom, self._pixels)
            context.restore()
