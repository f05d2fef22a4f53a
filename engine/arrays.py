"""The one array type that every layer of the engine speaks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
GOLDEN = 0.6180339887


def frozen(array: Array) -> Array:
    """A copy that nobody can change, and so safe to hand to another thread."""
    copy = np.array(array)
    copy.flags.writeable = False
    return copy


def spaced(rows: Array, most: int) -> Array:
    """At most `most` of the rows, evenly spread, with both ends. Draws nothing at random."""
    if len(rows) <= most:
        return rows
    # An irregular offset in each stretch, or rows whose classes alternate would give one class.
    edges = np.linspace(0, len(rows), most + 1).astype(int)
    places = edges[:-1] + (np.diff(edges) * (np.arange(most) * GOLDEN % 1)).astype(int)
    places[-1] = len(rows) - 1
    picked: Array = rows[places]
    return picked


def only_rounding(spread: Any, size: Any, dtype: np.dtype) -> Any:
    """Whether numbers that spread so little are one number, as 0.3 and 0.1 + 0.2 are."""
    return spread <= np.abs(size) * (2e-7 if dtype == np.float32 else 1e-14)


def scale_of(spread: Array, mean: Array, dtype: np.dtype) -> Array:
    """What to divide by to standardise. Rounding noise is not blown up into a signal."""
    constant = np.where(spread > 0, np.maximum(1, np.abs(mean)), 1.0)
    return np.where(only_rounding(spread, mean, dtype), constant, spread)
