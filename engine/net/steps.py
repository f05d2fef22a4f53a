"""Steps: numpy calls whose arguments are already filled in.

On a small network, making arrays and finding them takes longer than the arithmetic. So that is
done once, and a pass only runs down a list of steps. The last argument of a step is the array that
it writes into: `partial(np.add, a, b, c)` means c = a + b.
"""

from collections.abc import Callable
from math import prod

import numpy as np

from engine.arrays import Array

Steps = list[Callable[[], object]]
CACHE_LINE = 64  # bytes


def run(steps: Steps) -> None:
    for step in steps:
        step()


def constant(value: float, like: Array) -> Array:
    """A plain number would be converted again in every call."""
    return np.array(value, like.dtype)


def aligned(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """An empty array that begins on a line of the processor's cache, which long runs gain by."""
    size = prod(shape) * dtype.itemsize
    room = np.empty(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)
