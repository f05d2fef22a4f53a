"""New pictures as a trained network's inputs, prepared as the training ones were."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.arrays import Array
from engine.data.pictures.idx import read_idx
from engine.data.pictures.layout import classes_of, readable_name
from engine.data.pictures.listing import IDX_NAME, entries_in, with_its_set
from engine.data.pictures.pixels import as_picture, plain_picture
from engine.data.pictures.preparing import as_row, prepared
from engine.data.pictures.reading import opened
from engine.data.pictures.sets import FASHION, check_size, skipped_in_words
from engine.training.problem import Problem


@dataclass(frozen=True, eq=False)
class NewPictures:
    name: str
    files: list[str]
    labels: list[str]  # as their folders give them, if they do
    x: Array
    notes: tuple[str, ...]


def row_for(problem: Problem, picture: Image.Image, is_clean: bool = False) -> Array:
    return as_row(prepared(picture, problem.data.shape, problem.ink, is_clean), problem.data)


def read_new_pictures(
    problem: Problem,
    path: str | PathLike[str],
    progress: Callable[[float], object] = bool,
    only_test: bool = False,
) -> NewPictures:
    """One picture, or a folder or zip of them. `only_test` passes over a part for training."""
    path, skipped = Path(path), list[str]()
    name = readable_name(path.resolve().name)
    if not problem.data.picture:
        raise ValueError(f"This network learnt from no pictures, so it cannot answer {name}.")
    with entries_in(with_its_set(path), lambda: progress(0.0)) as entries:
        if any(own.is_idx for own in entries):
            if path.is_file() and (named := IDX_NAME.fullmatch(path.name)):
                entries = [own for own in entries if own.name.startswith(named[1])]
            return _from_idx(problem, name, *read_idx(entries, name))
        entries = [own for own in entries if own.is_picture or (path.is_file() and not entries[1:])]
        places = classes_of(entries)
        if only_test and any(part == "test" for part, _ in places):
            entries = [
                own for own, (part, _) in zip(entries, places, strict=True) if part == "test"
            ]
            places = [own for own in places if own[0] == "test"]
        check_size(name, len(entries), problem.data.shape)
        x, kept = np.empty((len(entries), len(problem.data.inputs)), np.float32), list[int]()
        for place, picture in opened(entries, skipped, progress):
            x[len(kept)] = row_for(problem, picture)
            kept.append(place)
    if not kept:
        raise ValueError(f"{skipped[0]}." if skipped else f"{name} holds no pictures.")
    files, labels = [readable_name(entries[at].name) for at in kept], [places[at][1] for at in kept]
    return NewPictures(name, files, labels, x[: len(kept)], tuple(skipped_in_words(skipped)))


def _from_idx(
    problem: Problem, name: str, pictures: Array, labels: Array, is_test: Array
) -> NewPictures:
    rows = np.flatnonzero(is_test == is_test.any())
    if pictures.shape[1:] == problem.data.shape:  # they are prepared already
        x = np.array([as_row(own, problem.data) for own in pictures[rows]], np.float32)
    else:
        x = np.array([row_for(problem, as_picture(own)) for own in pictures[rows]], np.float32)
    numbers = [str(number + 1) for number in range(len(rows))]
    is_fashion = problem.target.labels[:1] == (FASHION,) and labels.max() < len(FASHION)
    classes = [FASHION[own] if is_fashion else str(own) for own in labels[rows]]
    return NewPictures(name, numbers, classes, x, ())


def rows_from(problem: Problem, given: Sequence[Any]) -> tuple[Array, list[str]]:
    """For paths and Pillow's pictures. A folder gives all of its own."""
    rows, notes = [], list[str]()
    for own in given:
        if isinstance(own, Image.Image):
            rows.append(row_for(problem, plain_picture(own))[None])
        else:
            found = read_new_pictures(problem, own)
            rows.append(found.x)
            notes += found.notes
    return np.vstack(rows), notes
