"""Setting rows aside for testing."""

import numpy as np
from numpy.random import Generator

from engine.arrays import Array


def split(rows: Array, groups: Array, share: float, random: Generator) -> tuple[Array, Array]:
    """Part `rows` at random into those kept and a `share` set aside, alike in every group.

    Each group keeps at least one row, so that no class goes unseen in training.
    """
    if not share:
        return rows, rows[:0]
    shuffled = random.permutation(rows)
    _, group, sizes = np.unique(groups[shuffled], return_inverse=True, return_counts=True)
    wanted = sizes * share
    taken = np.minimum(wanted.astype(int), sizes - 1)
    # What rounding down left over goes to the groups that lost most by it.
    order = np.argsort(taken - wanted, kind="stable")  # else ties fall by the processor
    spare = [index for index in order if taken[index] < sizes[index] - 1]
    taken[spare[: max(0, round(len(rows) * share) - taken.sum())]] += 1
    aside = np.concatenate([shuffled[group == index][:count] for index, count in enumerate(taken)])
    return np.setdiff1d(rows, aside), np.sort(aside)
