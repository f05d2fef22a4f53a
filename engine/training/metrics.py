"""How good a network's answers are."""

from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Array, spaced
from engine.blas import Threads
from engine.data.task import Task
from engine.net.network import Network
from engine.phrases import quoted
from engine.training.checkpoint import Number
from engine.training.loss_meter import LossMeter
from engine.training.parts import PARTS
from engine.training.problem import Problem

SOLVED_ACCURACY = 0.95
SOLVED_R2 = 0.9


def right_rows(problem: Problem, outputs: Array, y: Array) -> Array:
    """(..., rows): whether a classifier's whole answer is right."""
    right: Array = problem.target.choose(outputs) == problem.target.choose(y)
    if problem.data.is_truth_table:  # with so few rows, luck would make the score
        right &= ~problem.target.undecided(outputs)
    return np.asarray(right.all(axis=-1))


def score(problem: Problem, outputs: Array, y: Array) -> Number | None:
    """Accuracy or R² of outputs, (..., rows, outputs), against targets in the same form.

    None where it has no meaning: without rows, or for an R² of targets that do not vary.
    """
    if not len(y):
        return None
    if problem.target.task is not Task.AMOUNTS:
        return right_rows(problem, outputs, y).mean(axis=-1)
    varies = np.ptp(y, axis=0) > 0
    if not varies.any():
        return None
    with np.errstate(all="ignore"):
        error = np.square(outputs - y).mean(axis=-2)[..., varies]
        r2 = (1 - error / y.var(axis=0, dtype=float)[varies]).mean(axis=-1)
    return np.nan_to_num(r2, nan=np.finfo(float).min)


@dataclass(frozen=True)
class Measures:
    """Floats for one network, arrays for a stack, and None where there is nothing to measure."""

    loss: Number | None = None
    score: Number | None = None
    balanced_accuracy: Number | None = None  # the mean of the classes' recalls
    rare_recall: Number | None = None  # where the classes are uneven

    def lead(self, problem: Problem) -> Number | None:
        """What a summary begins with. Accuracy flatters a network that ignores a rare class."""
        return self.score if problem.rare_class is None else self.balanced_accuracy


def judge(problem: Problem, outputs: Array, rows: Array, loss: Number | None = None) -> Measures:
    """Any model's outputs for these rows of the data."""
    given, truth = problem.beside_truth(outputs, rows)
    values = [loss, score(problem, given, truth), None, None]
    classes = problem.target.groups(problem.data.y[rows])
    if classes is not None and len(rows):
        members = classes[:, None] == (present := np.unique(classes))
        recalls = right_rows(problem, given, truth) @ (members / members.sum(axis=0))
        values[2] = recalls.mean(axis=-1)
        if problem.rare_class in present:
            values[3] = recalls[..., present.tolist().index(problem.rare_class)]
    return Measures(*(v if v is None or outputs.ndim > 2 else float(v) for v in values))


def row_scores(problem: Problem, outputs: Array, rows: Array) -> Array:
    """A number for each row, whose mean is the leading score. Two models differ by their mean."""
    given, truth = problem.beside_truth(outputs, rows)
    if problem.target.task is Task.AMOUNTS:
        varies = np.ptp(truth, axis=0) > 0
        with np.errstate(over="ignore"):
            missed = np.square(given - truth)[:, varies] / truth.var(axis=0)[varies]
        return np.asarray(1 - np.fmin(missed, 1e100).mean(axis=1))
    right = right_rows(problem, given, truth).astype(float)
    if problem.rare_class is None:
        return right
    _, classes, sizes = np.unique(problem.target.strata(problem.data.y[rows]), False, True, True)
    return np.asarray(right * len(rows) / len(sizes) / sizes[classes])


def measure(
    problem: Problem, network: Network, part: str, most_rows: int | None = None
) -> Measures:
    """On all of a part's rows or, for a quick look, on `most_rows`."""
    rows, (x, y) = problem.rows[part], problem.encoded(part, network.dtype)
    if not len(rows):
        return Measures()
    if most_rows:
        rows, x, y = (spaced(own, most_rows) for own in (rows, x, y))
    outputs: list[Array] = []
    with np.errstate(all="ignore"), Threads(network.architecture.shared_cost):
        loss = np.asarray(LossMeter(network, (x, y))(outputs=outputs))
    loss = np.nan_to_num(loss, nan=np.finfo(float).max)
    return judge(problem, np.concatenate(outputs, axis=-2), rows, loss)


@dataclass(frozen=True)
class Scores:
    train_loss: Number
    test_loss: Number | None
    train_score: Number | None
    test_score: Number | None
    validation_loss: Number | None
    validation_score: Number | None
    parts: dict[str, Measures] = field(repr=False)

    def by_name(self) -> dict[str, Number | None]:
        return {name: value for name, value in vars(self).items() if name != "parts"}


def evaluate(problem: Problem, network: Network, most_rows: int | None = None) -> Scores:
    """Every part, sealed or not. What is shown unasked is `parts[problem.held_out]`."""
    parts = {part: measure(problem, network, part, most_rows) for part in problem.rows}
    figures = {
        f"{part}_{name}": getattr(own, name)
        for part, own in parts.items()
        for name in ("loss", "score")
    }
    return Scores(**figures, parts=parts)


def score_name(problem: Problem) -> str:
    return "R²" if problem.target.task is Task.AMOUNTS else "accuracy"


def lead_name(problem: Problem) -> str:
    return score_name(problem) if problem.rare_class is None else "balanced accuracy"


def recall_name(problem: Problem) -> str:
    """Of the rare class, if there is one."""
    rare = problem.rare_class
    return "" if rare is None else f"recall of {quoted(problem.target.class_names[rare])}"


def score_text(problem: Problem, value: float | None) -> str:
    if value is None or value != value:
        return "–"
    if problem.target.task is not Task.AMOUNTS:
        return f"{value:.1%}"
    return f"{value:z.3f}" if value > -100 else f"{value:.2g}"


def with_interval(
    problem: Problem, value: float | None, interval: tuple[float, float] | None
) -> str:
    ends = " to ".join(score_text(problem, end) for end in interval or ())
    return score_text(problem, value) + f" ({ends})" * bool(ends)


def _solving_score(problem: Problem) -> float:
    if problem.target.task is Task.AMOUNTS:
        return SOLVED_R2
    return 1.0 if problem.data.is_truth_table else SOLVED_ACCURACY


def solves(problem: Problem, reached: Number | None) -> Number:
    return reached is not None and reached >= _solving_score(problem)


def solved(problem: Problem, scores: Scores) -> Number:
    """Judged on the test rows, or on the training rows when there are none."""
    return solves(problem, scores.train_score if scores.test_score is None else scores.test_score)


def solved_in_words(problem: Problem) -> str:
    needed = _solving_score(problem)
    if needed == 1:
        return "every row is right"
    return f"the {PARTS[problem.held_out]} {score_name(problem)} is at least {needed}"
