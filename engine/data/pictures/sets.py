"""Pictures with their classes as a Dataset. A row holds a picture's pixels, line after line."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np

from engine.arrays import Array
from engine.data.cell_reader import Label
from engine.data.dataset import Column, Dataset, Origin
from engine.phrases import counted, listed

LARGEST_SIDE, SMALLEST_SIDE = 128, 4
MOST_PICTURES, MOST_NUMBERS = 200_000, 120_000_000
WHITE = 255
DRAWN_SHAPE = (28, 28, 1)
SHIPPED = {"mnist": "MNIST", "fashion": "Fashion"}
FASHION = (
    *("T-shirt", "trousers", "pullover", "dress", "coat"),
    *("sandal", "shirt", "sneaker", "bag", "ankle boot"),
)


@cache
def pixel_columns(shape: tuple[int, ...]) -> tuple[Column, ...]:
    """For (height, width, colours)."""
    colours = ("_red", "_green", "_blue") if shape[2] == 3 else ("",) * shape[2]
    places = product(range(shape[0]), range(shape[1]), colours)
    return tuple(Column(f"pixel_{line}_{place}{colour}") for line, place, colour in places)


def check_size(name: str, count: int, shape: tuple[int, ...] = (1, 1)) -> None:
    if count > MOST_PICTURES:
        raise ValueError(f"{name} holds more than the limit of {MOST_PICTURES:,} pictures.")
    if count * int(np.prod(shape)) > MOST_NUMBERS:
        raise ValueError(
            f"{count:,} pictures of {shape[1]} × {shape[0]} pass the limit of {MOST_NUMBERS:,} "
            "numbers. Choose a smaller picture_size."
        )


def skipped_in_words(skipped: Sequence[str]) -> list[str]:
    return [f"Skipped: {listed(skipped, 20)}."] * bool(skipped)


def set_in_words(data: Dataset) -> str:
    height, width, colours = data.shape
    kind = "grey" if colours == 1 else "colour"
    return f"{counted(len(data), 'picture')}, {width} × {height} in {kind}"


def class_counts(data: Dataset) -> dict[str, int]:
    values, counts = np.unique(data.y[:, 0], return_counts=True)
    return dict(zip(map(data.targets[0].show, values), counts.tolist(), strict=True))


def taking_turns(data: Dataset) -> Array:
    """The rows, with one of each class in turn."""
    order = np.argsort(data.y[:, 0], kind="stable")
    classes = data.y[order, 0]
    turns = np.arange(len(order)) - np.searchsorted(classes, classes)
    return np.asarray(order[np.argsort(turns, kind="stable")])


def picture_set(
    name: str,
    pictures: Array,
    classes: Array,
    labels: Sequence[Label],
    origin: Origin = "pictures",
    notes: Sequence[str] = (),
    given_parts: Array | None = None,
) -> Dataset:
    """`pictures` is (rows, height, width, colours) in bytes, and `classes` counts the `labels`."""
    shape = pictures.shape[1:]
    return Dataset(
        name,
        origin,
        pixel_columns(shape),
        pictures.reshape(len(pictures), np.prod(shape)),
        (Column("class", tuple(labels)),),
        np.asarray(classes, float).reshape(-1, 1),
        tuple(notes),
        picture=shape[:2],
        given_parts=given_parts,
    )


@cache
def shipped(name: str) -> Dataset:
    with (files("heni_assets") / "samples" / f"{name}.npz").open("rb") as file:
        arrays = dict(np.load(file))
    labels = FASHION if name == "fashion" else range(10)
    return picture_set(SHIPPED[name], arrays["pictures"][..., None], arrays["classes"], labels)
