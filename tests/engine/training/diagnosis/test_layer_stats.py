"""The numbers behind the Layers panel."""

import numpy as np
import pytest

from engine.data.dataset import from_arrays
from engine.net.activations import ACTIVATIONS
from engine.net.network import Network
from engine.training.diagnosis.layer_stats import (
    MOST_WEIGHTS,
    gradient_history,
    hidden_view,
    layer_stats,
)
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import Trainer


def begun(source="xor", **changes):
    return Run.begin(Setup(source, changes))


def edited(run):
    return Network(run.architecture, run.latest.parameters.copy())


def test_the_gradient_is_the_one_that_a_batch_update_follows():
    run = begun(hidden="4x3", lr=1, epochs=1)
    before = run.network()
    stats = layer_stats(run.problem, before)
    for layer, old, new in zip(stats, before.weights, run.train().network().weights, strict=True):
        assert layer.gradient == pytest.approx(np.sqrt(np.mean((old - new) ** 2)))
        assert np.array_equal(layer.weights, old.ravel())
    assert [layer.activations.shape for layer in stats] == [(4, 4), (4, 3), (4, 1)]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_neuron_pushed_far_below_zero_is_marked_as_its_activation_warrants(activation):
    run = begun("circle", activation=activation, init_scale=0.3)
    network = edited(run)
    network.biases[0][2] = network.biases[1][0] = -50
    hidden, output = layer_stats(run.problem, network)
    assert np.flatnonzero(hidden.dead).tolist() == [2] * (activation in ("relu", "silu"))
    assert np.flatnonzero(hidden.saturated).tolist() == [2] * (activation in ("tanh", "logistic"))
    assert not output.dead.any() and not output.saturated.any()


def test_rows_and_weights_are_sampled():
    run = begun("circle", hidden="200x200")
    middle = layer_stats(run.problem, run.network(), most_rows=50)[1]
    assert middle.activations.shape == (50, 200)
    assert middle.weights.shape == (MOST_WEIGHTS,)


@pytest.mark.parametrize("size", [0, 1e14])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_extreme_weights_give_finite_numbers(size, precision):
    run = begun("plane", hidden="5x5x5x5", activation="linear", precision=precision)
    network = edited(run)
    network.parameters *= size
    for layer in layer_stats(run.problem, network):
        assert np.isfinite(layer.gradient) and np.isfinite(layer.activations).all()
    assert np.isfinite(hidden_view(run.problem, network, 3).points).all()


def test_the_history_spans_the_run_and_shows_a_gradient_vanish():
    run = begun(hidden="3x3x3x3x3x3", activation="logistic").train()
    epochs, sizes = gradient_history(run, most=20)
    assert epochs[0] == 0 and epochs[-1] == 1000 and (np.diff(epochs) > 40).all()
    assert sizes.shape == (20, 7)
    assert sizes[0, 0] < sizes[0, -1] / 100
    assert sizes[-1].tolist() == [s.gradient for s in layer_stats(run.problem, run.network())]


def test_the_history_begins_before_training_and_counts_part_of_an_epoch():
    run = begun(mode="stochastic")
    assert gradient_history(run)[0].tolist() == [0]
    trainer = Trainer(run.problem, run.latest)
    trainer.train(updates=1)
    run.absorb(trainer.report())
    assert gradient_history(run)[0].tolist() == [0, 0.25]


@pytest.mark.parametrize("neurons", [1, 2])
def test_a_narrow_layer_is_shown_as_it_is(neurons):
    run = begun("circle", hidden=neurons)
    view = hidden_view(run.problem, run.network(), 0, most_rows=40)
    network = run.network()
    expected = np.tanh(run.problem.data.x[view.rows] @ network.weights[0] + network.biases[0])
    assert view.points.shape == (40, 2)
    assert np.allclose(view.points[:, :neurons], expected)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("hidden", [4, 12])
def test_xors_points_glide_apart(hidden, seed):
    run = begun(hidden=hidden, seed=seed).train()
    frames = np.array([hidden_view(run.problem, run.network(m), 0).points for m in run.timeline])
    assert np.abs(np.diff(frames, axis=0)).max() < 0.15 * np.ptp(frames)
    gaps = frames[:, [1, 2], 0].min(axis=1) - frames[:, [0, 3], 0].max(axis=1)
    assert gaps[-1] > max(0.5, 3 * gaps[0])


def test_three_classes_each_get_a_place():
    run = begun("blobs", epochs=30).train()
    view = hidden_view(run.problem, run.network(), 0)
    labels = run.problem.data.y[view.rows, 0]
    centres = np.array([view.points[labels == label].mean(axis=0) for label in range(3)])
    nearest = np.linalg.norm(view.points[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == labels).mean() > 0.95


def test_one_row_with_two_targets_has_a_view():
    run = begun(from_arrays([[1, 2]], [[0.2, 0.7]]), task="regression", test_share=0)
    assert hidden_view(run.problem, run.network(), 0).points.tolist() == [[0, 0]]


def test_a_layer_that_is_not_there_is_refused():
    run = begun(hidden="none")
    with pytest.raises(ValueError, match="no hidden layer 1"):
        hidden_view(run.problem, run.network(), 0)
