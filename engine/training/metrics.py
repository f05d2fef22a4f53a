"""How good a network's answers are."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, spaced
from engine.blas import Threads
from engine.data.task import Task
from engine.net.network import Network
from engine.training.checkpoint import Number
from engine.training.loss_meter import LossMeter
from engine.training.model import network_outputs
from engine.training.problem import Problem

SOLVED_ACCURACY = 0.95
SOLVED_R2 = 0.9


def score(problem: Problem, outputs: Array, y: Array) -> Number | None:
    """Accuracy or R² of outputs, (..., rows, outputs), against encoded targets.

    None where it has no meaning: without rows, or for an R² of targets that do not vary.
    """
    if not len(y):
        return None
    target = problem.target
    if target.task is not Task.AMOUNTS:
        right = target.choose(outputs) == target.choose(y)
        if problem.data.is_truth_table:  # with so few rows, luck would make the score
            right &= ~target.undecided(outputs)
        return right.all(axis=-1).mean(axis=-1)
    varies = np.ptp(y, axis=0) > 0
    if not varies.any():
        return None
    with np.errstate(all="ignore"):
        error = np.square(outputs - y).mean(axis=-2)[..., varies]
        r2 = (1 - error / y.var(axis=0, dtype=float)[varies]).mean(axis=-1)
    return np.nan_to_num(r2, nan=np.finfo(float).min)


@dataclass(frozen=True)
class Scores:
    """Floats for one network, arrays for a stack, and None where there is nothing to measure."""

    train_loss: Number
    test_loss: Number | None
    train_score: Number | None
    test_score: Number | None


def evaluate(problem: Problem, network: Network, most_rows: int | None = None) -> Scores:
    """Losses and scores on all rows or, for a quick look, on `most_rows` of each part."""
    losses, scores = [], []
    for part in ("train", "test"):
        x, y = problem.encoded(part, network.dtype)
        if most_rows:
            x, y = spaced(x, most_rows), spaced(y, most_rows)
        with np.errstate(all="ignore"), Threads(network.architecture.cost):
            loss = LossMeter(network, (x, y))() if len(x) else None
        losses.append(None if loss is None else np.nan_to_num(loss, nan=np.finfo(float).max))
        scores.append(score(problem, network_outputs(network, x), y))
    values = [v if v is None or network.stack else float(v) for v in (*losses, *scores)]
    return Scores(*values)


def score_name(problem: Problem) -> str:
    return "R²" if problem.target.task is Task.AMOUNTS else "accuracy"


def score_text(problem: Problem, value: float) -> str:
    if problem.target.task is not Task.AMOUNTS:
        return f"{value:.1%}"
    return f"{value:z.3f}" if value > -100 else f"{value:.2g}"


def _solving_score(problem: Problem) -> float:
    if problem.target.task is Task.AMOUNTS:
        return SOLVED_R2
    return 1.0 if problem.data.is_truth_table else SOLVED_ACCURACY


def solved(problem: Problem, scores: Scores) -> Number:
    """Judged on the test rows, or on the training rows when there are no others."""
    reached = scores.train_score if scores.test_score is None else scores.test_score
    if reached is None:
        return np.zeros(np.shape(scores.train_loss), bool)
    return reached >= _solving_score(problem)


def solved_in_words(problem: Problem) -> str:
    needed = _solving_score(problem)
    if needed == 1:
        return "every row is right"
    part = "test" if len(problem.rows["test"]) else "training"
    return f"the {part} {score_name(problem)} is at least {needed}"
