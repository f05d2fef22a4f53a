"""Training, validation and test rows."""

import numpy as np
import pytest

import engine
from engine.analysis.split_words import split_in_words, split_remarks
from engine.experiments.comparison import compare
from engine.training.diagnosis import diagnose
from engine.training.run import Run
from engine.training.setup import Setup
from tests.tables import months, sales, table


def prepared(options=None, **columns):
    return Setup(table(**columns), options or {}).prepare()


def sizes(problem):
    return [len(problem.rows[part]) for part in ("train", "validation", "test")]


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=(3, rows)).round(3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [140, 30, 30]),
        ({"test_share": 0}, [200, 0, 0]),
        ({"test_share": 0.25}, [120, 30, 50]),
        ({"test_share": 0.9}, [16, 4, 180]),
        ({"validation_share": 0}, [170, 0, 30]),
        ({"test_share": 0, "validation_share": 0.2}, [160, 40, 0]),
        ({"patience": 5}, [140, 30, 30]),
    ],
)
def test_a_table_has_three_parts(options, expected):
    a, b, y = noise(200)
    problem = prepared(options, a=a, b=b, y=y)
    assert sizes(problem) == expected
    assert sorted(np.concatenate(list(problem.rows.values()))) == list(range(200))
    assert problem.held_out == ("validation" if expected[1] else "test" if expected[2] else "train")


def test_toy_data_keeps_its_two_parts():
    assert sizes(Setup("circle").prepare()) == [375, 0, 125]
    assert Setup("circle", {"patience": 5}).prepare().held_out == "test"


def test_shares_that_leave_nothing_are_refused():
    with pytest.raises(ValueError, match="too few rows to train on"):
        engine.train("iris", validation_share=0.5, test_share=0.5)


@pytest.mark.parametrize(("rows", "expected"), [(20, [15, 0, 5]), (6, [6, 0, 0])])
def test_a_small_table_gets_fewer_and_says_so(rows, expected):
    a, b, y = noise(rows)
    setup = Setup(table(a=a, b=b, y=y))
    assert sizes(setup.prepare()) == expected
    assert "too few rows for three parts" in split_remarks(setup.prepare(), setup.settings)[0]


@pytest.mark.parametrize("seed", range(5))
def test_copies_stay_on_one_side(seed):
    rows = np.random.default_rng(seed).permutation(np.arange(60).repeat(8))
    a, b, c = noise(60, seed)[:, rows]
    problem = prepared({"data_seed": seed}, a=a, b=np.where(b > 1, np.nan, b), y=c > 0)
    originals = [set(rows[own]) for own in problem.rows.values()]
    assert sum(map(len, originals)) == 60
    assert sizes(problem) == pytest.approx([336, 72, 72], abs=8)


def test_copies_with_unlike_answers_keep_the_classes_shares():
    random = np.random.default_rng(0)
    rows = np.concatenate([np.arange(300), np.arange(30).repeat(10)])
    a, b, _ = noise(300)[:, rows]
    y = random.permutation(np.arange(600) < 200)
    for seed in range(5):
        parts = prepared({"data_seed": seed}, a=a, b=b, y=y).rows
        assert [(len(parts[own]), y[parts[own]].sum()) for own in ("test", "validation")] == [
            (90, 30)
        ] * 2


def test_one_finely_measured_input_marks_copies_but_an_age_does_not():
    random, rows = np.random.default_rng(0), np.arange(60).repeat(8)
    y = random.random(480) < 0.5
    assert prepared(weight=random.normal(size=60).round(4)[rows], y=y).data.originals is not None
    assert prepared(age=random.integers(18, 78, 480), y=y).data.originals is None


def test_rows_that_match_by_chance_split_as_usual():
    random = np.random.default_rng(0)
    deck, sex = random.choice(list("abcd"), 1000), random.choice(list("fm"), 1000)
    lived = random.random(1000) < np.where(sex == "f", 0.7, 0.2)
    few_kinds = prepared(deck=deck, sex=sex, y=lived)
    a, b, _ = noise(1000)
    a[:300] = b[:300] = 0
    one_common_row = prepared(a=a, b=b, y=lived)
    for problem in (few_kinds, one_common_row):
        assert sizes(problem) == [700, 150, 150]
        assert lived[problem.rows["test"]].mean() == pytest.approx(lived.mean(), abs=0.01)
        assert (
            split_in_words(problem)
            == "Split at random: 700 training, 150 validation and 150 test rows."
        )


def learnt(columns, options):
    """All that must not depend on the test rows."""
    setup = Setup(table(**columns), {"epochs": 40, "patience": 3, **options})
    run = Run.begin(setup).train()
    inputs, target = run.problem.inputs, run.problem.target
    codings = [
        inputs.typical,
        inputs.mean,
        inputs.spread,
        target.mean,
        target.spread,
        target.log_unit,
    ]
    return run.problem, [
        [np.asarray(own).tolist() for own in (run.network().parameters, *codings)],
        (run.settings, run.result.epoch, run.latest.epoch, inputs.seen, run.problem.rare_class),
        diagnose(run),
        compare(setup, run.problem, 2).facts(),
    ]


@pytest.mark.parametrize(
    "case", ["amounts", "logarithm", "rare class", "series", "logarithm of a series"]
)
def test_the_test_rows_decide_nothing(case):
    a, b, c = noise(160)
    columns = {"a": a, "b": np.where(c > 1, np.nan, b), "y": np.exp(a + c / 9).round(3)}
    options = {"log_target": "logarithm" in case}
    if case == "rare class":
        columns["y"], options = a + c > 1.5, {"class_weight": "balanced", "threshold": 0.4}
    if "series" in case:
        columns = {"month": months(160), "y": sales(160)}
    problem, before = learnt(columns, options)
    test = problem.data.row_numbers[problem.rows["test"]] - 2
    for name in columns.keys() - {"month"}:
        if columns[name].dtype != bool:  # the classes' shares decide the split
            columns[name][test] = np.random.default_rng(1).uniform(1e-4, 900, len(test)).round(4)
    changed, after = learnt(columns, options)
    assert np.array_equal(changed.rows["test"], problem.rows["test"])
    assert not np.array_equal(changed.data.x, problem.data.x, equal_nan=True)
    assert after == before


@pytest.mark.parametrize("in_training", [0, 4, 12])
def test_gaps_in_the_test_rows_make_no_category(in_training):
    a, b, c = noise(200)
    deck, weights = np.where(b > 0, "upper", "lower"), []
    rows = prepared(a=a, deck=deck, y=a + c).rows
    deck[rows["train"][:in_training]] = ""
    for _ in range(2):
        run = Run.begin(Setup(table(a=a, deck=deck, y=a + c), {"epochs": 3})).train()
        weights.append(run.network().parameters.tolist())
        deck[rows["test"]] = ""
    assert weights[0] == weights[1]
    assert run.problem.inputs.width == 3 + (in_training == 12)


def test_a_test_row_without_a_logarithm_changes_no_finding():
    a, b, c = noise(600)
    y = np.exp(1 + a + b / 2 + c / 9).round()
    y[prepared(a=a, b=b, y=y).rows["test"][0]] = -1
    (finding,) = diagnose(Run.begin(Setup(table(a=a, b=b, y=y))).train())
    assert finding.kind == "skewed_target"


def test_a_series_split_at_random_says_that_it_flatters():
    setup = Setup(table(month=months(120), y=sales()), {"split": "random"})
    assert "flatters" in split_remarks(setup.prepare(), setup.settings)[0]
