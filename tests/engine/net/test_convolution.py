"""Convolutions beside scipy's, and in every way of training."""

import numpy as np
import pytest
from scipy.signal import correlate

import engine
from engine import HeniNet
from engine.net.activations import ACTIVATIONS
from engine.training.moves import Moves
from engine.training.run import Run
from engine.training.stack import Stack
from engine.training.trainer import Trainer
from tests.shapes import bars

QUICK = {"conv": [4], "activation": "relu", "optimizer": "adam", "precision": "float64"}


def by_scipy(net, picture, kernel, pool, activation):
    maps = np.moveaxis(np.atleast_3d(picture), 2, 0)
    for weights, biases in zip(net.weights[:-1], net.biases, strict=False):
        kernels = weights.reshape(kernel, kernel, len(maps), -1).transpose(3, 2, 0, 1)
        maps = np.array([correlate(maps, own, "valid")[0] for own in kernels])
        maps = ACTIVATIONS[activation](maps + biases[:, None, None])
        if pool != "none":
            ends = np.array(maps.shape[1:]) // 2 * 2
            fours = [maps[:, i : ends[0] : 2, j : ends[1] : 2] for i in (0, 1) for j in (0, 1)]
            maps = np.max(fours, axis=0) if pool == "max" else np.mean(fours, axis=0)
    return 1 / (1 + np.exp(-maps.ravel() @ net.weights[-1] - net.biases[-1]))


@pytest.mark.parametrize("activation", ["relu", "sine"])
@pytest.mark.parametrize("pool", ["max", "average", "none"])
@pytest.mark.parametrize(("shape", "kernel"), [((13, 16), 3), ((19, 17, 3), 5), ((23, 22), 7)])
def test_outputs_agree_with_scipy(shape, kernel, pool, activation):
    x, y = bars(12, shape)
    options = {"conv": [3, 2], "kernel": kernel, "pool": pool, "activation": activation}
    net = HeniNet([shape, 1], 0.05, 2, precision="float64", **options).fit(9 + 40 * x, y)
    expected = [by_scipy(net, own, kernel, pool, activation) for own in 9 + 40 * x]
    np.testing.assert_allclose(net.predict(9 + 40 * x), expected, rtol=1e-8)


@pytest.mark.parametrize(
    "options",
    [
        *({"mode": mode} for mode in ("stochastic", "minibatch", "batch")),
        *({"optimizer": name, "lr": 0.03} for name in ("sgd", "momentum", "rmsprop")),
        {"l1": 0.001, "l2": 0.01, "schedule": "cosine", "dropout": 0.2},
        {"shift": 1, "flip": True, "pool": "average", "precision": "float32"},
    ],
    ids=str,
)
def test_it_learns_bars_in_new_places(options):
    net = HeniNet([(10, 9), 8, 1], epochs=40, **QUICK | options).fit(*bars())
    x, y = bars(seed=1)
    assert np.mean(net.predict(x, rnd=True) == y) > 0.9
    assert net.predict(x[0]).shape == (1,)


@pytest.mark.parametrize("options", [{}, {"mode": "batch"}, {"batch_size": 7, "dropout": 0.3}])
def test_moved_pictures_resume_exactly_and_match_a_stack(options, tmp_path):
    def fit(epochs, **more):
        return HeniNet(
            [(10, 9), 5, 1], None, epochs, shift=2, flip=True, **QUICK | options | more
        ).fit(*bars())

    whole = fit(4)
    trainer = Trainer(whole.run.problem, whole.run.checkpoints[0])
    trainer.train(updates=3)
    paused = Run(whole.run.setup, whole.run.problem, whole.run.checkpoints[0])
    paused.absorb(trainer.report())
    HeniNet.from_run(paused).save(tmp_path / "a.heni")
    resumed = HeniNet.load(tmp_path / "a.heni").train_on()
    assert np.array_equal(resumed.run.latest.state, whole.run.latest.state)
    stack = Stack(whole.run.problem, whole.run.settings, (3, 0))
    stack.train(4)
    np.testing.assert_allclose(stack.members.parameters[1], whole.run.latest.parameters, atol=1e-9)
    still = HeniNet([(10, 9), 5, 1], None, 4, **QUICK | options).fit(*bars())
    assert not np.allclose(still.run.latest.parameters, whole.run.latest.parameters)


def test_moves_shift_and_mirror_as_numpy_does():
    pictures = np.random.default_rng(0).random((3, 6, 5, 3))
    moved = pictures.reshape(3, -1).copy()
    Moves((6, 5, 3), 2, True).apply(
        moved, np.array([[0.5, 0.5, 0.9], [0, 0.7, 0.9], [0.5, 0.5, 0]])
    )
    wide = np.pad(pictures[1], [(2, 2), (2, 2), (0, 0)], "edge")
    expected = [pictures[0], wide[:6, 3:8], pictures[2, :, ::-1]]
    assert np.array_equal(moved.reshape(pictures.shape), expected)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("mnist", {"conv": "8x8x8"}, "4 × 4, too small for the kernel of convolution 3"),
        (
            "digits",
            {"conv": "4x4", "pool": "max"},
            "1 × 1, too small for the pooling after convolution 2",
        ),
        ("iris", {"conv": 4}, "conv needs pictures"),
        ("iris", {"shift": 1}, "shift needs pictures"),
        ("digits", {"shift": 8}, "leaves nothing"),
        ("digits", {"kernel": 4}, "3, 5 or 7"),
        ("digits", {"conv": 0}, "at least one filter"),
    ],
)
def test_what_cannot_be_built_is_named(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        engine.train(data, **options)


def test_pictures_of_another_shape_are_refused():
    with pytest.raises(
        ValueError, match=r"pictures of \(10, 9\), but X has the shape \(60, 9, 10\)"
    ):
        HeniNet([(10, 9), 1], conv=2).fit(*bars(shape=(9, 10)))


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"init": "zeros"}, "symmetric_start"),
        ({"lr": 1e-6}, "rate_too_low"),
        ({"epochs": 1}, "too_few_epochs"),
    ],
)
def test_the_diagnosis_reads_convolutions(options, kind):
    (finding,) = engine.train("digits", **options).findings
    assert finding.kind == kind
    assert engine.train("digits", **options | finding.fix).scores.validation_score > 0.9
