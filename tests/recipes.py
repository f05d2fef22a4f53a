"""Settings that provoke each kind of finding, and how a finding's fix is judged."""

from dataclasses import dataclass, replace

import numpy as np

from engine.data.dataset import from_arrays
from engine.data.synthetic import generate
from engine.training.diagnosis import diagnose
from engine.training.diagnosis.standing import Standing
from engine.training.run import Run
from engine.training.setup import Setup
from tests.tables import table

HELPS = 0.8  # a fix must end with a loss a fifth lower
OF_SCORES = (
    "missed_rare_class",
    "memorising",
    "no_better_than_constant",
    "below_linear",
    "skewed_target",
)


def stretched(name, factor, shift):
    """A generated data set in other units."""
    data = generate(name, 200, 0.0, 0)
    return replace(from_arrays(data.x * factor + shift, data.y), name=f"{name} × {factor}")


@dataclass(frozen=True)
class Recipe:
    kind: str
    setup: Setup

    def __str__(self):
        source = self.setup.source
        return f"{self.kind}-{source if isinstance(source, str) else source.name}"

    def outcome(self, seed):
        """Whether its kind is the first named, and whether the fix then helps."""
        run = Run.begin(self.setup.but(seed=seed)).train()
        findings = diagnose(run)
        if not findings or findings[0].kind != self.kind:
            return False, False
        part = "test" if self.kind == "overfitting" else "train"
        after = fixed(run, findings[0]).train()
        if self.kind in OF_SCORES:
            before, now = (Standing(own.problem, own.network(), "test") for own in (run, after))
            if self.kind == "skewed_target":
                return True, now.mean_error < before.mean_error
            return True, now.score > before.score
        lower = after.curve[part][-1] <= HELPS * run.curve[part][-1]
        return True, bool(lower and after.stop != "diverged")


def fixed(run, finding):
    """The run that the finding's button starts."""
    return Run.begin(run.setup.adopting(run.settings).but(**finding.fix))


def moments(run):
    """The run as it stood at each tenth of its way, and more often near its start."""
    shares = [0.002, 0.005, 0.01, 0.02, 0.05, *(tenth / 10 for tenth in range(1, 11))]
    return [run.up_to(run.nearest(share * run.latest.epoch)) for share in shares]


def _recipe(kind, source, **changes):
    return Recipe(kind, Setup(source, changes))


def made_up(name, rows, columns, answer):
    """A table whose target is `answer` of its columns and of noise."""
    *x, noise = np.random.default_rng(0).normal(size=(columns + 1, rows)).round(3)
    return replace(
        table(**{f"c{at}": own for at, own in enumerate(x)}, y=answer(x, noise)), name=name
    )


RARE = made_up("rare", 900, 3, lambda x, noise: x[0] + noise > 2.2)
RAREST = made_up("rarest", 900, 2, lambda x, noise: np.digitize(x[0] + noise, [0, 2.2]))
NOISY = made_up("noisy", 400, 30, lambda x, noise: (x[0] + 1.5 * noise).round(3))
WIDE = made_up("wide", 300, 60, lambda x, noise: (x[0] + noise).round(3))
UNSURE = made_up("unsure", 1200, 30, lambda x, noise: x[0] + noise > 0)
STRAIGHT = made_up("straight", 300, 40, lambda x, noise: (sum(x) + noise / 2).round(3))
SUM = made_up("sum", 150, 15, lambda x, noise: (sum(x) + noise / 9).round(3))
COUNTS = made_up("counts", 600, 2, lambda x, noise: np.exp(1 + x[0] + x[1] / 2 + noise / 9).round())
PRICES = made_up("prices", 1400, 3, lambda x, noise: np.exp(9 + sum(x) / 1.5 + noise / 4).round())
FREE = {"hidden": 64, "l1": 0, "l2": 0, "init": "auto"}
SHORT = {"points": 200, "epochs": 100}
MEMORISER = {"hidden": "32x32", "activation": "relu", "optimizer": "adam", "test_share": 0.5}
RAW = {"scale": False, "epochs": 60}
RECIPES = [
    _recipe("diverged", "plane", lr=10, **SHORT),
    _recipe("diverged", "wave", optimizer="sgd", lr=30, epochs=200),
    _recipe("rate_too_high", "xor", lr=50),
    _recipe("rate_too_high", "circle", lr=10, **SHORT),
    _recipe("rate_too_high", "spiral", lr=1, epochs=100),
    _recipe("rate_too_low", "xor", lr=0.001),
    _recipe("rate_too_low", "circle", lr=0.0001, **SHORT),
    _recipe("rate_too_low", "wave", lr=0.00001, epochs=150),
    _recipe("dead_neurons", "spiral", activation="relu", lr=1, epochs=60),
    _recipe("dead_neurons", "wave", activation="relu", lr=2, epochs=150),
    _recipe("saturated", "parity3", hidden="8x8", init_scale=300, epochs=1000),
    _recipe("saturated", "circle", init_scale=100, lr=0.03, **SHORT),
    _recipe("saturated", "wave", init_scale=30, epochs=150),
    _recipe("vanishing_gradient", "xor", hidden="4x4x4x4x4", activation="logistic"),
    _recipe("vanishing_gradient", "circle", hidden="6x6x6x6x6x6", activation="logistic", **SHORT),
    _recipe("vanishing_gradient", "moons", hidden="6x6x6x6", init_scale=0.03, **SHORT),
    _recipe("symmetric_start", "xor", init="zeros"),
    _recipe("symmetric_start", "circle", init="zeros", activation="logistic", **SHORT),
    _recipe("needs_hidden_layer", "xor", hidden="none"),
    _recipe("needs_hidden_layer", "circle", activation="linear", **SHORT),
    _recipe("needs_hidden_layer", "wave", hidden="none", epochs=150),
    _recipe("stuck", "xor", hidden=1, lr=0.5),
    _recipe("stuck", "circle", hidden=1, **SHORT),
    _recipe("stuck", "xor_clouds", l2=0.3, **SHORT),
    _recipe("overfitting", "circle", noise=0.4, points=120, epochs=300, lr=0.01, **MEMORISER),
    _recipe("overfitting", "gaussians", noise=0.8, points=120, epochs=300, **MEMORISER),
    _recipe("unscaled_inputs", stretched("circle", 100, 2000), **RAW),
    _recipe("unscaled_inputs", stretched("moons", 0.001, 0), **RAW),
    _recipe("unscaled_inputs", "penguins", optimizer="sgd", activation="tanh", **RAW),
    _recipe("too_few_epochs", "xor", epochs=30),
    _recipe("too_few_epochs", "spiral", epochs=5),
    _recipe("too_few_epochs", "iris", epochs=2),
    _recipe("missed_rare_class", RARE),
    _recipe("missed_rare_class", RAREST),
    _recipe("memorising", NOISY, epochs=20, **FREE),
    _recipe("memorising", WIDE, epochs=50, **FREE),
    _recipe("no_better_than_constant", NOISY, l2=30),
    _recipe("no_better_than_constant", UNSURE, l1=1),
    _recipe("below_linear", STRAIGHT, **FREE),
    _recipe("below_linear", SUM, **FREE),
    _recipe("skewed_target", COUNTS),
    _recipe("skewed_target", PRICES),
]
