"""Intervals cover the true score about 95 times in 100."""

import numpy as np
import pytest
from scipy import stats

from engine.training.intervals import (
    balanced_interval,
    r2_interval,
    share_interval,
    student,
    wilson,
)

TRIALS = 1000


def coverage(trial, truth):
    random = np.random.default_rng(0)
    return np.mean([low <= truth <= high for low, high in (trial(random) for _ in range(TRIALS))])


def test_the_quantiles_are_scipys():
    for freedom in (3, 4, 9, 30, 1000):
        assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)
    assert wilson(0.8, 45) == pytest.approx(stats.binomtest(36, 45).proportion_ci(method="wilson"))


@pytest.mark.parametrize(("rows", "share"), [(22, 0.9), (134, 0.8), (500, 0.98)])
def test_accuracy(rows, share):
    covered = coverage(lambda r: share_interval(r.random(rows) < share, np.arange(rows)), share)
    assert 0.93 <= covered <= 0.98


def test_copies_count_once():
    blocks = np.arange(20).repeat(8)
    assert (
        0.93
        <= coverage(lambda r: share_interval((r.random(20) < 0.7)[blocks], blocks), 0.7)
        <= 0.99
    )


@pytest.mark.parametrize("sizes", [(200, 10), (300, 40), (30, 20, 8)])
def test_balanced_accuracy(sizes):
    classes = np.arange(len(sizes)).repeat(sizes)
    recalls = np.array([0.95, 0.55, 0.7])[: len(sizes)]

    def trial(random):
        right = random.random(len(classes)) < recalls[classes]
        return balanced_interval(right, classes, np.arange(len(classes)))

    assert 0.93 <= coverage(trial, recalls.mean()) <= 0.98


@pytest.mark.parametrize("rows", [12, 40, 300])
@pytest.mark.parametrize("r2", [0.2, 0.9])
@pytest.mark.parametrize("noise", ["normal", "laplace"])
def test_r2(rows, r2, noise):
    def trial(random):
        given = random.normal(0, np.sqrt(r2), (rows, 1))
        errors = getattr(random, noise)(
            0, np.sqrt((1 - r2) / (1 + (noise == "laplace"))), (rows, 1)
        )
        return r2_interval(given, given + errors, np.arange(rows))

    assert 0.92 <= coverage(trial, r2) <= 0.98


def test_r2_of_a_target_with_a_long_tail():
    def trial(random):
        given = random.lognormal(size=(200, 1))
        return r2_interval(given, given + random.normal(0, 0.5, (200, 1)), np.arange(200))

    variance = (np.e - 1) * np.e
    assert 0.92 <= coverage(trial, variance / (variance + 0.25)) <= 0.98
