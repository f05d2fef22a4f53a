"""Rivals that differ in one option, trained side by side from the same start."""

from dataclasses import replace
from typing import Any

from engine.net.optimizers import OPTIMIZERS
from engine.settings import MODES, in_words
from engine.training.setup import Setup

RACES = {
    "mode": "Gradient modes",
    "activation": "Activations",
    "optimizer": "Optimizers",
    "lr": "Learning rates",
}
ACTIVATIONS_RACED = ("tanh", "logistic", "relu", "silu")
RATE_FACTORS = (0.1, 0.3, 1, 3, 10)


def rivals(setup: Setup, option: str, rows: int) -> dict[str, Setup]:
    """Each rival's name and setup. `rows` counts the training rows."""
    settings = setup.settings
    if settings.epochs is None:
        raise ValueError("Set a number of epochs first: this race would never end.")
    changes: list[dict[str, Any]]
    if option == "mode":
        # A mini-batch of one row, or of every row, would only repeat one of its rivals.
        size = settings.batch_size if 1 < settings.batch_size < rows else max(1, min(10, rows // 2))
        changes = [{"mode": mode, "batch_size": size} for mode in MODES]
    elif option == "activation":
        if not settings.hidden:
            raise ValueError("Activations live in hidden layers. Add one first.")
        init = "glorot" if settings.init == "auto" else settings.init  # else ReLU starts elsewhere
        changes = [{"activation": name, "init": init} for name in ACTIVATIONS_RACED]
    elif option == "optimizer":
        rates = {name: own.usual_rate for name, own in OPTIMIZERS.items()}
        changes = [
            {"optimizer": n, "lr": lr}
            for n, lr in (rates | {settings.optimizer: settings.lr}).items()
        ]
    else:
        changes = [{"lr": float(f"{settings.lr * factor:.6g}")} for factor in RATE_FACTORS]
    setups = {}
    for change in changes:
        name = in_words(option, change[option])
        name += f" {change['lr']:g}" if option == "optimizer" else ""
        setups[name] = replace(setup.but(**change), start=setup.start)
    return setups
