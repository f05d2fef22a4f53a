import numpy as np
import pytest

from engine import HeniNet
from engine.backprop.update import explain
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.stack import Stack
from engine.training.trainer import Trainer

COSINE = Setup("moons", {"schedule": "cosine", "epochs": 6, "points": 60})


def test_the_rate_follows_half_a_cosine_and_starts_again():
    x, y, w = np.array([[1.0], [2.0]]), np.array([2.5, 4.5]), np.zeros(2)
    net = HeniNet(
        [1, 1], 0.1, 4, weights=[[[0]]], mode="batch", schedule="cosine", task="regression"
    )
    net.fit(x, y).train_on()
    rows = np.column_stack([x, np.ones(2)])
    for share in [1, 0.85355339, 0.5, 0.14644661] * 2:
        w -= 0.1 * share * rows.T @ (rows @ w - y) / 2
    np.testing.assert_allclose([net.weights[0][0, 0], net.biases[0][0]], w, rtol=1e-7)


def test_it_is_constant_where_training_never_ends():
    assert COSINE.but(epochs="never", lr=0.2).settings.rate_at(3.5) == 0.2


def test_a_pause_and_a_stack_meet_the_same_rates():
    whole, run = Run.begin(COSINE).train(), Run.begin(COSINE)
    first = Trainer(run.problem, run.latest)
    first.train(updates=13)
    second = Trainer(run.problem, first.checkpoint())
    stack = Stack(run.problem, run.settings, (0, 1))
    second.train(6)
    stack.train(6)
    assert np.array_equal(second.network.parameters, whole.latest.parameters)
    np.testing.assert_allclose(stack.members.parameters[0], whole.latest.parameters, atol=1e-12)


def test_backprop_shows_the_rate_in_force():
    run = Run.begin(COSINE).train()
    update = explain(run.problem, run.nearest(3), run.settings)
    assert update.rate == pytest.approx(run.settings.lr / 2)
    step = update.before.weights[0] - update.after.weights[0]
    np.testing.assert_allclose(step, update.rate * update.gradient.weights[0], atol=1e-14)
