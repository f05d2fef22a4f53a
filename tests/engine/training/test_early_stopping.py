"""After early stopping the best epoch answers, and training goes on from the last."""

import numpy as np
import pytest

from engine import HeniNet
from engine.experiments.sweep import carry_out, plan
from engine.training import run as runs
from engine.training import trainer
from engine.training.run import Run
from engine.training.setup import Setup

NOISY = {"hidden": 24, "optimizer": "adam", "noise": 0.4, "points": 120, "patience": 15}
SETUP = Setup("circle", NOISY)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_epoch_is_scored_saved_and_exported(seed, tmp_path):
    net = HeniNet.from_run(Run.begin(SETUP.but(seed=seed)).train())
    best = int(net.run.curve["validation"].argmin())
    assert (net.run.stop, net.run.latest.epoch) == ("patience", best + 15)
    assert net.scores.validation_loss == pytest.approx(net.run.curve["validation"][best])
    x, script = net.run.problem.data.x, {}
    expected = HeniNet.from_run(Run.begin(SETUP.but(seed=seed, epochs=best)).train()).predict(x)
    net.save(tmp_path / "run.heni")
    net.export(tmp_path / "run.py")
    exec((tmp_path / "run.py").read_text("utf-8"), script)
    for predict in (net.predict, HeniNet.load(tmp_path / "run.heni").predict, script["predict"]):
        np.testing.assert_allclose(predict(x), expected, atol=1e-12)


def test_training_goes_on_from_the_last_epoch():
    run = Run.begin(SETUP.but(epochs=150)).train()
    assert run.result is not run.latest
    while run.stop == "patience":
        run.train()
    unstopped = Run.begin(SETUP.but(epochs=150, patience=1000)).train()
    assert np.array_equal(run.network().parameters, unstopped.network().parameters)


def test_the_best_epoch_outlives_the_thinning_of_the_timeline(monkeypatch):
    monkeypatch.setattr(runs, "TIMELINE_CHECKPOINTS", 3)
    monkeypatch.setattr(trainer, "KEPT_BITS", 1)
    run = Run.begin(SETUP).train()
    assert run.result.epoch == run.curve["validation"].argmin()


def test_each_seed_of_a_sweep_is_scored_at_its_best_epoch():
    (outcome,) = carry_out(plan(SETUP, {}, 4), lambda _: True)
    for seed in range(4):
        alone = Run.begin(SETUP.but(seed=seed)).train()
        np.testing.assert_allclose(outcome.parameters[seed], alone.network().parameters, atol=1e-8)
