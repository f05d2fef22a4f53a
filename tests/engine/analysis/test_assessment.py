"""Scores on the test rows and on other tables."""

import numpy as np
import pytest
from sklearn import metrics

import engine
from engine.analysis.assessment import assess
from engine.analysis.rescoring import assess_on
from tests.tables import table, table_file


def cases(rows, seed):
    a, b, noise = np.random.default_rng(seed).normal(size=(3, rows)).round(3)
    return {"a": a, "b": b, "ill": np.where(a + noise / 2 > 1.3, "flu", "well")}


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    return engine.train(table_file(tmp_path_factory.mktemp("ward") / "t.csv", **cases(600, 0)))


def expected(net, columns):
    rows, truth = np.column_stack([columns["a"], columns["b"]]), columns["ill"]
    said = net.predict(rows, rnd=True)
    return {
        "rows": len(truth),
        "loss": metrics.log_loss(truth, net.predict(rows)),
        "score": metrics.accuracy_score(truth, said),
        "baseline": np.mean(truth == "well"),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
        "rare_recall": metrics.recall_score(truth, said, pos_label="flu"),
    }


def assert_agrees(found, wanted):
    assert {key: found[key] for key in wanted} == pytest.approx(wanted)
    assert found["interval"][0] < found["score"] < found["interval"][1]


def test_the_test_rows_score_as_in_scikit_learn(net):
    rows = net.run.problem.rows["test"]
    assert_agrees(net.score(), expected(net, {k: v[rows] for k, v in cases(600, 0).items()}))


def test_with_a_rare_class_the_summary_leads_with_it(net):
    words = str(assess(net.run.problem, net.run.network(), "validation"))
    assert words.startswith("Balanced accuracy")
    assert words.index("recall of “flu”") < words.index("; accuracy")


def test_another_table_is_read_as_the_first_was(net, tmp_path):
    columns = cases(200, 1)
    path = table_file(
        tmp_path / "t.csv", ILL=np.char.upper(columns["ill"]), b=columns["b"], a=columns["a"]
    )
    assert_agrees(net.score(path), expected(net, columns))


def test_rows_that_were_trained_on_or_lack_an_answer_are_pointed_out(net, tmp_path):
    columns = cases(600, 0)
    columns["ill"][net.run.problem.rows["test"]] = ""
    with pytest.warns(UserWarning) as said:
        assert net.score(table_file(tmp_path / "t.csv", **columns))["rows"] == 510
    assert "answer: 90 rows" in str(said[0].message)
    assert "trained on 420 of these rows" in str(said[1].message)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"other": [1, 2]}, "no column “ill”"),
        ({"ill": ["well", "cold"]}, "ill is “cold” in row 3"),
        ({"ill": ["", ""]}, "no row that can be scored"),
    ],
)
def test_a_table_that_cannot_be_scored_is_refused_by_name(net, tmp_path, answers, cause):
    with pytest.raises(ValueError, match=cause):
        net.score(table_file(tmp_path / "t.csv", a=[0.5, 1.5], b=[1, 2], **answers))


def test_far_inputs_are_marked_in_python_and_in_the_script(net, tmp_path):
    net.export(tmp_path / "a.py")
    exec((tmp_path / "a.py").read_text("utf-8"), script := {})
    for predict in (net.predict, script["predict"]):
        with pytest.warns(UserWarning, match="ar outside the training rows"):
            predict([100, 0])


def test_an_input_that_is_the_answer_is_named(tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 100)).round(3)
    for y, is_named in ((2 * b + 1, True), (b + noise / 5, False)):
        run = engine.train(table_file(tmp_path / "t.csv", a=a, b=b, y=y), epochs=1).run
        words = str(assess(run.problem, run.network(), "validation"))
        assert ("b alone gives the answer" in words) == is_named


def test_rows_without_the_rare_class_are_said_to_tell_nothing_of_it(net):
    found, _ = assess_on(net.run, table(a=[0.1, -1.2], b=[1, 2], ill=["well", "well"]))
    assert "none of them is “flu”" in str(found)
