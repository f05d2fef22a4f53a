"""The one array type that every layer of the engine speaks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def frozen(array: Array) -> Array:
    """A copy that nobody can change, and so safe to hand to another thread."""
    copy = np.array(array)
    copy.flags.writeable = False
    return copy


def spaced(rows: Array, most: int) -> Array:
    """At most `most` of the rows, evenly spread. Draws nothing at random."""
    if len(rows) <= most:
        return rows
    picked: Array = rows[np.linspace(0, len(rows) - 1, most).astype(int)]
    return picked
