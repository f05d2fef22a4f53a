"""Every random draw of a run, as a function of its seed and the moment.

Each purpose has its own generator, keyed by where in the run it is needed. The seed and the
epoch are therefore the whole random state, and looking ahead or back disturbs nothing.

A saved run stores no random state, so all of this module is part of the file format: change a
number here, and saved runs go on differently. What may be tuned for speed is in budgets.py.
"""

from itertools import accumulate, pairwise

import numpy as np
from numpy.random import Generator

from engine.arrays import Array
from engine.net.architecture import Architecture

START, ORDER, DROPOUT, MOVES = range(4)
FORMAT_ORDER_BLOCK = 8192  # row numbers that are shuffled by one generator
# Dropout is drawn in blocks of rows, each by one generator. These set the size of a block.
FORMAT_BLOCK_ROWS, FORMAT_BLOCK_WORK = (32, 2048), 200_000_000
FORMAT_BLOCK_BATCHES, FORMAT_BLOCK_WEIGHTS, FORMAT_BLOCK_NEURONS = 256, 2_000_000, 100_000
Seeds = int | tuple[int, ...]  # a tuple for a stack


def generator(seed: int, purpose: int, *moment: int) -> Generator:
    return np.random.default_rng([purpose, *moment, seed])


class RowOrder:
    """The order of the training rows in each epoch."""

    def __init__(self, rows: int, seeds: Seeds) -> None:
        self._seeds = seeds
        self._unshuffled = np.tile(np.arange(rows), (max(1, FORMAT_ORDER_BLOCK // rows), 1))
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


def move_draws(rows: int, seeds: Seeds, epoch: int) -> Array:
    """(..., rows, 3): for each place in the epoch, numbers between 0 and 1 for how far its picture
    moves down and across, and whether it is mirrored."""
    draws = [generator(seed, MOVES, epoch).random((rows, 3)) for seed in np.atleast_1d(seeds)]
    return draws[0] if isinstance(seeds, int) else np.stack(draws)


class DropoutDraws:
    """A number between 0 and 1 for each hidden neuron, each time that a row is trained on."""

    def __init__(
        self, architecture: Architecture, rows: int, batch_rows: int, seeds: Seeds
    ) -> None:
        self._seeds, self._rows = seeds, rows
        sizes, weights = architecture.dense.sizes, architecture.parameter_count
        # One number after each layer's is drawn, but not used.
        self._edges = [0, *accumulate(neurons + 1 for neurons in sizes[1:-1])]
        fewest, most = FORMAT_BLOCK_ROWS
        self._block_rows = max(fewest, min(most, FORMAT_BLOCK_WORK // weights))
        self._period = batch_rows  # a block never reaches past a multiple of this
        if batch_rows <= self._block_rows:
            batches = min(
                FORMAT_BLOCK_BATCHES,
                FORMAT_BLOCK_WEIGHTS // weights,
                FORMAT_BLOCK_NEURONS // (batch_rows * sum(sizes)),
            )
            self._block_rows = self._period = batch_rows * max(1, batches)
        self._drawn: dict[tuple[int, int], Array] = {}  # the latest block

    def __call__(self, epoch: int, start: int, end: int) -> list[Array]:
        """For each hidden layer, (..., rows, neurons): from place `start` in the epoch to `end`."""
        parts = []
        while start < end:
            first = start - start % self._period % self._block_rows
            parts.append(self._block(epoch, first)[..., start - first : end - first, :])
            start += parts[-1].shape[-2]
        draws = np.concatenate(parts, axis=-2) if len(parts) > 1 else parts[0]
        return [draws[..., low : high - 1] for low, high in pairwise(self._edges)]

    def _block(self, epoch: int, first: int) -> Array:
        if (epoch, first) not in self._drawn:
            rows = min(self._block_rows, self._rows - first, self._period - first % self._period)
            draws = [
                generator(seed, DROPOUT, epoch, first).random((rows, self._edges[-1]), np.float32)
                for seed in np.atleast_1d(self._seeds)
            ]
            self._drawn = {
                (epoch, first): draws[0] if isinstance(self._seeds, int) else np.stack(draws)
            }
        return self._drawn[epoch, first]
