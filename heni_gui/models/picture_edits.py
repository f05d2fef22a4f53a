"""The edits that belong to pictures: convolutions, kernels and drawings. Each can be undone."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.pictures.sets import DRAWN_SHAPE, picture_set
from engine.data.task import MOST_CLASSES
from engine.net.layers.convolution import Convolution
from engine.net.network import Network
from heni_gui.models.workspace import Workspace

MOST_CONVOLUTIONS, MOST_FILTERS = 6, 128
MOST_SKETCHES = 2000


def set_convolution_count(space: Workspace, count: int) -> None:
    filters = space.setup.settings.conv
    space.change("change the convolutions", conv=(filters + (filters[-1:] or (8,)) * count)[:count])


def set_filters(space: Workspace, index: int, count: int) -> None:
    filters = space.setup.settings.conv
    if index < len(filters):
        space.change("change a convolution", conv=(*filters[:index], count, *filters[index + 1 :]))


def set_filter(space: Workspace, place: int, number: int, kernel: Array, bias: float) -> None:
    """The weights being shown, with this filter's, become the start of a new run.

    `place` is the layer's, and `kernel` is (channels, side, side).
    """
    if space.run is None:
        return
    shown = space.run.network(space.moment)
    start, layer = (
        Network(shown.architecture, shown.parameters.astype(float)),
        shown.architecture.layers[place],
    )
    assert isinstance(layer, Convolution)
    layer.kernels(start.arrays[place])[..., number] = kernel.transpose(1, 2, 0)
    start.arrays[place][-1, number] = bias
    if not np.array_equal(start.parameters, shown.parameters):
        space.pause()
        space.edit("set a kernel", replace(space.setup, start=start))


def sketches(pictures: Array | None = None, names: list[str] | None = None) -> Dataset:
    pictures = np.empty((0, *DRAWN_SHAPE), np.uint8) if pictures is None else pictures
    labels, classes = np.unique(np.array(names or [], str), return_inverse=True)
    return picture_set("Drawings", pictures, classes, labels.tolist(), "sketched")


def _own_sketches(space: Workspace) -> tuple[Array, list[str]] | None:
    data = space.setup.source
    if not isinstance(data, Dataset) or data.origin != "sketched":
        return None
    return data.x.reshape(-1, *DRAWN_SHAPE), list(map(data.targets[0].show, data.y[:, 0]))


def add_sketch(space: Workspace, picture: Array, name: str) -> bool:
    """Whether there was room for it."""
    if (own := _own_sketches(space)) is None:
        return False
    pictures, names = np.concatenate([own[0], picture[None]]), [*own[1], name]
    if len(names) > MOST_SKETCHES or len(set(names)) > MOST_CLASSES:
        limits = f"{MOST_SKETCHES:,} drawings in {MOST_CLASSES} classes"
        space.noticed.emit(f"There is room for {limits}. Remove some first.")
        return False
    space.edit("add a drawing", replace(space.setup, source=sketches(pictures, names)))
    return True


def remove_sketch(space: Workspace, row: int) -> None:
    if (own := _own_sketches(space)) and row < len(own[1]):
        left = sketches(np.delete(own[0], row, axis=0), own[1][:row] + own[1][row + 1 :])
        space.edit("remove a drawing", replace(space.setup, source=left))
