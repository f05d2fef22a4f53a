import numpy as np
import pytest

from engine.data.dataset import from_arrays
from engine.training import run as run_module
from engine.training.curve import Curve
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.stack import Stack
from engine.training.trainer import Trainer

RECIPES = [
    {"mode": "stochastic"},
    {"mode": "batch", "optimizer": "momentum"},
    {"batch_size": 7, "optimizer": "adam", "dropout": 0.3, "l2": 0.01, "activation": "relu"},
    {"points": 3000, "batch_size": 2100, "dropout": 0.1},  # a batch too large for one chunk
]


def begin(name="circle", **options):
    return Run.begin(Setup(name, {"points": 60, "hidden": "4x3", **options}))


def trainer_for(run, moment=None):
    return Trainer(run.problem, moment or run.latest)


@pytest.mark.parametrize("options", RECIPES)
def test_a_checkpoint_from_mid_epoch_goes_on_bit_for_bit(options):
    run = begin(**options)
    straight, first = trainer_for(run), trainer_for(run)
    straight.train(12)
    first.train(updates=9)
    resumed = trainer_for(run, first.checkpoint())
    resumed.train(12)
    assert np.array_equal(resumed.checkpoint().state, straight.checkpoint().state)


@pytest.mark.parametrize("options", RECIPES)
def test_interruptions_change_nothing(options):
    run = begin(**options)
    straight, broken = trainer_for(run), trainer_for(run)
    straight.train(6)
    random = np.random.default_rng(0)
    while broken.train(6, interrupt=lambda: random.random() < 0.5) is None:
        broken = trainer_for(run, broken.checkpoint())
    assert np.array_equal(broken.checkpoint().state, straight.checkpoint().state)


@pytest.mark.parametrize("options", RECIPES)
def test_going_back_and_training_on_repeats_the_run(options):
    run = begin(epochs=20, **options).train()
    fork = run.up_to(run.nearest(7)).train()
    assert np.array_equal(fork.latest.state, run.latest.state)
    assert np.array_equal(fork.curve["train"], run.curve["train"])


@pytest.mark.parametrize("options", [*RECIPES, {"patience": 2, "lr": 1}, {"target_loss": 0.5}])
def test_a_stack_equals_its_single_runs(options):
    run = begin(epochs=20, **options)
    stack = Stack(run.problem, run.settings, (3, 4, 5))
    stack.train(20)
    for index, seed in enumerate((3, 4, 5)):
        single = begin(epochs=20, seed=seed, **options).train()
        assert stack.epochs[index] == single.latest.epoch
        np.testing.assert_allclose(
            stack.members.parameters[index], single.result.parameters, rtol=0, atol=1e-9
        )


def test_a_report_never_changes_afterwards():
    trainer = trainer_for(begin())
    trainer.train(3)
    report = trainer.report()
    before = report.latest.state.copy(), report.records.copy()
    trainer.train(9)
    assert np.array_equal(report.latest.state, before[0])
    assert np.array_equal(report.records, before[1], equal_nan=True)
    assert not report.latest.state.flags.writeable


def test_each_epoch_uses_every_row_once_in_a_new_order():
    trainer = trainer_for(begin(batch_size=10))
    first, second = trainer.batches.order(0).copy(), trainer.batches.order(1)
    assert sorted(first) == sorted(second) == list(range(45))
    assert first.tolist() != second.tolist()
    trainer.train(1)
    assert trainer.updates == 5  # the last short batch counts


def test_a_new_mode_waits_for_the_next_epoch_and_is_logged():
    trainer = trainer_for(begin(batch_size=10))
    trainer.train(updates=2)
    trainer.change(trainer.settings.but(mode="batch"))
    trainer.train(3)
    assert trainer.updates == 5 + 1 + 1
    (change,) = trainer.report().changes
    assert (change.updates, change.values) == (2, {"mode": "batch"})


def test_mode_keeps_the_start_and_seed_keeps_the_data():
    run = begin()
    assert np.array_equal(begin(mode="batch").latest.parameters, run.latest.parameters)
    other = begin(seed=1)
    assert np.array_equal(other.problem.rows["test"], run.problem.rows["test"])
    assert not np.array_equal(other.latest.parameters, run.latest.parameters)


def test_a_large_batch_in_chunks_has_the_whole_batchs_gradient():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(5000, 3)), random.normal(size=5000)
    options = {"hidden": "none", "mode": "batch", "scale": False, "test_share": 0, "epochs": 1}
    run = Run.begin(Setup(from_arrays(x, y), options))
    ones, start = np.column_stack([x, np.ones(5000)]), run.latest.parameters
    expected = start - 0.1 * ones.T @ (ones @ start - y) / 5000
    np.testing.assert_allclose(run.train().latest.parameters, expected)


def test_dropout_drops_its_share_and_keeps_the_mean():
    keep = trainer_for(begin(dropout=0.25, hidden="200")).batches.pieces(0, 0)[0].masks[0]
    assert (keep == 0).mean() == pytest.approx(0.25, abs=0.04)
    assert keep.mean() == pytest.approx(1, abs=0.05)


def test_target_loss_stops_once_and_training_can_go_on():
    run = Run.begin(Setup("xor", {"target_loss": 0.1})).train()
    assert run.stop == "target_loss"
    assert run.curve["train"][-1] <= 0.1 < run.curve["train"][-2]
    assert run.train().latest.epoch == 1000


def test_patience_watches_training_rows_only():
    run = begin(patience=5, noise=0.5, lr=0.3, hidden="32").train()
    rows = run.problem.rows
    assert run.stop == "patience"
    assert run.curve["validation"][1:].argmin() + 1 == run.latest.epoch - 5
    assert np.array_equal(rows["test"], begin(noise=0.5).problem.rows["test"])
    assert sorted(np.concatenate(list(rows.values()))) == list(range(60))


@pytest.mark.parametrize("updates", [1, float("inf")])
def test_divergence_stops_at_a_finite_state(updates):
    trainer = trainer_for(begin("plane", lr=50, activation="linear"))
    while trainer.train(100, updates) is None:
        assert np.isfinite(trainer.checkpoint().state).all()
    report = trainer.report()
    assert report.stop == "diverged"
    assert np.isfinite(report.latest.state).all()
    assert np.isfinite(report.records[:, 3]).all()


def test_the_timeline_keeps_to_its_cap_and_spans_the_run(monkeypatch):
    monkeypatch.setattr(run_module, "TIMELINE_CHECKPOINTS", 30)
    epochs = [kept.epoch for kept in Run.begin(Setup("xor", {"epochs": 3000})).train().timeline]
    assert len(epochs) <= 31
    assert (epochs[0], epochs[-1]) == (0, 3000)
    assert np.diff(epochs).max() < 300


def test_a_long_curve_thins_but_keeps_its_peaks():
    records = np.ones((50_000, 6))
    records[:, 0] = np.arange(50_000)
    records[:, 3] += np.random.default_rng(0).random(50_000)
    records[[1234, 20_001], [3, 4]] = 99
    curve = Curve(records[:1], limit=1000)
    for block in np.array_split(records[1:], 300):
        curve.extend(block)
        assert len(curve) <= 1000
    assert curve["epoch"][[0, -1]].tolist() == [0, 49_999]
    assert curve["epoch"][curve["train"].argmax()] == 1234
    assert curve["epoch"][curve["test"].argmax()] == 20_001
