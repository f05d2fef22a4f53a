"""The backward pass against finite differences."""

import numpy as np
import pytest

from engine import HeniNet
from engine.net.activations import ACTIVATIONS
from engine.net.losses import PAIRS
from engine.net.network import Network, Shape
from engine.net.passes import Pass, with_ones

ROWS = 5


def finite_differences(loss, parameters, step=1e-6):
    slopes = np.empty_like(parameters)
    for index, value in enumerate(parameters.copy()):
        parameters[index] = value + step
        above = loss()
        parameters[index] = value - step
        slopes[index] = (above - loss()) / (2 * step)
        parameters[index] = value
    return slopes


def check_gradient(shape, dropout=False):
    random = np.random.default_rng(shape.parameter_count)
    network = Network(shape, random.normal(0, 0.6, shape.parameter_count))
    x = with_ones(random.normal(size=(ROWS, shape.sizes[0])), network.dtype).T
    y = random.dirichlet(np.ones(shape.sizes[-1]), ROWS).T
    room = Pass(network, ROWS, dropout=dropout)
    if dropout:
        room.keep[...] = 2.0 * (random.random(room.keep.shape) < 0.5)
    expected = finite_differences(lambda: room.loss_terms(x, y).sum(), network.parameters)
    room.backward(x, y)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(room.gradient.parameters, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("depth", range(5))
@pytest.mark.parametrize(("output", "loss"), PAIRS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradient_agrees_with_finite_differences(activation, output, loss, depth):
    check_gradient(Shape((2, *[4, 3, 5, 3][:depth], 3), (activation,) * depth, output, loss))


@pytest.mark.parametrize("dropout", [False, True])
def test_gradient_is_right_with_an_activation_for_each_layer(dropout):
    activations = ("tanh", "tanh", "silu", "logistic")
    check_gradient(Shape((2, 4, 5, 4, 6, 2), activations, "linear", "squared"), dropout)


@pytest.mark.parametrize(("l1", "l2"), [(0.1, 0), (0, 0.2), (0.1, 0.2)])
def test_penalties_act_on_weights_but_not_biases(l1, l2):
    random = np.random.default_rng(0)
    shape = Shape((2, 3, 1), ("tanh",), "linear", "squared")
    network = Network(shape, random.normal(size=shape.parameter_count))
    x, y = random.normal(size=(6, 2)), random.normal(size=6)
    (w1, w2), (b1, b2) = network.weights, network.biases

    def objective():
        error = (np.tanh(x @ w1 + b1) @ w2 + b2)[:, 0] - y
        penalty = sum(l1 * np.abs(w).sum() + l2 / 2 * (w**2).sum() for w in (w1, w2))
        return np.mean(error**2) / 2 + penalty

    net = HeniNet([2, 3, 1], 1.0, 1, weights=[w1, w2], biases=[b1, b2], l1=l1, l2=l2).fit(x, y)
    step = network.parameters - net.run.latest.parameters
    np.testing.assert_allclose(step, finite_differences(objective, network.parameters), atol=1e-6)
    assert net.loss_hist[0] == pytest.approx(np.mean((net.predict(x)[:, 0] - y) ** 2) / 2)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_is_the_same_function_as_its_exported_code(name):
    z = np.array([-800, -3, -0.5, 0, 0.5, 3, 800.0])
    activation = ACTIVATIONS[name]
    np.testing.assert_allclose(activation(z), eval(activation.code), atol=1e-12)
