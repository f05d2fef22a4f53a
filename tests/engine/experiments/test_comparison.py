"""The network beside simple models."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine.experiments.comparison import compare
from engine.experiments.folds import make_folds
from engine.training.setup import Setup
from tests.tables import months, sales, table

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 240)).round(3)


def compared(folds=3, options=None, **columns):
    setup = Setup(table(**columns), {"epochs": 60, **(options or {})})
    problem = setup.prepare()
    return compare(setup, problem, folds), make_folds(problem, setup.settings, folds)[0]


def out_of_fold(model, folds, y):
    rows = np.sort(np.concatenate([asked for _, asked in folds]))
    local = [[np.searchsorted(rows, own) for own in fold] for fold in folds]
    x = np.column_stack([A, B])[rows]
    return y[rows], cross_val_predict(make_pipeline(StandardScaler(), model), x, y[rows], cv=local)


def test_a_bend_is_worth_a_network_and_the_neighbours_are_scikit_learns():
    y = (np.abs(A) + 0.1 * NOISE).round(3)
    found, folds = compared(a=A, b=B, y=y)
    facts = {own["model"]: own for own in found.facts()}
    assert list(facts) == ["network", "constant", "linear", "neighbours", "forest"]
    assert facts["neighbours"]["score"] == pytest.approx(
        metrics.r2_score(*out_of_fold(KNeighborsRegressor(), folds, y))
    )
    assert (
        found.verdict.startswith("The network beats a constant")
        and facts["linear"]["beyond_chance"]
    )
    assert all(own["interval"][0] < own["score"] < own["interval"][1] for own in facts.values())


def test_uneven_classes_are_compared_by_balanced_accuracy():
    y = A + NOISE / 2 > 1.2
    found, folds = compared(a=A, b=B, y=y)
    line, pair = found.facts()[2], out_of_fold(LogisticRegression(), folds, y)
    assert line["score"] == pytest.approx(metrics.accuracy_score(*pair))
    assert line["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(*pair))
    assert line["rare_recall"] == pytest.approx(metrics.recall_score(*pair))
    assert not line["beyond_chance"]
    assert found.table()[0][1] == "Balanced accuracy"


def test_a_row_that_decides_the_score_is_named():
    y = A + B / 2 + NOISE / 9
    row = Setup(table(a=A, b=B, y=y)).prepare().rows["train"][5]
    assert not compared(a=A, b=B, y=y)[0].notes
    y[row] += 30
    assert f"squared error is in row {row + 2} alone" in compared(a=A, b=B, y=y)[0].notes[0]


def test_a_crippled_network_is_said_to_lose():
    found, _ = compared(options={"l2": 100}, a=A, b=B, y=A + B)
    assert "loses to a linear model" in found.verdict


def test_folds_keep_copies_together_and_leave_the_test_rows_out():
    rows = np.arange(40).repeat(6)
    setup = Setup(table(a=A[rows], b=B[rows], c=NOISE[rows], y=rows % 2))
    problem = setup.prepare()
    for learnt, asked in make_folds(problem, setup.settings, 4)[0]:
        assert not set(rows[learnt]) & set(rows[asked])
        assert sorted([*learnt, *asked, *problem.rows["test"]]) == list(range(240))


def test_folds_in_time_only_look_back():
    found, folds = compared(month=months(120), y=sales())
    assert "beats a constant" in found.verdict and "the last value" in found.notes[-1]
    assert all(
        learnt.max() < asked.min() <= asked.max() < found.problem.rows["test"][0]
        for learnt, asked in folds
    )


def test_rows_without_dates_can_be_compared_in_their_order():
    _, folds = compared(options={"split": "time"}, a=A, b=B, y=A + NOISE)
    assert all(learnt.max() < asked.min() for learnt, asked in folds)


def test_several_targets_are_compared_too():
    for columns in ({"p": A > 0, "q": B > 0}, {"p": A + B, "q": A - B}):
        found, _ = compared(2, {"target": ["p", "q"]}, a=A, b=B, **columns)
        assert found.facts()[2]["score"] > 0.9


def test_more_folds_than_a_class_has_rows_are_refused_by_name():
    setup = Setup(table(a=A, y=["few"] * 4 + ["many", "more"] * 118), {"epochs": 5})
    with pytest.raises(
        ValueError, match=r"“few” has only \d rows outside the test rows, too few for 5"
    ):
        compare(setup, setup.prepare(), 5)
    assert "“few” has only" in compare(setup, setup.prepare()).notes[0]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("iris", {"folds": 1}, "from 2 to 100"),
        ("iris", {"epochs": "never"}, "never end"),
        ("xor", {}, "no rows to spare"),
        ("wave", {"points": 12, "folds": 20}, "too few for 20 folds"),
    ],
)
def test_what_cannot_be_compared_is_named(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        engine.compare(data, **options)
