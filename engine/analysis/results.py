"""A trained network's results in the user's own units and labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.analysis.assessment import Assessment, assess
from engine.arrays import Array
from engine.data.target import TargetCoding
from engine.data.task import MOST_CLASSES, Task
from engine.net.network import Network
from engine.training.metrics import judge
from engine.training.model import network_outputs
from engine.training.problem import Problem

MOST_MISTAKES = 50
SHUFFLE_WORK = 2 * 10**10  # multiplications, about a second
SHUFFLED_ROWS = (50, 2_000)  # the fewest and the most
SHUFFLES = (5, 40)  # for many rows, and for very few


@dataclass(frozen=True)
class ClassFigures:
    label: str
    precision: float | None  # None if it is never predicted
    recall: float | None  # None if no row has it
    count: int


@dataclass(frozen=True, eq=False)
class Confusion:
    labels: tuple[str, ...]
    counts: Array  # [actual, predicted]

    @property
    def classes(self) -> tuple[ClassFigures, ...]:
        sums = np.array([self.counts.diagonal(), self.counts.sum(axis=0), self.counts.sum(axis=1)])
        return tuple(
            ClassFigures(label, right / said if said else None, right / had if had else None, had)
            for label, (right, said, had) in zip(self.labels, sums.T.tolist(), strict=True)
        )

    def table(self) -> list[list[str]]:
        """For people: headings, and a line for each class."""
        lines = [["Class", "Precision", "Recall", "Rows"]]
        for own in self.classes:
            shares = (
                "–" if share is None else f"{share:.0%}" for share in (own.precision, own.recall)
            )
            lines.append([own.label, *shares, f"{own.count:,}"])
        return lines


@dataclass(frozen=True, eq=False)
class Amounts:
    names: tuple[str, ...]  # of the targets
    actual: Array  # (rows, targets)
    predicted: Array


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest, for ROC and precision-recall curves."""

    name: str
    actual: Array  # for each row, whether it has the class
    shares: Array  # the probability given to it
    said: Array  # whether it was the answer


@dataclass(frozen=True)
class Mistake:
    row: int  # in the data set
    actual: str
    predicted: str


@dataclass(frozen=True)
class Importance:
    name: str
    drop: float  # how far the score falls when this column is shuffled
    spread: float  # the standard deviation of that over the shuffles
    column: int


@dataclass(frozen=True, eq=False)
class Results:
    assessment: Assessment  # of the held-out rows
    confusion: Confusion | None  # in classification
    ranking: Ranking | None  # with two classes, or a rare one
    amounts: Amounts | None  # in regression
    mistakes: tuple[Mistake, ...]  # the worst first
    importances: tuple[Importance, ...]  # the largest first
    importance_note: str  # says so if they come from a sample
    ties: int = 0  # rows of a truth table on which the network cannot decide

    def __str__(self) -> str:
        return str(self.assessment) + f" Ties do not count as right: {self.ties:,} here." * bool(
            self.ties
        )


def results(
    problem: Problem,
    network: Network,
    progress: Callable[[float], object] | None = None,
    earlier: Results | None = None,
) -> Results:
    """`progress` hears the share done, and may raise to cancel.

    The slow importances are taken from any `earlier` results of the same weights.
    """
    rows, target = problem.rows[problem.held_out], problem.target
    x, y = problem.encoded(problem.held_out, network.dtype)
    outputs = network_outputs(network, x)
    confusion = ranking = amounts = None
    with np.errstate(all="ignore"):
        errors = np.square(outputs - y).sum(axis=1)
        if target.task is Task.AMOUNTS:
            predicted, actual = problem.beside_truth(outputs, rows)
            amounts = Amounts(target.titles, actual, predicted)
        else:
            actual, predicted = target.choose(y), target.choose(outputs)
            confusion = _confusion(target, actual, predicted)
            ranking = _ranking(problem, outputs, y)
    wrong = np.flatnonzero((actual != predicted).any(axis=1))
    worst = wrong[np.argsort(-errors[wrong], kind="stable")[:MOST_MISTAKES]]
    mistakes = tuple(
        Mistake(int(rows[i]), target.in_words(actual[i]), target.in_words(predicted[i]))
        for i in worst
    )
    can_tie = confusion and problem.data.is_truth_table
    importances = earlier and (earlier.importances, earlier.importance_note)
    return Results(
        assess(problem, network, problem.held_out),
        confusion,
        ranking,
        amounts,
        mistakes,
        *importances or _importances(problem, network, rows, progress),
        ties=int(target.undecided(outputs).any(axis=1).sum()) if can_tie else 0,
    )


