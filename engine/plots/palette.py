"""One colour-blind-safe palette for edges, neurons and plots. Needs no matplotlib."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.arrays import Array

NEGATIVE, POSITIVE = "#e8852b", "#2079c7"
CLASS_COLOURS = (
    *(NEGATIVE, POSITIVE, "#12a37f", "#cc6fa8", "#d8c233"),
    *("#63bdea", "#b5452f", "#7a5ad1", "#8a919c", "#7d8f2a"),
)
CLASS_MARKERS = "os^DvPX<>h"
LINE_COLOURS = (POSITIVE, NEGATIVE, *CLASS_COLOURS[2:])
LEVELS = 255  # odd, so that zero has a colour of its own


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    card: str
    field: str
    border: str
    text: str
    muted: str
    accent: str
    warning: str
    font_size: float = 8.5  # of plots, in points


LIGHT = Theme(
    False, "#f1f3f6", "#ffffff", "#f5f6f8", "#d9dde4", "#1d2430", "#626c7c", "#1c6fbd", "#b0430f"
)
DARK = Theme(
    True, "#14171c", "#1e2229", "#292e37", "#3a414d", "#e7eaef", "#9ca6b5", "#3b8fdb", "#f2a36b"
)


def class_colour(slot: int) -> str:
    return CLASS_COLOURS[slot % len(CLASS_COLOURS)]


def class_marker(slot: int) -> str:
    """After ten classes the colours repeat, but with other markers."""
    return CLASS_MARKERS[(slot + slot // len(CLASS_COLOURS)) % len(CLASS_MARKERS)]


def line_colour(index: int) -> str:
    return LINE_COLOURS[index % len(LINE_COLOURS)]


def rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with this share of `other`."""
    return "#" + bytes((rgb(colour) * (1 - share) + rgb(other) * share).astype(np.uint8)).hex()


def shades(base: str, colour: str, strengths: Array) -> Array:
    """Opaque RGBA pixels, each packed in 32 bits, that go from `base` towards `colour`."""
    pixels = np.full((len(strengths), 4), 255, np.uint8)
    pixels[:, :3] = rgb(base) + strengths[:, None] * (rgb(colour) - rgb(base))
    return pixels.view(np.uint32)[:, 0]


@lru_cache(maxsize=64)
def diverging(
    base: str, strength: float, low: str = NEGATIVE, high: str = POSITIVE, hard: bool = False
) -> Array:
    """A table of LEVELS pixels from `low` through `base` to `high`."""
    signed = np.linspace(-1, 1, LEVELS)
    amount = strength * (np.full(LEVELS, 0.8) if hard else np.abs(signed))
    return np.where(signed > 1e-9, shades(base, high, amount), shades(base, low, amount))


def levels(signed: Array) -> Array:
    """Places in a `diverging` table for values from −1 to 1, as floats."""
    places: Array = signed.clip(-1, 1) * (LEVELS // 2) + (LEVELS // 2 + 0.5)
    return places


def as_rgba(pixels: Array) -> Array:
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4)


def shorten(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
