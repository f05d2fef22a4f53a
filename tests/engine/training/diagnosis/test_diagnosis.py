"""What the diagnosis says, when it keeps quiet, and whether its fixes help."""

import numpy as np
import pytest

from engine.data.dataset import from_arrays, from_numbers
from engine.net.network import Network
from engine.training.diagnosis import diagnose
from engine.training.diagnosis.finding import KINDS
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import Trainer
from tests.examples import MAZUR, MAZUR_X, MAZUR_Y
from tests.recipes import RECIPES, fixed, moments
from tests.tables import table

LONGEST_MESSAGE = 135


def trained(source="xor", **changes):
    return Run.begin(Setup(source, changes)).train()


def kinds(run):
    return [finding.kind for finding in diagnose(run)]


def go_on(run, epochs=np.inf, updates=np.inf, **changes):
    trainer = Trainer(run.problem, run.latest)
    trainer.change(run.settings.but(**changes))
    trainer.train(epochs, updates)
    run.absorb(trainer.report())
    return run


def test_every_kind_has_recipes_on_several_data_sets():
    for kind in KINDS:
        assert len({str(recipe) for recipe in RECIPES if recipe.kind == kind}) > 1


@pytest.mark.parametrize("recipe", RECIPES, ids=str)
def test_a_recipes_fault_is_named_and_its_fix_helps(recipe):
    assert sum(all(recipe.outcome(seed)) for seed in range(4)) >= 3


@pytest.mark.parametrize("name", ["xor", "and", "parity3", "circle", "spiral", "plane", "penguins"])
def test_a_preset_hears_nothing_from_start_to_end(name):
    for seed in range(2):
        assert not any(map(diagnose, moments(trained(name, seed=seed))))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("gaussians", {"noise": 0.8}),
        ("gaussians", {"noise": 0.8, "hidden": "none"}),
        ("circle", {"noise": 0.4}),
        ("plane", {"noise": 0.5}),
        ("plane", {"hidden": "none"}),
        ("and", {"hidden": "none"}),
        ("penguins", {"hidden": "none", "lr": 0.01}),
    ],
)
def test_a_run_as_good_as_its_data_allows_is_healthy(name, changes):
    assert kinds(trained(name, epochs=200, **changes)) == []


def test_a_rate_that_wrecks_the_network_at_once_is_blamed_although_the_curve_is_flat():
    runs = [trained("iris", lr=10, loss="squared", seed=seed) for seed in range(5)]
    assert {kind for run in runs for kind in kinds(run)} == {"rate_too_high"}


def test_the_first_updates_are_not_judged():
    run = Run.begin(Setup("xor", {"init": "zeros", "mode": "stochastic"}))
    assert not any(diagnose(go_on(run, updates=1)) for _ in range(10))
    assert kinds(go_on(run, updates=40)) == ["symmetric_start"]


def test_mazurs_example_is_not_nagged():
    data = from_numbers("Mazur", "typed", np.array(MAZUR_X), np.array(MAZUR_Y))
    options = {name: value for name, value in MAZUR.items() if name not in ("weights", "biases")}
    assert not any(map(diagnose, moments(trained(data, hidden=2, **options))))


def test_rows_that_contradict_each_other_are_not_a_fault_of_the_network():
    data = from_numbers("", "typed", np.array([[0], [0], [1], [1]]), np.array([0, 1, 1, 1]))
    assert kinds(trained(data)) == []


def test_a_run_that_met_its_target_loss_is_not_told_to_do_better():
    run = trained("circle", lr=0.003, target_loss=0.6)
    assert run.stop == "target_loss" and kinds(run) == []


def test_a_divergence_from_large_inputs_names_them_first():
    x = np.linspace(1000, 5000, 50)[:, None]
    run = trained(from_arrays(x, x[:, 0] / 7), hidden="none", scale=False, epochs=50)
    assert kinds(run) == ["unscaled_inputs", "diverged"]
    assert "x₁ runs from 1," in diagnose(run)[0].message
    assert kinds(fixed(run, diagnose(run)[0]).train()) == []


def test_only_the_rate_in_force_is_judged():
    run = go_on(Run.begin(Setup("xor", {"lr": 0.0001})), epochs=300)
    assert kinds(run) == ["rate_too_low"]
    assert kinds(go_on(run, epochs=330, lr=0.25)) == []
    assert kinds(go_on(run, epochs=335, lr=100)) == []
    early = run.up_to(run.nearest(300))
    assert kinds(early) == ["rate_too_low"]
    (finding,) = diagnose(go_on(early, epochs=400, lr=100))
    assert finding.kind == "rate_too_high" and "100" in finding.message


