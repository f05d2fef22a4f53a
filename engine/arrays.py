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
