import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import engine
from engine import Diverged, HeniNet
from tests.examples import XOR_X, XOR_Y


def xor_net(y=XOR_Y, **options):
    return HeniNet([2, 4, 1], **options).fit(XOR_X, y)


def test_fit_and_predict_have_the_documented_shapes():
    net = HeniNet([2, 4, 1], 0.3, 500).fit(XOR_X, XOR_Y)
    assert net.predict(XOR_X).shape == (4, 1)
    assert net.predict([0, 1]).shape == (1,)
    assert net.predict([0, 1], rnd=True) == 1
    assert len(net.loss_hist) == 500
    assert [w.shape for w in net.weights] == [(2, 4), (4, 1)]
    assert [b.shape for b in net.biases] == [(4,), (1,)]


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1, 1), (1, 2), ("no", "yes"), (False, True), (0.5, 2.0)]
)
@pytest.mark.parametrize("form", [list, np.array, lambda y: np.array(y)[:, None]])
def test_every_form_of_labels_gives_the_same_result(labels, form):
    y = form([labels[value] for value in XOR_Y])
    net = xor_net(y, epochs=400)
    assert net.loss_hist == xor_net(epochs=400).loss_hist
    answers = net.predict(XOR_X, rnd=True)
    assert np.array_equal(answers, y)
    assert answers.dtype == np.asarray(y).dtype


def test_fit_starts_afresh_and_leaves_the_global_generator_alone():
    before = np.random.get_state()[1].copy()
    net = xor_net(epochs=30, batch_size=2, dropout=0.2)
    first = net.loss_hist
    assert net.fit(XOR_X, XOR_Y).loss_hist == first
    assert np.array_equal(np.random.get_state()[1], before)


def test_weights_have_the_scaling_folded_in():
    random = np.random.default_rng(0)
    x = random.normal([1000, -5, 7], [50, 0.01, 0], (80, 3))
    y = 3 * x[:, 0] + 4000 * x[:, 1]
    net = HeniNet([3, 5, 1], epochs=100).fit(x, y)
    (w1, w2), (b1, b2) = net.weights, net.biases
    np.testing.assert_allclose(np.tanh(x @ w1 + b1) @ w2 + b2, net.predict(x))
    assert net.scores.train_score == pytest.approx(r2_score(y, net.predict(x)))
    assert net.scores.train_score > 0.95
    again = HeniNet([3, 5, 1], 1e-12, 1, weights=[w1, w2], biases=[b1, b2], scale=True).fit(x, y)
    np.testing.assert_allclose(again.predict(x), net.predict(x))


def test_classes_may_be_text_or_one_hot():
    blobs = engine.dataset("blobs", points=90)
    number = blobs.y[:, 0].astype(int)
    for y in (np.array(["a", "b", "c"])[number], np.eye(3, dtype=int)[number]):
        net = HeniNet([2, 3], epochs=50).fit(blobs.x, y)
        np.testing.assert_allclose(net.predict(blobs.x).sum(axis=1), 1)
        assert (net.predict(blobs.x, rnd=True) == y).mean() > 0.95


def test_a_data_frames_columns_are_matched_by_name():
    frame = pd.DataFrame(XOR_X, columns=["a", "b"])
    net = HeniNet([2, 1]).fit(frame, frame["a"])
    assert net.predict(frame[["b", "a"]], rnd=True).tolist() == [0, 0, 1, 1]


def test_slips_do_not_pass_silently():
    net = engine.train("penguins", epochs=1)
    with pytest.raises(AttributeError):
        net.lr = 5
    with pytest.raises(ValueError, match="read-only"):
        net.weights[0][0, 0] = 9
    with pytest.warns(UserWarning, match="sex has a category not seen in training in 1 row"):
        net.predict(["Dream", 40, 18, 190, 3700, "F", 2008])


def test_a_half_adder_has_two_yes_or_no_outputs():
    y = [[0, 0], [1, 0], [1, 0], [0, 1]]
    assert HeniNet([2, 6, 2]).fit(XOR_X, y).predict(XOR_X, rnd=True).tolist() == y


