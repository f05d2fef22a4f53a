"""Honest scores, as the window gives them."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from engine.files.loading import load
from engine.training.metrics import evaluate
from heni_gui.views.plots.static_plot import StaticPlot
from tests.driver import Key
from tests.tables import series_file, table_file


def trained_on(user, path):
    user.drop(path)
    user.click("use_table")
    user.settle()
    user.train()
    return user.space.run


@pytest.fixture
def rare(tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 600)).round(3)
    return table_file(tmp_path / "rare.csv", a=a, b=b, y=np.where(a + noise > 2, "yes", "no"))


def words_in_view(user):
    return " ".join(own.text() for own in user.window.findChildren(QLabel) if own.isVisible())


def test_the_test_score_is_shown_when_asked_and_each_look_is_counted(user, files, tmp_path):
    user.data("penguins")
    user.type("epochs", 3)
    user.train()
    assert "test rows" not in words_in_view(user)
    user.click("ask_test_score")
    user.settle()
    score = evaluate(user.space.run.problem, user.space.run.network()).test_score
    assert user.text("final_scores").startswith(f"Accuracy {score:.1%} (95% interval")
    assert not user.panel("results").parentWidget().parentWidget().verticalScrollBar().maximum()
    user.click("regenerate")
    user.settle()
    user.train()
    assert user.text("final_scores") == ""
    files.extend([tmp_path / "report.html", tmp_path / "work.heni"])
    user.click("save_report")
    user.act("save")
    user.settle()
    for words in (user.text("final_scores"), (tmp_path / "report.html").read_text("utf-8")):
        assert "asked for 2 runs, on 2 splits" in words
    assert len(load(tmp_path / "work.heni").looks) == 2


def test_the_threshold_moves_the_answers_and_keeps_the_run(user, rare, files, tmp_path):
    run = trained_on(user, rare)
    assert user.text("results_summary").startswith("Balanced accuracy")
    assert "recall of “yes”" in user.text("rare_recall")
    user.choose("results_view", "ROC")
    seen = []
    for key in (Key.Key_End, Key.Key_Home):
        user.key("threshold", key)
        user.settle()
        matrix, curve = user.find("results", user.window.drawer).figure.axes
        blue = user.models.scene.frame.colouring.signed(np.array(0.3), 0) > 0
        seen.append((matrix.images[0].get_array()[1, 1], curve.lines[-1].get_ydata()[0], blue))
    assert seen == [(0, 0, False), (1, 1, True)]
    assert user.space.run is run and not run.changes
    files.append(tmp_path / "work.heni")
    user.act("save")
    user.settle()
    assert load(tmp_path / "work.heni").current.model().target.threshold == 0.01
    user.act("undo")
    assert run.problem.target.threshold == 0.99


def test_a_missed_class_is_named_and_weighed_at_a_click(user, rare):
    trained_on(user, rare)
    assert "rare class “yes” is missed" in user.text("advice")
    before = float(user.text("rare_recall").split()[-1][:-1])
    user.click("fix")
    user.settle()
    assert float(user.text("rare_recall").split()[-1][:-1]) > before + 20


def test_another_table_is_scored(user, rare, files):
    trained_on(user, rare)
    files.append(rare)
    user.click("score_table")
    user.settle()
    assert "on 600 rows of rare.csv" in user.text("final_scores")


def test_seeds_on_a_table_spread_and_solve_nothing(user):
    user.data("iris")
    user.type("epochs", 5)
    user.panel("seeds")
    user.click("start_seeds")
    user.settle()
    assert user.text("verdict").startswith("Median accuracy")
    assert "olved" not in words_in_view(user)
    plot = user.reach("spread")
    user.drag(plot, plot.position_of((np.median(user.models.seeds.outcomes[0].scores), 40)))
    user.settle()
    assert user.space.setup.settings.seed == pytest.approx(40, abs=1)


def test_one_click_sets_the_network_beside_simple_models(user):
    user.panel("simple")
    assert not user.find("start_simple").isEnabled()  # on XOR
    user.data("iris")
    user.type("epochs", 30)
    user.click("start_simple")
    user.settle()
    assert user.text("simple_verdict").startswith("The network beats a constant")
    assert [line[0] for line in user.cells("simple_table")][::4] == ["Network", "Random forest"]
    user.type("epochs", 3)
    user.settle()
    assert user.text("simple_verdict").startswith("With earlier settings")


def test_early_stopping_shows_the_best_epoch_and_goes_on_from_the_last(user):
    user.data("circle")
    user.space.change("noise", noise=0.5, hidden=24, optimizer="adam", patience=10)
    user.train()
    run = user.space.run
    last = run.latest.epoch
    assert (user.space.moment.epoch, user.text("epoch").split()[0]) == (last - 10, str(last - 10))
    user.act("step")
    user.settle()
    assert (user.space.run, user.space.moment.epoch) == (run, last + 1)


def test_a_series_is_drawn_with_its_forecast_and_carried_on(user, files, tmp_path):
    run = trained_on(user, series_file(tmp_path / "series.csv"))
    plot = user.reach("answers").plot
    assert "split by time" in user.text("data_size")
    assert [own.get_text() for own in plot.axes.texts] == ["train", "validation", "test"]
    assert len(plot.moving[0].get_xdata()) == len(run.problem.data) - 18
    assert "the last value" in user.text("results_summary")
    user.choose("results_view", "Residuals")
    user.click("ask_test_score")
    user.settle()
    assert len(plot.moving[0].get_xdata()) == len(run.problem.data)
    user.panel("data")
    assert user.cells("data_columns")[1][:2] == ["month", "dates"]
    (axes,) = user.panel("data").findChild(StaticPlot).figure.axes
    assert [own.get_text()[:4] for own in axes.get_xticklabels()] == ["2004", "2008"]
    user.panel("predict")
    assert user.text("prediction_remark") == ""
    assert user.cells("ahead")[0] == ["2011-01", f"{plot.moving[1].get_ydata()[1]:.6g}"]
    files.append(tmp_path / "ahead.csv")
    user.click("save_ahead")
    user.settle()
    assert len((tmp_path / "ahead.csv").read_text("utf-8").splitlines()) == 13
