"""Changes of the settings that the diagnosis offers, each with the words for its button."""

from typing import Any, NamedTuple

from engine.settings import Settings, in_words
from engine.training.diagnosis.evidence import Evidence

STEP = 3  # the least factor by which a rate or penalty is changed
FEWEST_NEURONS = 8
WIDE_ENOUGH = 32  # past this, a network that is stuck does not lack neurons
FEWEST_PATIENCE_ROWS = 40
PATIENCE_UPDATES = 50  # to wait for a better loss; fewer would stop on the first plateau
FEWEST_PATIENCE = 5


class Fix(NamedTuple):
    label: str
    changes: dict[str, Any]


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


def usual_start(settings: Settings) -> Fix:
    if settings.init != "auto" or settings.init_scale != 1:
        return Fix("Use the usual random start", {"init": "auto", "init_scale": 1.0})
    return Fix("Draw new starting weights", {"seed": settings.seed ^ 1})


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
    if len(settings.hidden) < len(usual.hidden) and sum(settings.hidden) < sum(usual.hidden):
        return bent(seen)
    hidden = tuple(max(neurons, _widened(neurons)) for neurons in settings.hidden)
    narrow = min(settings.hidden, default=0) < FEWEST_NEURONS
    if hidden != settings.hidden and (narrow or settings.optimizer == "adam"):
        return _try(hidden=hidden)
    if settings.optimizer != "adam":
        return Fix("Try Adam", {"optimizer": "adam", "lr": seen.usual_for("adam").lr})
    return usual_start(settings)


def restrained(seen: Evidence) -> Fix:
    """Early stopping where rows can be spared for it, else smaller weights."""
    settings, rows = seen.settings, len(seen.run.problem.rows["train"])
    patience = max(FEWEST_PATIENCE, PATIENCE_UPDATES * settings.batch_rows(rows) // rows)
    waits_longer = settings.patience is None or settings.patience > 2 * patience
    if waits_longer and rows >= FEWEST_PATIENCE_ROWS:
        return Fix("Stop early", {"patience": patience})
    return _try(l2=_rounded(max(1 / rows, STEP * settings.l2)))
