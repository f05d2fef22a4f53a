"""95% intervals: how far a score measured on some rows may lie from the score on all their like.

Rows that are copies, or neighbours in time, tell less than their number. They are put in
`blocks`, and only the blocks are taken to be independent.
"""

from math import isqrt, sqrt
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.copies import originals
from engine.data.task import Task
from engine.training.metrics import right_rows
from engine.training.parts import times_of
from engine.training.problem import Problem

Interval = tuple[float, float]
Z = 1.959964
FEWEST_BLOCKS = 4  # for an R²
LEAN = 3  # found by simulation
TIME_BLOCKS = (8, 20)  # the fewest and the most


def student(freedom: float) -> float:
    """The 97.5% point of Student's t, by Fisher's series. It is within 1% from 3 degrees on."""
    if freedom < 2:
        return 12.706
    terms = (Z, 2.372271, 2.822499, 2.555850, 1.589534)
    return sum(term / freedom**power for power, term in enumerate(terms))


def wilson(share: float, count: float) -> Interval:
    """For a share of so many independent trials."""
    centre = share + Z * Z / (2 * count)
    reach = Z * sqrt(share * (1 - share) / count + (Z / count) ** 2 / 4)
    widened = 1 + Z * Z / count
    return max(0.0, (centre - reach) / widened), min(1.0, (centre + reach) / widened)


def share_interval(right: Array, blocks: Array) -> Interval:
    """Wilson's, for as many independent rows as would vary as much as these blocks do."""
    share, count = float(right.mean()), float(len(right))
    _, blocks, sizes = np.unique(blocks, return_inverse=True, return_counts=True)
    if len(sizes) < count:
        variance = np.square(np.bincount(blocks, right - share)).sum() / count**2
        if variance and len(sizes) > 2:
            caution = (Z / student(len(sizes) - 1)) ** 2 * (1 - 1 / len(sizes))
            count = min(count, caution * share * (1 - share) / variance)
        else:
            count = count**2 / np.square(sizes).sum()
    return wilson(share, float(count))


def balanced_interval(right: Array, classes: Array, blocks: Array) -> Interval:
    """For the mean of the classes' recalls: their own intervals' reaches add up as errors do."""
    members = [classes == own for own in np.unique(classes)]
    recalls = np.array([right[own].mean() for own in members])
    ends = np.array([share_interval(right[own], blocks[own]) for own in members])
    below, above = np.linalg.norm(ends - recalls[:, None], axis=0) / len(members)
    return float(recalls.mean() - below), float(recalls.mean() + above)


def r2_interval(given: Array, truth: Array, blocks: Array) -> Interval | None:
    """By the jackknife, on log(1 − R²), whose errors are nearly normal where R²'s are not."""
    _, blocks = np.unique(blocks, return_inverse=True)
    varies = np.ptp(truth, axis=0) > 0
    offsets, errors = (truth - truth.mean(axis=0))[:, varies], (given - truth)[:, varies]
    if (count := blocks.max() + 1) < FEWEST_BLOCKS or not varies.any():
        return None
    with np.errstate(all="ignore"):
        sums = np.zeros((count + 1, 4, varies.sum()))  # of each block, and of none
        np.add.at(sums, blocks, np.stack([offsets**0, offsets, offsets**2, errors**2], axis=1))
        rows, total, squares, missed = np.moveaxis(sums.sum(axis=0) - sums, 1, 0)
        *without, whole = np.log((missed / (squares - total**2 / rows)).mean(axis=1))
        swings = np.array(without) - np.mean(without)
        # Where a few rows make most of the error, the spread itself is little known.
        kurtosis = np.mean(swings**4) / np.mean(swings**2) ** 2
        freedom = np.clip(2 * count / max(kurtosis - 1, 1e-9), 2, count - 1)
        reach = student(float(freedom)) * np.sqrt((count - 1) * np.mean(swings**2))
        # A long tail is mostly unseen, and would pull further the way that its few rows do.
        lean = LEAN * np.nan_to_num(np.sum(swings**3) / np.sum(swings**2) ** 1.5)
        low, high = 1 - np.exp([whole + reach, whole - reach * (1 + max(0, lean) ** 2)])
    if whole == -np.inf:
        return 1.0, 1.0
    return (float(low), float(high)) if np.isfinite([low, high]).all() else None


def blocks_of(problem: Problem, rows: Array) -> Array:
    if problem.split == "time":
        count = int(np.clip(isqrt(len(rows)), *TIME_BLOCKS))
        ranks = np.argsort(np.argsort(times_of(problem.data)[rows], kind="stable"))
        return np.asarray(ranks * count // len(rows))
    found = originals(problem.data.x[rows]) if problem.data.is_sample else None
    return np.arange(len(rows)) if found is None else found


class Intervals(NamedTuple):
    """Named as the Measures that they belong to."""

    score: Interval | None = None
    balanced_accuracy: Interval | None = None
    rare_recall: Interval | None = None

    def lead(self, problem: Problem) -> Interval | None:
        return self.score if problem.rare_class is None else self.balanced_accuracy


def intervals(problem: Problem, outputs: Array, rows: Array) -> Intervals:
    (given, truth), blocks = problem.beside_truth(outputs, rows), blocks_of(problem, rows)
    if problem.target.task is Task.AMOUNTS:
        return Intervals(r2_interval(given, truth, blocks))
    right, classes = right_rows(problem, given, truth), problem.target.groups(problem.data.y[rows])
    if classes is None:
        return Intervals(share_interval(right, blocks))
    rare = classes == problem.rare_class
    return Intervals(
        share_interval(right, blocks),
        balanced_interval(right, classes, blocks),
        share_interval(right[rare], blocks[rare]) if rare.any() else None,
    )
