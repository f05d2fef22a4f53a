"""The recipe for tables, beside scikit-learn's linear fits."""

import numpy as np
import pytest
from sklearn import datasets

from engine.training.metrics import evaluate
from engine.training.run import Run
from engine.training.setup import Setup
from tests.benchmarks.table_scores import linear_score
from tests.tables import table


def gain(x, y, **options):
    source, gains = table(**{f"c{at}": own for at, own in enumerate(x.T)}, y=y), []
    for seed in range(8):
        run = Run.begin(Setup(source, {"data_seed": seed, **options})).train()
        gains.append(evaluate(run.problem, run.network()).test_score - linear_score(run.problem))
    return np.mean(gains)


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "wine"])
def test_it_keeps_up_with_a_line_on_real_tables(name):
    assert gain(*getattr(datasets, f"load_{name}")(return_X_y=True)) > -0.03


def test_it_beats_a_line_where_there_is_a_bend():
    assert gain(*datasets.make_friedman1(600, 6, noise=1, random_state=0)) > 0.1


@pytest.mark.parametrize(("rows", "columns"), [(400, 10), (2000, 15)])
def test_it_keeps_up_with_a_line_through_heavy_noise(rows, columns):
    *x, noise = np.random.default_rng(1).normal(size=(columns + 1, rows))
    assert gain(np.transpose(x), x[0] + x[1] + 2 * noise) > -0.03


def test_a_product_among_many_inputs_is_not_taken_for_noise():
    x = np.random.default_rng(1).normal(size=(400, 15))
    assert gain(x, x[:, 3] * x[:, 8]) > 0.7


@pytest.mark.parametrize("hidden", ["none", 12])
def test_it_reaches_an_exact_line(hidden):
    x = np.random.default_rng(0).normal(size=(80, 5))
    assert gain(x, x @ [3, -2, 1, 0, 0], hidden=hidden) > -0.005


def test_without_a_hidden_layer_it_reaches_the_line_through_skewed_and_alike_columns():
    random = np.random.default_rng(0)
    x = random.lognormal(0, 1, (700, 1)) * random.lognormal(0, 0.3, (700, 12))
    assert gain(x, x @ random.normal(size=12) + random.normal(size=700), hidden="none") > -0.01
