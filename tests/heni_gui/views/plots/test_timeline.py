import numpy as np
import pytest

from engine.training.metrics import evaluate
from tests.driver import Key


def go_to(user, epoch):
    user.drag_in_plot(user.window.loss.canvas, (epoch, 0.1))
    user.settle()


def test_clicking_the_curve_shows_that_moment_everywhere(user):
    start = user.cells("truth_table")
    user.train()
    end = user.cells("truth_table")
    user.panel("results")
    go_to(user, 0)
    assert (user.text("epoch"), user.cells("truth_table")) == ("0 / 1,000", start)
    assert user.text("results_summary").startswith("Not trained yet. Accuracy 25.0%")
    user.key("timeline", Key.Key_Right)
    assert user.text("epoch") == "1 / 1,000"
    user.key("timeline", Key.Key_End)
    assert user.cells("truth_table") == end


def test_training_on_from_an_earlier_moment_repeats_the_run_and_keeps_it(user):
    user.data("spiral")
    user.more()
    user.type("epochs", 40)
    user.key("dropout", Key.Key_Right)
    user.train()
    first = user.space.run
    go_to(user, 13)
    user.train()
    assert user.space.run is not first
    assert np.array_equal(user.space.run.latest.state, first.latest.state)
    assert user.space.kept.runs == [first]


def test_going_back_shows_the_settings_of_that_moment(user):
    user.type("epochs", 100)
    user.train()
    user.type("lr", 1)
    user.train()
    user.type("lr", 2)  # chosen, but not yet used
    go_to(user, 50)
    assert user.find("lr").currentText() == "0.25"
    go_to(user, 150)
    assert user.find("lr").currentText() == "1"
    user.key("timeline", Key.Key_End)
    assert user.find("lr").currentText() == "2"


def test_scrubbing_in_training_pauses_and_loses_nothing(user):
    user.type("epochs", 0)
    user.start_training()
    run, reached = user.space.run, user.space.run.latest.epoch
    go_to(user, 0)
    assert (user.text("train_button"), user.text("epoch")) == ("Train", "0")
    assert user.space.run is run
    assert run.latest.epoch >= reached
    assert run.curve["epoch"].tolist() == list(range(run.latest.epoch + 1))


def test_replay_goes_through_the_run_and_stops_at_its_end(user):
    user.type("epochs", 5)
    user.train()
    seen = []
    user.space.moment_changed.connect(lambda: seen.append(user.space.moment.epoch))
    user.click("replay")
    user.wait(lambda: 5 in seen)
    assert seen == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(("data", "name"), [("circle", "Accuracy"), ("plane", "R²")])
def test_the_curve_switches_to_the_score(user, data, name):
    user.data(data)
    user.type("epochs", 30)
    user.click("score_name")
    user.train()
    plot, run = user.window.loss.canvas.plot, user.space.run
    assert plot.axes.get_ylabel() == name
    train, test = plot.moving[:2]
    for epoch in (0, 2, 30):
        scores = evaluate(run.problem, run.network(run.nearest(epoch)))
        at = list(train.get_xdata()).index(epoch)
        assert (train.get_ydata()[at], test.get_ydata()[at]) == (
            scores.train_score,
            scores.test_score,
        )
    user.click("loss_name")
    assert plot.moving[0].get_ydata()[-1] == run.latest.record.train
