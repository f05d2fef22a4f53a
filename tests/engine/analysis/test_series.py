"""A series is forecast, carried on, scored and exported."""

import csv
import io

import numpy as np
import onnxruntime
import pytest

import engine
from engine import HeniNet
from engine.analysis.assessment import assess
from engine.analysis.outlook import Outlook
from engine.analysis.rescoring import assess_on
from engine.data.tables.reading import read_pasted
from engine.data.timing import Step, as_times, date_text
from engine.files.exports.predictions import forecast_csv, predict_table
from engine.training.naive import LAST_SEASON, LAST_VALUE
from tests.tables import months, sales, series_file, table_file, text_of


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "logarithm"])
def net(request, tmp_path_factory):
    return engine.train(
        series_file(tmp_path_factory.mktemp("series") / "t.csv"), log_target=request.param
    )


def predicted(net, **columns):
    return predict_table(net.run.model(), read_pasted(text_of(**columns)), net.run.problem)


@pytest.mark.parametrize("grows", ["steadily", "ever faster"])
def test_it_beats_both_naive_forecasts_on_a_trend_that_it_has_not_seen(grows, tmp_path):
    values = sales() if grows == "steadily" else np.exp(2 + sales() / 80).round(2)
    path = table_file(tmp_path / "t.csv", month=months(120), sales=values)
    net = engine.train(path, log_target=grows != "steadily")
    found = assess(net.run.problem, net.run.network(), "test")
    assert found.naive_errors == pytest.approx(
        {
            LAST_VALUE: np.abs(values[-18:] - values[-19:-1]).mean(),
            LAST_SEASON: np.abs(values[-18:] - values[-30:-12]).mean(),
        }
    )
    assert found.mean_errors[0] < 0.6 * min(found.naive_errors.values())


def test_it_is_carried_on_from_its_own_answers(net):
    first, second = net.forecast(2)
    past = sales()[::-1].tolist()
    assert net.predict(["2011-01", *past[:13]]).item() == pytest.approx(first)
    assert net.predict(["2011-02", first, *past[:12]]).item() == pytest.approx(second)
    later = sales(126)[-6:]
    assert np.abs(net.forecast(6) - later).mean() < 0.6 * np.abs(past[0] - later).mean()
    rows = list(csv.reader(io.StringIO(forecast_csv(net.run.model(), net.run.problem.data, 2))))
    assert [row[0] for row in rows] == ["month", "2011-01", "2011-02"]


def test_a_table_that_follows_on_has_the_learnt_series_as_its_past(net, tmp_path):
    later, values = months(6, "2011-01"), sales(126)
    assert predicted(net, month=later, other=range(6)).answers[:, 0] == pytest.approx(
        net.forecast(6)
    )
    rows = [[month, *values[119 + at : 106 + at : -1]] for at, month in enumerate(later)]
    expected = net.predict(rows)[:, 0]
    assert predicted(net, month=later[::-1], sales=values[:-7:-1]).answers[
        ::-1, 0
    ] == pytest.approx(expected)
    scored = net.score(table_file(tmp_path / "later.csv", month=later, sales=values[-6:]))
    assert scored["score"] == pytest.approx(
        1 - np.mean((expected - values[-6:]) ** 2) / values[-6:].var()
    )


def test_rows_without_enough_past_get_no_answer(net):
    found = predicted(net, month=months(20), sales=sales(20))
    answers = [row["prediction"] for row in csv.DictReader(io.StringIO(found.csv()))]
    assert list(map(bool, answers)) == [False] * 13 + [True] * 7


def test_the_file_and_the_exports_answer_alike(net, tmp_path):
    script, data = {}, net.run.problem.data
    rows = [[date_text(row[0]), *row[1:]] for row in data.x[-5:].tolist()]
    net.save(tmp_path / "a.heni")
    for name in ("a.py", "a.onnx", "a.png"):
        net.export(tmp_path / name)
    exec((tmp_path / "a.py").read_text("utf-8"), script)
    inputs = np.hstack([np.eye(12)[7:], data.x[-5:, 1:]]).astype(np.float32)
    (by_onnx,) = onnxruntime.InferenceSession(tmp_path / "a.onnx").run(None, {"input": inputs})
    opened = HeniNet.load(tmp_path / "a.heni")
    for answers in (opened.predict(rows), script["predict"](rows), by_onnx):
        np.testing.assert_allclose(answers, net.predict(rows), rtol=1e-4)
    assert np.array_equal(opened.forecast(3), net.forecast(3))
    assert opened.run.setup.but(lags=5).prepare().data.lags == 5


def test_the_test_rows_are_not_forecast_until_asked(net):
    problem = net.run.problem
    assert not np.isin(Outlook(problem).rows, problem.rows["test"]).any()
    outlook = Outlook(problem, asked=True)
    assert outlook.forecasts(net.run.network()).along == pytest.approx(
        net.run.model().predict(problem.data.x)[:, 0]
    )


@pytest.mark.parametrize(
    ("step", "last", "expected"),
    [
        (Step("month", 1), "2020-01-31", ["2020-02-29", "2020-03-31"]),
        (Step("month", 3), "2020-10-15", ["2021-01-15", "2021-04-15"]),
        (Step("workday", 1), "2021-01-08", ["2021-01-11", "2021-01-12"]),
        (Step("second", 3600), "2021-01-08T23", ["2021-01-09", "2021-01-09 01:00"]),
    ],
)
def test_the_next_times_follow_the_calendar(step, last, expected):
    assert (
        list(map(date_text, step.after(float(as_times(np.array(np.datetime64(last)))), 2)))
        == expected
    )


def test_only_a_series_is_carried_on_and_only_so_far(net):
    with pytest.raises(ValueError, match="Only a series"):
        engine.train("iris", epochs=1).forecast(3)
    with pytest.raises(ValueError, match="from 1 to 10,000 steps"):
        net.forecast(10_001)


def test_a_far_month_is_reached_step_by_step(net):
    found = predicted(net, month=["2012-12", "2011-06"], other=[1, 2])
    assert found.answers[:, 0] == pytest.approx(net.forecast(24)[[23, 5]])


def test_a_random_walk_is_said_to_be_no_better_than_its_last_value(tmp_path):
    said = 0
    for seed in range(6):
        walk = 100 + np.random.default_rng(seed).normal(size=200).cumsum().round(2)
        net = engine.train(table_file(tmp_path / "t.csv", month=months(200), close=walk))
        found = assess(net.run.problem, net.run.network(), "validation")
        if found.mean_errors[0] >= found.naive_errors[LAST_VALUE]:
            assert "The network does no better" in str(found) and net.findings
            said += 1
    assert said >= 2


def test_new_rows_are_scored_beside_the_last_value(net, tmp_path):
    values = sales(126)
    later = read_pasted(text_of(month=months(6, "2011-01"), sales=values[-6:]))
    found, _ = assess_on(net.run, later)
    assert found.naive_errors == pytest.approx({LAST_VALUE: np.abs(np.diff(values[-7:])).mean()})


def test_small_counts_by_date_are_a_series(tmp_path):
    sold = np.random.default_rng(0).poisson(2, 120)
    net = engine.train(table_file(tmp_path / "t.csv", month=months(120), sold=sold))
    assert net.forecast(3) == pytest.approx([2, 2, 2], abs=1.5)


def test_dates_without_a_value_at_the_end_are_forecast(net):
    found = predicted(net, month=months(122), sales=[*sales(), "", ""])
    assert found.answers[-2:, 0] == pytest.approx(net.forecast(2))
