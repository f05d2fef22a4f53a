"""Every random draw of a run, as a function of its seed and the moment.

Each purpose has its own generator, keyed by where in the run it is needed. The seed and the
epoch are therefore the whole random state, and looking ahead or back disturbs nothing.
"""

import numpy as np
from numpy.random import Generator

from engine.arrays import Array

START, ORDER, DROPOUT = range(3)
ORDERS_AT_ONCE = 8192  # row numbers; making a generator costs as much as an epoch of XOR
Seeds = int | tuple[int, ...]  # a tuple for a stack


def generator(seed: int, purpose: int, *moment: int) -> Generator:
    return np.random.default_rng([purpose, *moment, seed])


class RowOrder:
    """The order of the training rows in each epoch."""

    def __init__(self, rows: int, seeds: Seeds) -> None:
        self._seeds = seeds
        self._unshuffled = np.tile(np.arange(rows), (max(1, ORDERS_AT_ONCE // rows), 1))
        self._block = -1
        self._orders = self._unshuffled

    def __call__(self, epoch: int) -> Array:
        block, place = divmod(epoch, len(self._unshuffled))
        if block != self._block:
            orders = [
                generator(seed, ORDER, block).permuted(self._unshuffled, axis=1)
                for seed in np.atleast_1d(self._seeds)
            ]
            self._orders = orders[0] if isinstance(self._seeds, int) else np.stack(orders, axis=1)
            self._block = block
        order: Array = self._orders[place]
        return order


def draw_keep(keep: Array, seeds: Seeds, dropout: float, epoch: int, row: int) -> None:
    """Fill `keep`, (..., rows, neurons), with 0 for dropped neurons and a boost for the rest."""
    for member, seed in zip(keep.reshape(-1, *keep.shape[-2:]), np.atleast_1d(seeds), strict=True):
        draws = generator(seed, DROPOUT, epoch, row).random(member.shape, np.float32)
        np.multiply(draws >= dropout, 1 / (1 - dropout), member)