def test_two_classes_can_have_an_output_each():
    net = HeniNet([2, 4, 2]).fit(XOR_X, XOR_Y)
    assert net.run.architecture.output == "softmax"
    assert net.predict(XOR_X, rnd=True).tolist() == XOR_Y


def test_features_solve_xor_without_a_hidden_layer():
    net = HeniNet([3, 1], features="x1,x2,x1x2").fit(XOR_X, XOR_Y)
    assert net.predict(XOR_X, rnd=True).tolist() == XOR_Y


def test_a_fit_that_diverges_says_so_and_keeps_finite_weights():
    net = HeniNet([1, 4, 1], lr=100, activation="linear")
    with pytest.raises(Diverged, match="lower learning rate"):
        net.fit([[0], [1], [2.5]], [0.1, 5, 9])
    assert all(np.isfinite(w).all() for w in net.weights)
    assert np.isfinite(net.loss_hist).all()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: HeniNet([2]), "two or more"),
        (lambda: HeniNet([2, 0, 1]), "size of at least 1"),
        (lambda: HeniNet([2, 1], lr=0), "lr cannot be 0"),
        (lambda: HeniNet([2, 1], lr=float("nan")), "lr cannot be nan"),
        (lambda: HeniNet([2, 1], activaton="relu"), "Did you mean activation"),
        (lambda: HeniNet([2, 1], mode="fast"), "stochastic, minibatch, batch"),
        (lambda: HeniNet([2, 3, 1], activation="relu/tanh"), "2 functions for 1 hidden"),
        (lambda: HeniNet([2, 1], noise=0.1), "engine.train"),
        (lambda: HeniNet([2, 1], weights=[[1, 2]]), r"weights\[0\] must have the shape \(2, 1\)"),
        (lambda: HeniNet([2, 1]).predict([0, 1]), "not been trained"),
        (lambda: HeniNet([3, 1]).fit(XOR_X, XOR_Y), "takes 3 inputs, but X gives 2"),
        (lambda: HeniNet([2, 1]).fit(XOR_X, list("abca")), "y needs 3"),
        (lambda: HeniNet([2, 1]).fit(XOR_X * 3, [0, 1, 2] * 4), "y needs 3.*set task="),
        (lambda: HeniNet([2, 1]).fit([0, 1], [0, 1]), "rows, inputs"),
        (lambda: HeniNet([2, 1]).fit([[0, 1], [1]], [0, 1]), "not all of one length"),
        (lambda: HeniNet([2, 1]).fit([[0, "a"], [1, 1]], [0, 1]), "only numbers"),
        (lambda: HeniNet([2, 1]).fit([[0, np.inf], [1, 1]], [0, 1]), r"infinity at index \[0, 1\]"),
        (lambda: HeniNet([2, 1]).fit([[0, 1e200], [1, 1]], [0, 1]), "too large"),
        (lambda: xor_net([0, 1]), "X has 4 rows"),
        (lambda: xor_net([0, 1, np.nan, 0]), "y holds NaN"),
        (lambda: xor_net(["a", None, "b", "a"]), "y holds NaN or None"),
        (lambda: xor_net([1, 1, 1, 1]), "only one class"),
        (lambda: xor_net(output="linear", loss="cross_entropy"), "needs probabilities"),
        (lambda: xor_net([0, 1.5, 7, 2], output="tanh"), "between -1 and 1"),
        (lambda: xor_net(test_share=0.1), "too few"),
        (lambda: xor_net(epochs=1).predict([0, 1, 2]), "needs 2 inputs"),
        (lambda: xor_net(epochs=1).predict([0, np.nan]), "NaN"),
        (lambda: HeniNet([2, 9000, 9000, 1]).fit(XOR_X, XOR_Y), "limit"),
        (lambda: engine.train("circle", features=[]), "No input feature"),
        (lambda: engine.train("wave", features="x2"), "second input"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_importing_the_engine_loads_nothing_heavy():
    code = "import sys, engine; print({'PySide6', 'matplotlib', 'pandas'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
