"""Whether pictures are ink on a plain ground, and where and how thick their ink usually is.

Pictures here are (height, width, colours), from 0 to 255.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, spaced
from engine.data.dataset import Dataset
from engine.data.pictures.sets import WHITE

PLAIN, PLAIN_SHARE = 30, 0.85  # how far from its median, how much of a border may lie
GROUND_SHARE, TINY_GROUND_SHARE, TINY = 0.62, 0.45, 12  # of a picture; and up to this side
INKED = 0.3  # of the strongest ink
ONE_GROUND_SHARE = 0.95
VARIED = 0.15  # of the frame
MEASURED = 300


def border_of(picture: Array) -> Array:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def has_plain_border(picture: Array) -> bool:
    border = border_of(picture).astype(np.float32)
    is_near = np.abs(border - np.median(border, axis=0)).max(axis=-1) < PLAIN
    return bool(is_near.mean() >= PLAIN_SHARE)


def in_bytes(data: Dataset, rows: Array) -> Array:
    """(..., height, width, colours) for rows of this data's pixels, in whatever unit."""
    if rows.dtype == np.uint8:
        return rows.reshape(*rows.shape[:-1], *data.shape)
    low, high = data.pixel_range
    shares = (np.nan_to_num(rows, nan=low).astype(np.float32) - low) / (high - low)
    pixels = (WHITE * shares.clip(0, 1) + 0.5).astype(np.uint8)
    return np.reshape(pixels, (*rows.shape[:-1], *data.shape))


def bounds_of(strength: Array) -> tuple[int, int, int, int]:
    """Top, bottom, left and right of the ink, which there must be."""
    is_inked = strength > INKED * strength.max()
    lines, places = np.flatnonzero(is_inked.any(axis=1)), np.flatnonzero(is_inked.any(axis=0))
    return int(lines[0]), int(lines[-1]) + 1, int(places[0]), int(places[-1]) + 1


def centre_of(strength: Array) -> Array:
    """Of the ink's mass: its line and place."""
    sums = strength.sum(axis=1), strength.sum(axis=0)
    return np.array([own @ (np.arange(len(own)) + 0.5) / own.sum() for own in sums])


def stroke_of(strength: Array) -> float:
    """A stroke's width is twice its area over its outline."""
    outline = np.hypot(*np.gradient(np.pad(strength, 1))).sum()
    return float(2 * strength.sum() / outline)


def measures_of(strength: Array) -> Array:
    """The ink's longer side, its centre's line and place, its strokes' width, and its peak."""
    top, bottom, left, right = bounds_of(strength)
    side = max(bottom - top, right - left)
    return np.array([side, *centre_of(strength), stroke_of(strength), strength.max()])


@dataclass(frozen=True, eq=False)
class Ink:
    ground: Array  # its colour
    usual: Array  # as `measures_of` gives them
    least: Array
    most: Array
    widest: float  # the ink's width that few pictures pass
    varies: bool  # in size or place, so that these may tell the classes apart

    @property
    def is_dark(self) -> bool:
        return bool(self.ground.mean() > WHITE / 2)


def find_ink(pictures: Array) -> Ink | None:
    """None for photographs, and where the grounds differ: then those may be the point."""
    pictures = spaced(pictures, MEASURED).astype(np.float32)
    if not len(pictures):
        return None
    is_tiny = max(pictures.shape[1:3]) <= TINY  # their ink reaches the border
    grounds = np.median([border_of(own) for own in pictures], axis=1)
    strengths = np.abs(pictures - grounds[:, None, None]).max(axis=-1)
    share = np.median((strengths < PLAIN).mean(axis=(1, 2)))
    is_plain = is_tiny or np.mean([has_plain_border(own) for own in pictures]) > PLAIN_SHARE
    inked = [own * (own >= PLAIN) for own in strengths if own.max() >= PLAIN]
    if not (is_plain and inked and share > (TINY_GROUND_SHARE if is_tiny else GROUND_SHARE)):
        return None
    ground = np.median(grounds, axis=0)
    if np.mean(np.abs(grounds - ground).max(axis=1) < PLAIN) < ONE_GROUND_SHARE:
        return None
    measures = np.array([measures_of(own) for own in inked])
    spans = np.ptp(np.quantile(measures[:, :3], [0.05, 0.95], axis=0), axis=0)
    widths = [right - left for *_, left, right in map(bounds_of, inked)]
    return Ink(
        ground,
        np.median(measures, axis=0),
        measures.min(axis=0),
        measures.max(axis=0),
        float(np.quantile(widths, 0.95)),
        not is_tiny and bool(spans.max() > VARIED * max(pictures.shape[1:3])),
    )


def ink_of(data: Dataset, rows: Array) -> Ink | None:
    return find_ink(in_bytes(data, data.x[spaced(rows, MEASURED)]))
