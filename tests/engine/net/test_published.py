"""Published worked examples, formulas, and scikit-learn."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from engine import HeniNet
from tests.examples import MAZUR, MAZUR_X, MAZUR_Y, XOR_BY_HAND, XOR_X, XOR_Y


def close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def test_mazurs_example():
    net = HeniNet([2, 2, 2], epochs=1, **MAZUR)
    close(net.predict(MAZUR_X[0]), [0.751365070, 0.772928465])
    first = {**MAZUR, "weights": MAZUR["weights"][:1], "biases": MAZUR["biases"][:1]}
    close(HeniNet([2, 2], **first).predict(MAZUR_X[0]), [0.593269992, 0.596884378])
    net.fit(MAZUR_X, MAZUR_Y)
    close(net.run.curve["train"], [0.298371109, 0.291027774])
    close(net.weights[0], [[0.149780716, 0.249751144], [0.199561432, 0.299502287]])
    close(net.weights[1], [[0.358916480, 0.511301270], [0.408666186, 0.561370121]])
    close(net.biases, MAZUR["biases"], 0)


def test_mazurs_example_with_biases_trained():
    net = HeniNet([2, 2, 2], epochs=1, **{**MAZUR, "train_biases": True}).fit(MAZUR_X, MAZUR_Y)
    close(net.loss_hist, [0.280471447])


def test_goodfellows_xor_by_hand():
    net = HeniNet([2, 2, 1], activation="relu", output="linear", **XOR_BY_HAND)
    assert net.predict(XOR_X)[:, 0].tolist() == [0, 1, 1, 0]
    flat = HeniNet([2, 1], task="regression", scale=False).fit(XOR_X, XOR_Y)
    close(flat.predict(XOR_X), 0.5, 1e-6)


@pytest.mark.parametrize(
    ("weight", "bias", "before", "after"),
    [(0.6, 0.9, 0.817574, 0.093956), (2, 2, 0.982014, 0.202848)],
)
def test_nielsens_saturated_neuron(weight, bias, before, after):
    start = {"weights": [[[weight]]], "biases": [[bias]]}
    net = HeniNet([1, 1], 0.15, 300, task="regression", output="logistic", **start)
    close(net.predict([1]), before, 1e-6)
    close(net.fit([[1]], [0]).predict([1]), after, 1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_training_follows_scikit_learn(optimizer, classes):
    random = np.random.default_rng(1)
    x = random.normal(size=(30, 3))
    y = np.arange(30) % classes if classes else random.normal(size=30)
    theirs = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=(5,),
        activation="tanh",
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0.9 if optimizer == "momentum" else 0,
        nesterovs_momentum=False,
        alpha=0,
        batch_size=30,
        learning_rate_init=1e-300,
        epsilon=1e-12,
        max_iter=1,
        random_state=0,
    )
    theirs.fit(x, y)  # the same start as below, not yet moved
    layers = [3, 5, 3 if classes == 3 else 1]
    start = {"weights": theirs.coefs_, "biases": theirs.intercepts_}
    ours = HeniNet(layers, 0.02, 25, mode="batch", optimizer=optimizer, **start).fit(x, y)
    theirs.set_params(learning_rate_init=0.02, max_iter=25, n_iter_no_change=25).fit(x, y)
    for own, other in zip(ours.weights, theirs.coefs_, strict=True):
        close(own, other, 1e-5 if optimizer == "adam" else 1e-12)  # the two place ε differently


@pytest.mark.parametrize("optimizer", ["rmsprop", "adam"])
def test_adaptive_optimizers_follow_their_papers(optimizer):
    w, m, s = 3.0, 0.0, 0.0
    for t in range(1, 31):
        g = 2 * (2 * w - 1)  # of ½ (2w − 1)²
        if optimizer == "rmsprop":
            s = 0.9 * s + 0.1 * g**2
            w -= 0.05 * g / (s**0.5 + 1e-8)
        else:
            m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
            w -= 0.05 * (m / (1 - 0.9**t)) / ((s / (1 - 0.999**t)) ** 0.5 + 1e-8)
    options = {"optimizer": optimizer, "task": "regression", "train_biases": False}
    net = HeniNet([1, 1], 0.05, 30, weights=[[[3.0]]], **options).fit([[2]], [1])
    close(net.weights[0], w, 1e-12)