def test_a_run_without_an_end_is_judged_too():
    run = go_on(Run.begin(Setup("xor", {"hidden": 1, "epochs": None})), epochs=3000)
    assert kinds(run) == ["stuck"]


def test_equal_weights_set_by_hand_are_drawn_anew():
    shape = Run.begin(Setup()).architecture
    run = Run.begin(Setup(start=Network(shape, np.full(shape.parameter_count, 0.5)))).train()
    (finding,) = diagnose(run)
    assert finding.kind == "symmetric_start"
    assert fixed(run, finding).setup.start is None


def test_a_fix_changes_only_the_layers_at_fault():
    run = trained(hidden="4x4x4x4x4x4", activation="sine" + "/logistic" * 5)
    (finding,) = diagnose(run)
    assert fixed(run, finding).settings.activations == ("sine", *["tanh"] * 5)


def test_a_thinned_curve_tells_the_same():
    run = Run.begin(Setup("xor", {"lr": 0.001}), curve_points=100).train()
    assert len(run.curve) <= 100 and kinds(run) == ["rate_too_low"]


def test_any_run_gets_short_repeatable_findings_with_fixes_that_change_something():
    random = np.random.default_rng(0)
    x = random.normal(size=(30, 3))
    sources = [
        *("xor", "blobs", "wave"),
        from_arrays(x[:1], x[:1, :2]),
        from_arrays(x * 1e6, x[:, :2] ** 2),
        from_arrays(x * 0, x > 0),
        from_arrays(x, x > 0),
    ]
    layers = [("none", "tanh"), (1, "relu"), (5, "sine"), ("3x2", "relu/logistic"), (3, "linear")]
    choices = {
        "lr": [1e-300, 1e-4, 0.1, 5, 1e12],
        "optimizer": ["sgd", "adam"],
        "init_scale": [0, 0.01, 1, 1, 1000],
        "l2": [0, 0, 100],
        "dropout": [0, 0, 0.9],
        "precision": ["float32", "float64"],
        "scale": [False, True],
        "epochs": [1, 30, 210],
    }

    def pick(values):
        return values[random.integers(len(values))]

    said = set()
    for _ in range(200):
        changes = {name: pick(values) for name, values in choices.items()}
        changes["hidden"], changes["activation"] = pick(layers)
        run = trained(pick(sources), points=30, test_share=0, **changes)
        findings = diagnose(run)
        assert findings == diagnose(run)
        for finding in findings:
            said.add(finding.kind)
            assert len(finding.message) <= LONGEST_MESSAGE and "nan" not in finding.message
            assert not finding.fix or fixed(run, finding).settings != run.settings
    assert len(said) >= 7


def test_harm_done_by_an_earlier_rate_is_not_blamed_on_the_present_one():
    kinds = []
    for seed in range(10):
        run = Run.begin(Setup("circle", {"lr": 10, "epochs": 50, "seed": seed})).train()
        kinds += [
            finding.kind for finding in diagnose(run.train(settings=run.settings.but(lr=0.1)))
        ]
    assert set(kinds) == {"saturated"}


@pytest.mark.parametrize("seed", range(8))
def test_noise_is_blamed_on_neither_the_penalty_nor_a_missing_bend(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 1, 12).round(2)
    line = table(x=x, y=(1 + x + random.normal(0, 0.2, 12)).round(2))
    plain = {"optimizer": "sgd", "lr": 0.3, "mode": "batch", "scale": False, "l2": 0, "epochs": 300}
    assert kinds(trained(line, hidden="none", test_share=0, **plain)) == []
    coin = table(x=random.uniform(0, 9, 20).round(1), y=random.permutation([0, 1] * 10))
    assert not any("penalty" in own.message for own in diagnose(trained(coin)))


def test_a_table_with_many_bends_gets_a_fix_that_was_tried():
    x = np.linspace(0, 25, 400).round(3)
    run = trained(table(x=x, y=np.sin(x).round(3)))
    (finding,) = diagnose(run)
    assert "penalty" not in finding.message
    assert fixed(run, finding).train().curve["validation"][-1] < 0.7 * run.curve["validation"][-1]
