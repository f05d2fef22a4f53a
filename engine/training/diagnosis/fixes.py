"""Changes of the settings that the diagnosis offers, each with the words for its button."""

from math import ceil
from typing import Any, NamedTuple

from engine.data.dataset import PICTURES
from engine.net.initializers import AUTOMATIC
from engine.settings import OPTIONS, Settings, in_words, layered
from engine.training.diagnosis.evidence import Evidence
from engine.training.presets import UPDATES

STEP = 3  # the least factor by which a rate or penalty is changed
FEWEST_NEURONS = 8
WIDE_ENOUGH = 32  # past this, a network that is stuck does not lack neurons
FEWEST_PATIENCE_ROWS = 40
PATIENCE_UPDATES = 50  # to wait for a better loss; fewer would stop on the first plateau
FEWEST_PATIENCE = 5


class Fix(NamedTuple):
    label: str
    changes: dict[str, Any]


NO_FIX = Fix("", {})
BALANCED = Fix("Weigh the classes", {"class_weight": "balanced"})
LOGARITHM = Fix("Learn its logarithm", {"log_target": True})
SCALED = Fix("Scale the inputs", {"scale": True})
NO_PENALTY = Fix("Remove the penalty", {"l1": 0.0, "l2": 0.0})


def _try(**changes: Any) -> Fix:
    return Fix("Try " + ", ".join(in_words(*change) for change in changes.items()), changes)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


def lower_rate(seen: Evidence) -> Fix:
    rate = min(seen.usual.lr, seen.settings.lr / STEP)
    return _try(lr=rate if rate == seen.usual.lr else _rounded(rate) or seen.usual.lr)


def higher_rate(seen: Evidence) -> Fix:
    rate = max(seen.usual.lr, seen.settings.lr * STEP)
    return _try(lr=rate if rate == seen.usual.lr else _rounded(rate))


def usual_start(seen: Evidence) -> Fix:
    settings = seen.settings
    if settings.init not in AUTOMATIC or settings.init_scale != seen.usual.init_scale:
        usual = {"init": seen.usual.init, "init_scale": seen.usual.init_scale}
        return Fix("Use the usual random start", usual)
    return Fix("Draw new starting weights", {"seed": settings.seed ^ 1})


def the_preset(seen: Evidence) -> Fix:
    """For several faults at once. What says how data is read, or what is wanted of it, stays."""
    preset = layered(seen.run.setup.preset, {})
    changes = {
        name: value
        for name, value in preset.changes_from(seen.settings).items()
        if name == "scale"
        or OPTIONS[name].suits == "pixels"
        or not (OPTIONS[name].of_one_data_set or OPTIONS[name].effect == "data" or name == "seed")
    }
    if "optimizer" in changes:
        changes["lr"] = preset.lr
    return Fix("Use the preset", changes)


def longer(seen: Evidence) -> Fix | None:
    """As many epochs as usual and, with large batches, more. None if it has had half of that."""
    rows, usual = len(seen.run.problem.rows["train"]), seen.usual
    epochs = usual.epochs or 0
    if seen.run.problem.data.origin in ("table", *PICTURES):
        updates = min(UPDATES, epochs * ceil(rows / usual.batch_rows(rows)))
        epochs = max(epochs, int(_rounded(updates / ceil(rows / seen.settings.batch_rows(rows)))))
    return (
        Fix(f"Try {epochs:,} epochs", {"epochs": epochs})
        if 2 * seen.run.latest.epoch < epochs
        else None
    )


def straight(seen: Evidence) -> Fix:
    if seen.settings.conv:  # pictures are no job for a line
        return the_preset(seen)
    per_layer = not isinstance(seen.settings.activation, str)
    return Fix(
        "Try no hidden layer",
        {"hidden": ()} | ({"activation": seen.usual.activation} if per_layer else {}),
    )


def smaller_weights(seen: Evidence) -> Fix:
    settings, usual, rows = seen.settings, seen.usual, len(seen.run.problem.rows["train"])
    if settings.shift < usual.shift:
        return _try(shift=usual.shift)
    return _try(
        l1=_rounded(max(STEP * settings.l1, usual.l1)),
        l2=_rounded(max(STEP * settings.l2, usual.l2, 1 / rows)),
    )


def freer(seen: Evidence) -> Fix:
    """For a table with more bends than its preset allows for."""
    settings = seen.settings
    changes = {
        "hidden": (WIDE_ENOUGH,) * 2,
        "l1": 0.0,
        "l2": _rounded(settings.l2 / 25),
    }
    return Fix(f"Try {in_words('hidden', changes['hidden'])}, less penalty", changes)


def swapped(settings: Settings, old: set[str], new: str) -> Fix:
    """Another activation, in only those layers that have one of the `old`."""
    names = tuple(new if name in old else name for name in settings.activations)
    activation = new if set(names) == {new} else names
    return Fix(_try(activation=new).label, {"activation": activation})


def _widened(neurons: int) -> int:
    return min(max(FEWEST_NEURONS, 2 * neurons), WIDE_ENOUGH)


def shallower(settings: Settings) -> Fix:
    hidden = (_widened(max(settings.hidden)),) * min(2, len(settings.hidden) - 1)
    return _try(hidden=hidden, activation="tanh")


def bent(seen: Evidence) -> Fix:
    """Hidden neurons with a bend, and at least as many as the data's preset has."""
    settings, usual = seen.settings, seen.usual
    if sum(settings.hidden) >= sum(usual.hidden):
        return _try(activation=usual.activation)
    return _try(hidden=usual.hidden, activation=usual.activation)


def stronger(seen: Evidence) -> Fix:
    """More neurons, else a better optimizer, else another start."""
    settings, usual = seen.settings, seen.usual
    is_roomy = sum(settings.hidden) >= sum(usual.hidden) and settings.optimizer == usual.optimizer
    if seen.run.problem.data.origin == "table" and is_roomy and (settings.l1 or settings.l2):
        return freer(seen)
    if len(settings.hidden) < len(usual.hidden) and sum(settings.hidden) < sum(usual.hidden):
        return bent(seen)
    hidden = tuple(max(neurons, _widened(neurons)) for neurons in settings.hidden)
    narrow = min(settings.hidden, default=0) < FEWEST_NEURONS
    if hidden != settings.hidden and (narrow or settings.optimizer == "adam"):
        return _try(hidden=hidden)
    if settings.optimizer != "adam":
        return Fix("Try Adam", {"optimizer": "adam", "lr": seen.usual_for("adam").lr})
    return usual_start(seen)


def restrained(seen: Evidence) -> Fix:
    """Early stopping where rows can be spared for it, else smaller weights."""
    settings, rows = seen.settings, len(seen.run.problem.rows["train"])
    patience = max(FEWEST_PATIENCE, PATIENCE_UPDATES * settings.batch_rows(rows) // rows)
    waits_longer = settings.patience is None or settings.patience > 2 * patience
    if waits_longer and rows >= FEWEST_PATIENCE_ROWS:
        return Fix("Stop early", {"patience": patience})
    return _try(l2=_rounded(max(1 / rows, STEP * settings.l2)))
