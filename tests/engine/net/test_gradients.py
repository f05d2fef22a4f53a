"""The backward pass against finite differences."""

from importlib import import_module
from pkgutil import iter_modules

import numpy as np
import pytest

from engine import HeniNet
from engine.net import layers
from engine.net.activations import ACTIVATIONS
from engine.net.architecture import Architecture, Convolutions
from engine.net.layers.convolution import Convolution
from engine.net.layers.dense import Dense
from engine.net.layers.layer import Layer
from engine.net.losses import PAIRS
from engine.net.network import Network
from engine.net.passes import Pass

ROWS, PICTURE = 5, (2, 11, 12)


def finite_differences(loss, parameters, step=1e-6):
    slopes = np.empty_like(parameters)
    for index, value in enumerate(parameters.copy()):
        parameters[index] = value + step
        above = loss()
        parameters[index] = value - step
        slopes[index] = (above - loss()) / (2 * step)
        parameters[index] = value
    return slopes


def check_gradient(architecture, x=None, spread=0.6):
    random = np.random.default_rng(architecture.parameter_count)
    network = Network(architecture, random.normal(0, spread, architecture.parameter_count))
    x = random.normal(size=(ROWS, np.prod(architecture.inputs))) if x is None else x
    y = random.dirichlet(np.ones(architecture.outputs), ROWS)
    through = Pass(network, ROWS)
    for mask in through.masks:
        mask[...] = 2.0 * (random.random(mask.shape) < 0.5)
    expected = finite_differences(lambda: through.loss_terms(x, y).sum(), network.parameters)
    through.backward(x, y)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(through.gradient.parameters, expected, rtol=0, atol=1e-6)


def every_kind_of_layer():
    """Each file in engine/net/layers, so that a new one is tested without being listed."""
    for module in iter_modules(layers.__path__):
        import_module(f"{layers.__name__}.{module.name}")
    return Layer.__subclasses__()


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("kind", every_kind_of_layer())
def test_each_kind_of_layer_has_the_right_gradient_wherever_it_stands(kind, place):
    others = [Convolution(2), Convolution(3)]
    own = (*others[:place], kind(), *others[place:] * (kind is not Dense), Dense(3))
    check_gradient(Architecture(PICTURE, own, "linear", "squared"), spread=0.12)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("pool", ["max", "average", "none"])
def test_convolutions_have_the_right_gradient_when_stacked(activation, pool):
    dense = Architecture.fully_connected((1, 4, 3), ("tanh",), "softmax", "cross_entropy")
    plan = Convolutions((2, 3), 3, pool, activation)
    check_gradient(dense.after_convolutions((3, 13, 10), plan).with_dropout())


@pytest.mark.parametrize("kernel", [3, 5, 7])
def test_a_tie_in_pooling_counts_once(kernel):
    """On a plain ground all four cells are equal, and stay so as any weight moves."""
    dense = Architecture.fully_connected((1, 2), (), "linear", "squared")
    plan = Convolutions((2, 2), kernel, "max", "tanh")
    x = np.ones((ROWS, 24, 24)) * np.arange(ROWS)[:, None, None] / 9
    x[:, :2, :3] = -0.3
    check_gradient(dense.after_convolutions((1, 24, 24), plan), x.reshape(ROWS, -1), spread=0.2)


@pytest.mark.parametrize("kind", every_kind_of_layer())
def test_each_kind_of_layer_works_in_a_stack_as_it_does_alone(kind):
    architecture = Architecture(PICTURE, (Convolution(2), kind(), Dense(2)), "linear", "squared")
    random = np.random.default_rng(0)
    stack = Network(architecture, random.normal(size=(3, architecture.parameter_count)))
    x, y = random.normal(size=(ROWS, np.prod(PICTURE))), random.normal(size=(ROWS, 2))
    together, alone = Pass(stack, ROWS), Pass(Network(architecture, stack.parameters[1]), ROWS)
    for through in (together, alone):
        through.backward(x, y)
    np.testing.assert_allclose(together.gradient.parameters[1], alone.gradient.parameters)


@pytest.mark.parametrize("depth", range(5))
@pytest.mark.parametrize(("output", "loss"), PAIRS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradient_agrees_with_finite_differences(activation, output, loss, depth):
    check_gradient(
        Architecture.fully_connected(
            (2, *[4, 3, 5, 3][:depth], 3), (activation,) * depth, output, loss
        )
    )


@pytest.mark.parametrize("dropout", [False, True])
def test_gradient_is_right_with_an_activation_for_each_layer(dropout):
    activations = ("tanh", "tanh", "silu", "logistic")
    architecture = Architecture.fully_connected(
        (2, 4, 5, 4, 6, 2), activations, "linear", "squared"
    )
    check_gradient(architecture.with_dropout() if dropout else architecture)


@pytest.mark.parametrize(("l1", "l2"), [(0.1, 0), (0, 0.2), (0.1, 0.2)])
def test_penalties_act_on_weights_but_not_biases(l1, l2):
    random = np.random.default_rng(0)
    shape = Architecture.fully_connected((2, 3, 1), ("tanh",), "linear", "squared")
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
