"""Rivals that differ in one option, trained side by side from the same start."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil
from time import perf_counter
from typing import Any

from engine.net.initializers import AUTOMATIC
from engine.net.optimizers import OPTIMIZERS
from engine.settings import MODES, in_words
from engine.training.checkpoint import Progress
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import Trainer

RACES = {
    "mode": "Gradient modes",
    "activation": "Activations",
    "optimizer": "Optimizers",
    "lr": "Learning rates",
}
ACTIVATIONS_RACED = ("tanh", "logistic", "relu", "silu")
RATE_FACTORS = (0.1, 0.3, 1, 3, 10)
LAPS = 60  # so that a race can be watched
UNSEEN_SECONDS = 0.06  # at most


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
        init = (
            "glorot" if settings.init in AUTOMATIC else settings.init
        )  # else ReLU starts elsewhere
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


def race(runs: Mapping[str, Run], show: Callable[[dict[str, Progress]], object]) -> None:
    """Train lap by lap: all rivals reach the same epoch before any goes on.

    The runs are only read. `show` gets each one's progress after every lap, and within a long
    one. It may raise to cancel, and the time that it takes counts against no rival.
    """
    trainers = {name: Trainer(run.problem, run.latest) for name, run in runs.items()}
    epochs = min(run.settings.epochs or 0 for run in runs.values())
    laps, shown = min(LAPS, epochs), perf_counter()

    def show_all() -> float:
        nonlocal shown
        began = perf_counter()
        show({name: trainer.report() for name, trainer in trainers.items()})
        shown = perf_counter()
        return shown - began

    def show_when_due(trainer: Trainer) -> bool:
        if perf_counter() > shown + UNSEEN_SECONDS:
            trainer.leave_out(show_all())
        return False

    for lap in range(1, laps + 1):
        going = [trainer for trainer in trainers.values() if trainer.stop is None]
        for trainer in going:
            ahead = ceil(epochs * lap / laps) - trainer.epoch
            trainer.train(epochs, interrupt=partial(show_when_due, trainer), epochs=ahead)
        if going:
            show_all()
