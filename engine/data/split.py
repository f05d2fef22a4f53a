"""Setting rows aside at random.

`groups` has each row's class, and `originals` the row that it is a copy of, or itself.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from engine.arrays import Array


def split(
    rows: Array, groups: Array, share: float, random: Generator, originals: Array | None = None
) -> tuple[Array, Array]:
    """Part `rows` into those kept and a `share` set aside, alike in every group.

    Each group keeps at least one row, so that no class goes unseen in training.
    """
    if not share:
        return rows, rows[:0]
    shuffled, firsts = _shuffle(rows, random, originals)
    _, group, sizes = np.unique(groups[shuffled], return_inverse=True, return_counts=True)
    wanted = sizes * share
    taken = np.minimum(wanted.astype(int), sizes - 1)
    # What rounding down left over goes to the groups that lost most by it.
    order = np.argsort(taken - wanted, kind="stable")  # else ties fall by the processor
    spare = [index for index in order if taken[index] < sizes[index] - 1]
    taken[spare[: max(0, round(len(rows) * share) - taken.sum())]] += 1
    if originals is None:
        places = np.concatenate([np.flatnonzero(group == at)[:n] for at, n in enumerate(taken)])
    else:
        places = _whole_sets(firsts, group.tolist(), taken.tolist(), sizes.tolist())
    return np.setdiff1d(rows, shuffled[places]), np.sort(shuffled[places])


def _whole_sets(firsts: Array, groups: list[int], wanted: list[int], left: list[int]) -> Array:
    """The places of the first sets of copies that fit what each group is `wanted` to give, and
    then of any that bring it nearer."""
    is_taken, lacking = np.zeros(len(firsts), bool), sum(wanted)
    edges = np.flatnonzero(np.diff(firsts, prepend=-1, append=-1)).tolist()
    for slack in (1, 2):
        for start, end in pairwise(edges):
            if lacking <= 0:
                break
            counts = Counter(groups[start:end]).items()
            if not is_taken[start] and all(
                count <= slack * wanted[group] and count < left[group] for group, count in counts
            ):
                is_taken[start:end], lacking = True, lacking - (end - start)
                for group, count in counts:
                    wanted[group] -= count
                    left[group] -= count
    return np.flatnonzero(is_taken)


def deal(
    rows: Array, groups: Array, count: int, random: Generator, originals: Array | None = None
) -> list[Array]:
    """`count` hands of about one size, alike in every group."""
    shuffled, firsts = _shuffle(rows, random, originals)
    order = np.argsort(groups[firsts], kind="stable")
    hands = np.cumsum(np.diff(firsts[order], prepend=-1) != 0) % count
    return [np.sort(shuffled[order][hands == hand]) for hand in range(count)]


def _shuffle(rows: Array, random: Generator, originals: Array | None) -> tuple[Array, Array]:
    """The rows with copies side by side, and their originals."""
    shuffled = random.permutation(rows)
    if originals is None:
        return shuffled, shuffled
    ranks = random.permutation(len(originals))[originals[shuffled]]
    shuffled = shuffled[np.argsort(ranks, kind="stable")]
    return shuffled, originals[shuffled]
