"""Finds rows that are copies of each other, so that a split can keep them on one side."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array

CHANCE = 0.05  # a row whose like would turn up more often than this is no copy
LARGEST_SHARE = 0.05  # of the rows: more alike than that are a common case, and would fill a part
FEW_ROWS = 10  # so many alike are never a common case
CHUNK_CELLS = 200_000
ALIKE = 0.09  # of a picture's own spread
MOST_COMPARED, BLOCK_ROWS, DIRECTIONS = 12_000, 256, 32


def originals(x: Array) -> Array | None:
    """For each row, the first with its inputs, unless they match by chance. None without copies."""
    prints = _fingerprints(x)
    if np.diff(np.sort(prints)).all():
        return None
    _, firsts, kinds, sizes = np.unique(prints, True, True, True)
    repeated = np.flatnonzero((sizes > 1) & (sizes <= max(FEW_ROWS, LARGEST_SHARE * len(x))))
    # How many such rows there would be, were the columns dealt out separately.
    expected = np.full(len(repeated), float(len(firsts)))
    for column in x.T:
        if (expected < CHANCE).all():
            break
        expected *= _chances(column[firsts])[repeated]
    is_unlikely = expected < CHANCE
    is_rule = 2 * is_unlikely.sum() > len(repeated)  # then the few doubtful ones are copies too
    is_copy = np.isin(kinds, repeated[is_unlikely | is_rule])
    return np.where(is_copy, firsts[kinds], np.arange(len(x))) if is_copy.any() else None


def picture_originals(x: Array) -> Array | None:
    """The same for pictures in bytes, also where a copy was scaled or compressed."""
    _, firsts, kinds = np.unique(_fingerprints(x), True, True)
    found = firsts[kinds]
    if len(firsts) <= MOST_COMPARED:
        for one, other in _alike(x, firsts):
            low, high = sorted((found[one], found[other]))
            found[found == high] = low
    # Blank pictures are alike without being copies.
    found = np.where(x.min(axis=1) == x.max(axis=1), np.arange(len(x)), found)
    return found if (found != np.arange(len(x))).any() else None


def _alike(x: Array, rows: Array) -> Iterator[tuple[int, int]]:
    """Pairs that differ by next to nothing, beside what each differs from its own mean."""
    if len(rows) < 2:
        return
    # Rows can only be near if they are in a few random directions, which is quick to see.
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(x.shape[1], DIRECTIONS)))[0]
    seen = np.vstack([x[own] @ axes.astype(np.float32) for own in _blocks(rows)])
    spreads = np.concatenate([x[own].std(axis=1, dtype=np.float32) for own in _blocks(rows)])
    seen -= seen.mean(axis=0)
    lengths, reach = np.square(seen).sum(axis=1), np.square(ALIKE * spreads)
    for own in _blocks(np.arange(len(rows))):
        distances = lengths[own, None] + lengths[: own[-1]] - 2 * seen[own] @ seen[: own[-1]].T
        distances[own[:, None] <= np.arange(own[-1])] = np.inf
        if distances.size:
            nearest = distances.argmin(axis=1)
            errors = np.square(x[rows[own]] - x[rows[nearest]].astype(np.float32)).mean(axis=1)
            is_alike = (errors < reach[own]) & (nearest < own)
            yield from zip(rows[own[is_alike]], rows[nearest[is_alike]], strict=True)


def _blocks(rows: Array) -> list[Array]:
    return np.split(rows, range(BLOCK_ROWS, len(rows), BLOCK_ROWS))


def _chances(column: Array) -> Array:
    """Of each cell's value. One that occurs once is rarer still where few of its like occur."""
    values, places, counts = np.unique(column, return_inverse=True, return_counts=True)
    gaps = np.diff(values[~np.isnan(values)])
    filled = gaps.min() / np.median(gaps) if len(gaps) else 1.0  # 1 for ages, little for weights
    return np.asarray(np.where(counts > 1, counts, filled)[places] / len(column))


def _fingerprints(x: Array) -> Array:
    """A whole number for each row, which only equal rows share."""
    factors = np.random.default_rng(0).integers(2**63, size=x.shape[1], dtype=np.uint64) | 1
    prints, step = np.empty(len(x), np.uint64), max(1, CHUNK_CELLS // x.shape[1])
    for start in range(0, len(x), step):
        cells = x[start : start + step].astype(float) + 0.0  # which makes 0 of −0
        cells[np.isnan(cells)] = np.inf
        bits = cells.view(np.uint64)
        bits ^= bits >> 31
        prints[start : start + step] = bits @ factors
    return prints
