"""What a table asks to be learnt: classes or amounts, several targets, or a truth table."""

from itertools import product

import numpy as np
import pytest

import engine
from engine import HeniNet
from engine.data.split import split
from engine.data.tables.roles import understand
from tests.tables import table, table_file

PAIRS = np.array(list(product(range(10), repeat=2)))
UNEVEN = PAIRS.sum(axis=1)  # 19 values, in 1 to 10 rows each


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("y", UNEVEN.clip(0, 9), "classification"),
        ("y", UNEVEN.clip(0, 10), "regression"),
        ("total", UNEVEN, "regression"),
        ("class size", UNEVEN, "regression"),
        ("Class", UNEVEN, "classification"),
        ("species_id", UNEVEN, "classification"),
        ("y", np.arange(100) % 25, "classification"),
        ("grade", np.arange(100) % 20, "regression"),
        ("label", np.arange(100), "regression"),
    ],
)
def test_many_whole_values_are_an_amount_unless_something_says_classes(name, values, task):
    assert understand(table(a=PAIRS[:, 0], **{name: values}), {"target": name}).task == task


def test_a_sum_is_learnt_as_an_amount(tmp_path):
    path = table_file(tmp_path / "t.csv", a=PAIRS[:, 0], b=PAIRS[:, 1], total=UNEVEN)
    net = engine.train(path, target="total")
    assert net.scores.test_score > 0.98
    assert net.predict([2, 5], rnd=True) == pytest.approx(7, abs=0.4)


@pytest.mark.parametrize("y", [UNEVEN, np.arange(100) % 20])
def test_the_output_size_says_whether_many_whole_values_are_classes(y, tmp_path):
    for outputs, task in ((1, "regression"), (len(set(y)), "classification")):
        HeniNet([2, 4, outputs], epochs=1).fit(PAIRS, y).save(tmp_path / "net.heni")
        assert HeniNet.load(tmp_path / "net.heni").run.setup.prepare().target.task.option == task


def test_several_targets_are_all_predicted(tmp_path):
    a, b = PAIRS.T
    path = table_file(tmp_path / "t.csv", a=a, b=b, plus=a + b + 0.5, minus=["", *(a - b)[1:]])
    net = engine.train(path, target=["plus", 4])
    assert (net.layers[0], net.layers[-1], len(net.run.problem.data)) == (2, 2, 99)
    assert net.predict([6, 2]) == pytest.approx([8.5, 4], abs=0.5)
    net.save(tmp_path / "net.heni")
    assert HeniNet.load(tmp_path / "net.heni").run.setup.dataset().y.shape == (99, 2)


def test_targets_of_different_kinds_are_refused_by_name():
    own = table(a=PAIRS[:, 0], total=UNEVEN, odd=["no", "yes"] * 50)
    assert "total has 19 values" in understand(own, {"target": ["odd", "total"]}).problem


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("answer", ["parity", "word"])
@pytest.mark.parametrize("bits", [1, 2, 3, 5])
def test_a_truth_table_is_learnt_whole(tmp_path, bits, answer, seed):
    rows = np.random.default_rng(seed).permutation(list(product((0, 1), repeat=bits)))
    y = rows.sum(axis=1) % 2 if answer == "parity" else ["w" + "".join(map(str, r)) for r in rows]
    inputs = {f"in{i}": np.array(["off", "on"])[own] if i else own for i, own in enumerate(rows.T)}
    assert understand(table(**inputs, out=y), {}).target == "out"
    scores = engine.train(
        table_file(tmp_path / "t.csv", **inputs, out=y), target="out", seed=seed
    ).scores
    assert (scores.train_score, scores.test_score) == (1, None)


def test_a_table_that_repeats_or_lacks_a_combination_is_a_sample(tmp_path):
    a, b, c = np.array(list(product((0, 1), repeat=3))).T
    for columns in ({"a": a, "b": b}, {"a": a, "b": b, "c": a}):
        path = table_file(tmp_path / "t.csv", **columns, y=c)
        assert engine.train(path, target="y", epochs=1).scores.test_score is not None


def test_of_classes_that_tie_the_first_give_a_test_row():
    groups = np.repeat(np.arange(40), [10, 8] * 20)
    _, aside = split(np.arange(360), groups, 0.25, np.random.default_rng(0))
    assert np.bincount(groups[aside]).tolist() == [3, 2] * 10 + [2, 2] * 10
