import numpy as np
import pytest

from engine.training.metrics import evaluate


def marks(user):
    return user.reach("answers").plot.moving


def test_many_inputs_start_as_answers_against_the_truth_and_move_in_training(user):
    assert user.find("boundary").isVisible()
    user.data("penguins")
    for _ in range(2):
        run = user.space.run
        right, wrong = (len(own.get_xdata()) for own in marks(user))
        assert right + wrong == len(run.problem.rows["validation"])
        assert right / (right + wrong) == pytest.approx(
            evaluate(run.problem, run.network()).validation_score
        )
        user.train()
    assert right > 10 * wrong
    user.choose("main_view", "Two-column")
    assert user.find("boundary").isVisible() and user.find("across").isVisible()
    user.data("iris")
    assert user.find("answers").isVisible()


def test_amounts_are_drawn_as_predicted_against_actual(user):
    user.data("iris")
    user.space.change("target", target="1")
    user.settle()
    user.train()
    data, rows = user.space.data, user.space.run.problem.rows["validation"]
    actual, predicted = marks(user)[0].get_data()
    assert np.array_equal(actual, data.y[rows, 0])
    np.testing.assert_allclose(predicted, user.space.run.model().predict(data.x[rows])[:, 0])
