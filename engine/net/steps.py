"""Steps: numpy calls whose arguments are already filled in.

On a small network, making arrays and finding them takes longer than the arithmetic. So that is
done once, and a pass only runs down a list of steps. The last argument of a step is the array that
it writes into: `partial(np.add, a, b, c)` means c = a + b.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array

Steps = list[Callable[[], object]]


def run(steps: Steps) -> None:
    for step in steps:
        step()


def constant(value: float, like: Array) -> Array:
    """A plain number would be converted again in every call."""
    return np.array(value, like.dtype)
