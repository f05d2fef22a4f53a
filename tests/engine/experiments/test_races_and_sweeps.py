import numpy as np
import pytest
from scipy.stats import binomtest

import engine
from engine.analysis.landscape import survey
from engine.experiments import sweep
from engine.experiments.race import RACES, race, rivals
from engine.net.network import Network
from engine.training.metrics import evaluate
from engine.training.run import Run
from engine.training.setup import Setup


def outcome_of(setup, seeds):
    (outcome,) = sweep.carry_out(sweep.plan(setup, {}, seeds), lambda _: True)
    return outcome


def test_two_neurons_solve_xor_half_the_time_and_four_nearly_always():
    two, four = engine.sweep("xor", {"hidden": [2, 4]}, seeds=100)
    assert (two["hidden"], two["runs"], two["test_score"]) == ("2", 100, None)
    assert 35 <= two["solved"] <= 65
    assert four["solved"] >= 95


def test_the_interval_is_wilsons():
    outcome = outcome_of(Setup("xor", {"hidden": 2}), 30)
    expected = binomtest(int(outcome.solved.sum()), 30).proportion_ci(method="wilson")
    assert outcome.interval == pytest.approx(tuple(expected), abs=1e-4)


def test_a_member_that_diverges_harms_no_other():
    setup = Setup("plane", {"activation": "linear", "lr": 0.075, "epochs": 20, "points": 100})
    outcome = outcome_of(setup, 20)
    assert 0 < outcome.diverged.sum() < 20
    assert not (outcome.solved & outcome.diverged).any()
    for index in range(20):
        alone = Run.begin(outcome.member(index)).train()
        assert outcome.diverged[index] == (alone.stop == "diverged")
        if alone.stop != "diverged":
            np.testing.assert_allclose(
                outcome.parameters[index], alone.latest.parameters, atol=1e-9
            )


def test_a_stack_too_large_for_memory_is_split_with_the_same_result(monkeypatch):
    setup = Setup("circle", {"epochs": 30, "points": 80, "target_loss": 0.3})
    whole = outcome_of(setup, 7)
    monkeypatch.setattr(sweep, "STACK_BYTES", 600_000)
    assert 1 < sweep._stack_size(whole.trial) < 7
    parts = outcome_of(setup, 7)
    np.testing.assert_allclose(parts.parameters, whole.parameters, atol=1e-9)
    np.testing.assert_allclose(parts.losses, whole.losses, atol=1e-9)


@pytest.mark.parametrize(
    ("vary", "options", "message"),
    [
        ({"lr": [0.1] * 50, "l2": [0] * 50}, {}, "2,500 combinations"),
        ({"lr": [0.1]}, {"seeds": 20_000}, "20,000 runs"),
        ({"hidden": ["512x512"]}, {"epochs": 10**7}, "multiplications"),
        ({"lr": [1], "l1": [0], "l2": [0]}, {}, "one or two"),
        ({"lr": []}, {}, "one or more values"),
        ({"speed": [1]}, {}, "no option"),
        ({"mode": ["batch", "fast"]}, {}, "cannot be “fast”"),
        ({}, {"epochs": "never"}, "never end"),
    ],
)
def test_a_bad_sweep_is_refused_before_it_starts(vary, options, message):
    with pytest.raises(ValueError, match=message):
        engine.sweep("xor", vary, **options)


@pytest.mark.parametrize("option", RACES)
def test_rivals_share_their_start(option):
    runs = [Run.begin(setup) for setup in rivals(Setup("xor"), option, 4).values()]
    assert len({getattr(run.settings, option) for run in runs}) == len(runs) >= 3
    assert all(np.array_equal(run.latest.parameters, runs[0].latest.parameters) for run in runs)


def test_the_landscape_is_the_loss_in_the_plane_of_the_path():
    run = engine.train("wave", hidden="none", lr=0.001, optimizer="sgd", epochs=30).run
    land = survey([run])  # two parameters, so the plane is the whole space
    assert land.captured == pytest.approx(1)
    offsets = np.array([moment.parameters for moment in run.timeline]) - run.latest.parameters
    basis = np.linalg.lstsq(land.paths[0], offsets, rcond=None)[0]
    corner = run.latest.parameters + np.array([land.across[3], land.up[-1]]) @ basis
    assert land.losses[-1, 3] == pytest.approx(
        evaluate(run.problem, Network(run.architecture, corner)).train_loss
    )
    with pytest.raises(ValueError, match="Train first"):
        survey([Run.begin(Setup())])


def test_a_race_keeps_its_rivals_level_and_ends_as_single_runs_do():
    setups = rivals(Setup("circle", {"epochs": 70, "points": 40}), "optimizer", 30)
    runs, laps = {name: Run.begin(setup) for name, setup in setups.items()}, []

    def show(progress):
        for name, run in runs.items():
            run.absorb(progress[name])
        laps.append(
            ([run.latest.epoch for run in runs.values()], {run.stop for run in runs.values()})
        )

    race(runs, show)
    assert all(max(epochs) - min(epochs) <= 2 for epochs, _ in laps)
    assert (laps[0][1], laps[-1][1]) == ({None}, {"epochs"})
    for name, setup in setups.items():
        assert np.array_equal(runs[name].latest.state, Run.begin(setup).train().latest.state)
