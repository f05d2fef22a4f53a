"""A new picture, made like those that a network has learnt from."""

import numpy as np
from PIL import Image

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.pictures.ground import (
    PLAIN,
    Ink,
    border_of,
    bounds_of,
    centre_of,
    has_plain_border,
    measures_of,
    stroke_of,
)
from engine.data.pictures.paper import ink_in, sheet_in, without_dirt, without_faint
from engine.data.pictures.pixels import brought_to, in_colours
from engine.data.pictures.sets import WHITE

FINE = 128  # dots across the frame, while ink is placed and thickened
SLACK = np.array([1, 1, 1, 0.3, 25])  # beyond the training pictures' measures
SPECK = 0.002  # of the ink: so little, beyond either end, is dirt
# MNIST's, for drawings that have no others to be like.
_USUAL = np.array([20, 14.5, 14.5, 2.8, WHITE])
DRAWN = Ink(np.zeros(1), _USUAL, _USUAL, _USUAL, widest=20, varies=False)


def prepared(
    picture: Image.Image, shape: tuple[int, ...], ink: Ink | None, is_clean: bool = False
) -> Array:
    """(height, width, colours) in bytes. A drawing from the screen `is_clean` of dirt."""
    pixels = in_colours(brought_to(picture.copy(), *shape[:2]), shape[2])
    if ink is None:
        return pixels
    ground = np.median(border_of(pixels), axis=0)
    is_like = _has_their_form(np.abs(pixels - ground).max(axis=-1), ink)
    if is_like and np.abs(ground - ink.ground).max() < PLAIN:
        return pixels
    stays = is_like and ink.varies and has_plain_border(pixels)
    dots = pixels if stays else in_colours(np.asarray(picture), shape[2])
    strength, is_dark = ink_in(dots if stays or is_clean else sheet_in(dots))
    strength = without_faint(strength) if stays or is_clean else without_dirt(strength)
    if strength.max() < PLAIN:
        return np.broadcast_to(ink.ground.astype(np.uint8), shape)
    if is_dark != ink.is_dark:  # red stays red
        strength = (strength.max(axis=-1) + strength.min(axis=-1))[..., None] - strength
    if not stays:
        strength = _placed(_thickened(_fitted(strength, shape, ink), shape, ink), shape, ink)
    strength *= (-1 if ink.is_dark else 1) * ink.usual[4] / strength.max()
    return np.asarray(ink.ground + strength).clip(0, WHITE).round().astype(np.uint8)


def as_row(pixels: Array, data: Dataset) -> Array:
    """In this data's own unit."""
    low, high = data.pixel_range
    return np.asarray(low + pixels.reshape(-1) * ((high - low) / WHITE))


def _has_their_form(strength: Array, ink: Ink) -> bool:
    """Whether it could be one of the training pictures, whose place or size may be the point."""
    if strength.max() < PLAIN:
        return False
    strength = strength * (strength >= PLAIN)
    own = measures_of(strength)
    is_within = (own >= ink.least - SLACK) & (own <= ink.most + SLACK)
    return bool(is_within[: 4 if ink.varies else None].all())


def _resized(strength: Array, height: int, width: int) -> Array:
    planes = (Image.fromarray(own.astype(np.float32)) for own in np.moveaxis(strength, -1, 0))
    size = max(1, width), max(1, height)
    is_smaller = height < strength.shape[0]
    method = Image.Resampling.BOX if is_smaller else Image.Resampling.BILINEAR
    return np.dstack([np.asarray(own.resize(size, method)) for own in planes])


def _dots(shape: tuple[int, ...]) -> int:
    """To a pixel."""
    return max(1, FINE // max(shape[:2]))


def _fitted(strength: Array, shape: tuple[int, ...], ink: Ink) -> Array:
    """The ink alone, in dots, at the size that it will have the usual one once it is thickened."""
    mass, ends = strength.max(axis=-1), []
    for sums in (mass.sum(axis=1), mass.sum(axis=0)):
        first, last = np.searchsorted(sums.cumsum() / sums.sum(), [SPECK, 1 - SPECK])
        ends.append(slice(first, last + 1))
    strength = strength[ends[0], ends[1]]
    side, stroke = max(strength.shape[:2]), stroke_of(strength.max(axis=-1))
    lacking = max(0, ink.usual[3] - stroke * ink.usual[0] / side)
    lacking = min(lacking, ink.usual[0] / 4)
    down = _dots(shape) * (ink.usual[0] - lacking) / side
    across = min(down, _dots(shape) * (ink.widest - lacking) / strength.shape[1])
    return _resized(strength, round(down * strength.shape[0]), round(across * strength.shape[1]))


def _thickened(strength: Array, shape: tuple[int, ...], ink: Ink) -> Array:
    """A fine pen would all but vanish among so few pixels."""
    dots = _dots(shape)
    strength = (
        (strength / (0.6 * strength.max())).clip(0, 1) if strength.shape[2] == 1 else strength
    )
    lacking = min(ink.usual[3] - stroke_of(strength.max(axis=-1)) / dots, ink.usual[0] / 4)
    for turn in range(round(lacking * dots / 2)):
        wide = np.pad(strength, [(2, 2), (2, 2), (0, 0)])
        tall = np.maximum.reduce([wide[:-2], wide[1:-1], wide[2:]])
        sides = tall if turn % 2 else wide[1:-1]  # squares and crosses by turns make it round
        strength = np.maximum.reduce([tall[:, 1:-1], sides[:, :-2], sides[:, 2:]])
    return strength


def _placed(strength: Array, shape: tuple[int, ...], ink: Ink) -> Array:
    """With its centre of mass where theirs is, as far as the frame allows."""
    dots = _dots(shape)
    top, bottom, left, right = bounds_of(strength.max(axis=-1))
    frame = np.zeros((dots * shape[0], dots * shape[1], shape[2]), np.float32)
    strength = strength[top:bottom, left:right][: frame.shape[0], : frame.shape[1]]
    corner = (dots * ink.usual[1:3] - centre_of(strength.max(axis=-1))).round().astype(int)
    top, left = corner.clip(0, np.subtract(frame.shape, strength.shape)[:2])
    frame[top : top + strength.shape[0], left : left + strength.shape[1]] = strength
    return _resized(frame, *shape[:2])