def _ranking(problem: Problem, outputs: Array, y: Array) -> Ranking | None:
    target, rare = problem.target, problem.rare_class
    if len(target.columns) > 1 or (rare is None and not target.has_two_classes):
        return None
    own = 1 if rare is None else rare
    actual, said = (target.choose(answers)[:, 0] == own for answers in (y, outputs))
    shares = np.nan_to_num(target.class_shares(outputs)[1][:, own])
    has_both = actual.any() and not actual.all()
    return Ranking(target.class_names[own], actual, shares, said) if has_both else None


def _confusion(target: TargetCoding, actual: Array, predicted: Array) -> Confusion:
    """With several targets each combination of answers is a class, and the rarest are pooled."""
    if len(target.columns) == 1:
        answers = np.arange(len(target.labels[0]))[:, None]
        places = np.concatenate([actual, predicted])[:, 0]
    else:
        answers, places = np.unique(np.vstack([actual, predicted]), axis=0, return_inverse=True)
    common = np.argsort(-np.bincount(places, minlength=len(answers)), kind="stable")
    shown = np.sort(common[:MOST_CLASSES])
    labels = [target.in_words(answer) for answer in answers[shown]]
    labels += ["others"] * (len(shown) < len(answers))
    place_of = np.full(len(answers), len(shown))
    place_of[shown] = np.arange(len(shown))
    counts = np.zeros((len(labels), len(labels)), int)
    np.add.at(counts, tuple(place_of[places].reshape(2, -1)), 1)
    return Confusion(tuple(labels), counts)


def _importances(
    problem: Problem, network: Network, rows: Array, progress: Callable[[float], object] | None
) -> tuple[tuple[Importance, ...], str]:
    """Each input column is shuffled among the rows, to see what the score loses without it."""
    if problem.data.picture:  # no one pixel matters
        return (), ""
    random = np.random.default_rng([0, 2])
    inputs, all_rows = problem.inputs, len(rows)
    width = len(inputs.columns)
    affordable = SHUFFLE_WORK // (network.architecture.cost + 10 * network.architecture.signal_size)
    count = min(all_rows, int(np.clip(affordable // width, *SHUFFLED_ROWS)))
    rows = np.sort(random.choice(rows, count, replace=False))
    columns = np.sort(random.permutation(width)[: max(10, affordable // count)])
    wanted = np.clip(SHUFFLED_ROWS[1] // count, *SHUFFLES)
    shuffles = int(np.clip(affordable // (count * width), 1, wanted))
    x, _ = problem.encode(rows, network.dtype)
    whole = judge(problem, network_outputs(network, x), rows).lead(problem)
    if whole is None:
        return (), "The target does not vary in these rows, so no input can matter."
    owners = np.array([column for column, _ in inputs.sources])
    shuffled = x.copy()

    def drop(column: int, order: Array) -> float:
        if inputs.features is None:
            own = np.flatnonzero(owners == column)
            shuffled[:, own] = x[:, own][order]
        else:  # a column feeds several features, and a feature may take two columns
            own, raw = np.arange(inputs.width), problem.data.x[rows]
            raw[:, column] = raw[order, column]
            shuffled[:, own] = inputs.encode(raw)
        left = judge(problem, network_outputs(network, shuffled), rows).lead(problem)
        shuffled[:, own] = x[:, own]
        return float(whole - (left or 0.0))

    found = []
    orders = [random.permutation(count) for _ in range(shuffles)]
    for done, column in enumerate(columns):
        if progress:
            progress(done / len(columns))
        with np.errstate(all="ignore"):
            drops = np.array([drop(column, order) for order in orders])
            mean, spread = np.nan_to_num([drops.mean(), drops.std()]).tolist()
        found.append(Importance(inputs.columns[column].title, mean, spread, int(column)))
    sampled = [f"{count:,} of the {all_rows:,} rows"] * (count < all_rows)
    sampled += [f"{len(columns):,} of the {width:,} inputs"] * (len(columns) < width)
    note = f"To be quick, this is measured on {' and '.join(sampled)}." if sampled else ""
    return tuple(sorted(found, key=lambda importance: -importance.drop)), note
