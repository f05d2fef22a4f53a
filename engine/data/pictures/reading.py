"""A folder or zip with a subfolder of pictures for each class, or of IDX files, as a Dataset."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from engine.arrays import Array, spaced
from engine.data.dataset import GIVEN_PARTS, Dataset
from engine.data.pictures.idx import read_idx
from engine.data.pictures.layout import classes_of, readable_name
from engine.data.pictures.listing import DAMAGE, MOST_FILE_BYTES, Entry, entries_in, with_its_set
from engine.data.pictures.pixels import Unreadable, as_picture, brought_to, in_colours, open_picture
from engine.data.pictures.sets import (
    LARGEST_SIDE,
    SMALLEST_SIDE,
    check_size,
    picture_set,
    skipped_in_words,
)
from engine.data.task import MOST_CLASSES
from engine.phrases import counted, listed, quoted

Progress = Callable[[float], object]  # hears the share done, and may raise to cancel
USUAL_SIDE, LARGEST_KEPT = 32, 48  # pictures that are all of one small size keep it
TINT, TINTED_SHARE = 24, 0.002  # pixels this far from grey, and so many of them, are colour
ADVICE = "Put each class's pictures in a subfolder of its own."


def read_pictures(
    path: Path, size: int | None = None, grey: bool | None = None, progress: Progress = bool
) -> Dataset:
    """Left alone, `size` and `grey` follow the pictures. Bad input is a ValueError."""
    path = with_its_set(path)
    name = readable_name(path.resolve().name)
    if path.is_file() and path.suffix.lower() != ".zip":
        raise ValueError(f"{name} is one picture. To train, choose a folder. {ADVICE}")
    with entries_in(path, lambda: progress(0.0)) as entries:
        if any(own.is_idx for own in entries):
            return resized(_from_idx(entries, name), size, grey)
        return _from_files([own for own in entries if own.is_picture], name, size, grey, progress)


def opened(
    entries: Sequence[Entry], skipped: list[str], progress: Progress
) -> Iterator[tuple[int, Image.Image]]:
    """Each that can be read, with its place. The others are named in `skipped`."""
    for place, entry in enumerate(entries):
        progress(place / len(entries))
        try:
            if entry.size > MOST_FILE_BYTES:
                raise Unreadable(f"is larger than the limit of {MOST_FILE_BYTES // 10**6} MB")
            with entry.open() as file:
                picture = open_picture(io.BytesIO(file.read()))
        except (Unreadable, *DAMAGE) as error:
            why = error if isinstance(error, Unreadable) else "cannot be opened"
            skipped.append(f"{readable_name(entry.name)} {why}")
        else:
            yield place, picture


def open_one(path: Path) -> Image.Image:
    skipped: list[str] = []
    with entries_in(path, bool) as entries:
        for _, picture in opened(entries, skipped, bool):
            return picture
    raise ValueError(f"{skipped[0]}.")


def resized(data: Dataset, size: int | None, grey: bool | None) -> Dataset:
    """The same set at another size, or in grey."""
    height, width, colours = data.shape
    size = size or (USUAL_SIDE if max(height, width) > LARGEST_SIDE else None)
    shape = (size or height, size or width, 1 if grey else colours)
    if shape == data.shape or not len(data):
        return data
    check_size(data.name, len(data), shape)
    pictures = in_colours(data.x.reshape(-1, *data.shape), shape[2])
    if shape[:2] != (height, width):
        made = (brought_to(as_picture(own), *shape[:2]) for own in pictures)
        pictures = np.array([in_colours(own, shape[2]) for own in made])
    made_set = picture_set(data.name, pictures, data.y, ())
    return replace(data, inputs=made_set.inputs, x=made_set.x, picture=made_set.picture)


def _from_idx(entries: list[Entry], name: str) -> Dataset:
    pictures, numbers, is_test = read_idx(entries, name)
    labels, classes = np.unique(numbers, return_inverse=True)
    _check_classes(labels.tolist(), name)
    parts = is_test * GIVEN_PARTS.index("test") if is_test.any() and not is_test.all() else None
    return picture_set(name, pictures, classes, labels.tolist(), given_parts=parts)


def _check_classes(labels: Sequence[object], name: str) -> None:
    if not labels:
        raise ValueError(
            f"No picture in {name} lies in a subfolder, so there are no classes. {ADVICE}"
        )
    if len(labels) == 1:
        raise ValueError(f"{name} has only one class, {quoted(str(labels[0]))}. {ADVICE}")
    if len(labels) > MOST_CLASSES:
        raise ValueError(f"{name} has {len(labels):,} classes, and the limit is {MOST_CLASSES}.")


def _size_of(entries: Sequence[Entry]) -> tuple[int, int]:
    sample, sizes = spaced(np.arange(len(entries)), 40), set[tuple[int, int]]()
    for _, picture in opened([entries[at] for at in sample], [], bool):
        sizes.add((picture.height, picture.width))
        if len(sizes) > 1 or min(picture.size) < SMALLEST_SIDE or max(picture.size) > LARGEST_KEPT:
            return USUAL_SIDE, USUAL_SIDE
    return next(iter(sizes), (USUAL_SIDE, USUAL_SIDE))


def _from_files(
    entries: list[Entry], name: str, size: int | None, grey: bool | None, progress: Progress
) -> Dataset:
    if not entries:
        raise ValueError(f"{name} holds no pictures. {ADVICE}")
    check_size(name, len(entries))
    places = classes_of(entries)
    loose = sum(not label for _, label in places)
    trained = {label for part, label in places if part in ("", "train")} - {""}
    unlearnt = sorted({label for _, label in places} - trained - {""})
    entries = [entry for entry, (_, own) in zip(entries, places, strict=True) if own in trained]
    places = [own for own in places if own[1] in trained]
    _check_classes(sorted({label for _, label in places}), name)
    height, width = (size, size) if size else _size_of(entries)
    check_size(name, len(entries), (height, width, 1 if grey is not False else 3))
    pictures = np.empty((len(entries), height, width, 1 if grey else 3), np.uint8)
    skipped, kept, tinted = list[str](), list[tuple[str, str]](), 0.0
    for place, picture in opened(entries, skipped, progress):
        pixels = brought_to(picture, height, width)
        pictures[len(kept)] = in_colours(pixels, pictures.shape[-1])
        kept.append(places[place])
        tinted += _tinted_share(pixels) if grey is None else 0
        if grey is None and tinted > TINTED_SHARE * len(entries):
            grey = False
            check_size(name, len(entries), pictures.shape[1:])
    counts = Counter(label for _, label in kept)
    if len(counts) < 2:
        cause = " ".join(skipped_in_words(skipped))
        raise ValueError(f"{name} has readable pictures of fewer than two classes. {cause}")
    labels = sorted(counts, key=lambda own: (not own.isdecimal(), len(own) * own.isdecimal(), own))
    notes = [f"{counted(len(skipped), 'file')} could not be read."] * bool(skipped)
    notes += [f"Left out, since no subfolder gives a class: {counted(loose, 'picture')}."] * bool(
        loose
    )
    if unlearnt:
        notes.append(f"Left out, since the training folder has no such class: {listed(unlearnt)}.")
    data = picture_set(
        name,
        in_colours(pictures[: len(kept)], 3 if grey is False else 1),
        np.array([labels.index(label) for _, label in kept]),
        labels,
        notes=notes,
        given_parts=_given_parts(kept),
    )
    return replace(data, skipped=tuple(skipped))


def _tinted_share(pixels: Array) -> float:
    red, green, blue = pixels.astype(np.int16).transpose(2, 0, 1)
    return float(np.mean(np.abs(red - green) + np.abs(green - blue) > TINT))


def _given_parts(places: list[tuple[str, str]]) -> Array | None:
    parts = [part or "train" for part, _ in places]
    is_split = "train" in parts and "test" in parts
    return np.array([GIVEN_PARTS.index(part) for part in parts], np.int8) if is_split else None
