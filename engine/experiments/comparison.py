"""Is the network worth it? It is cross-validated beside simple models, on the same folds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Array
from engine.blas import Threads
from engine.data.task import Task
from engine.experiments.baselines import BASELINES, baseline_outputs
from engine.experiments.folds import Fold, fold_problem, make_folds
from engine.phrases import joined
from engine.settings import Settings
from engine.training.intervals import Interval, Intervals, Z, intervals, student
from engine.training.metrics import Measures, judge, lead_name, recall_name, row_scores, score_text
from engine.training.model import network_outputs
from engine.training.naive import LAST_VALUE, naive_errors
from engine.training.problem import Problem
from engine.training.run import Run
from engine.training.setup import Setup

NO_ROWS_TO_SPARE = "A truth table has no rows to spare: each is a case of its own."
MODELS = {"network": "the network", **BASELINES}
OUTCOMES = {"better": "beats it", "level": "may be level", "worse": "loses to it"}
OUTLIERS_AMONG, OUTLIER_SHARE = 100, 0.15  # rows; of the error, for one of them


@dataclass(frozen=True)
class Rival:
    model: str
    measures: Measures
    intervals: Intervals
    difference: float  # how far the network's leading score is above this one's
    beyond_chance: bool

    @property
    def title(self) -> str:
        return MODELS[self.model].removeprefix("the ").removeprefix("a ").capitalize()

    @property
    def outcome(self) -> str:
        """For the network, against this."""
        return "level" if not self.beyond_chance else "better" if self.difference > 0 else "worse"


@dataclass(frozen=True, eq=False)
class Comparison:
    problem: Problem
    rivals: tuple[Rival, ...]  # the network first
    folds: int
    rows: int
    notes: tuple[str, ...]

    def facts(self) -> list[dict[str, Any]]:
        """For programs."""
        return [
            {
                "model": own.model,
                "score": own.measures.score,
                "interval": own.intervals.score,
                "balanced_accuracy": own.measures.balanced_accuracy,
                "balanced_interval": own.intervals.balanced_accuracy,
                "rare_recall": own.measures.rare_recall,
                "difference": own.difference,
                "beyond_chance": own.beyond_chance,
            }
            for own in self.rivals
        ]

    def table(self) -> list[list[str]]:
        """For people: headings, and a line for each model."""
        problem, recall = self.problem, recall_name(self.problem)
        lines = [
            [
                "Model",
                lead_name(problem).capitalize(),
                "95% interval",
                recall[:1].upper() + recall[1:],
                "The network",
            ]
        ]
        for own in self.rivals:
            lead, rare = (
                score_text(problem, v)
                for v in (own.measures.lead(problem), own.measures.rare_recall)
            )
            ends = " to ".join(
                score_text(problem, end) for end in own.intervals.lead(problem) or ()
            )
            lines.append(
                [own.title, lead, ends, rare, OUTCOMES[own.outcome] * (own.model != "network")]
            )
        return [line if recall else [*line[:3], line[4]] for line in lines]

    @property
    def verdict(self) -> str:
        clauses = {
            "better": "beats {} by more than chance",
            "level": "differs from {} by no more than chance",
            "worse": "loses to {} by more than chance",
        }
        found = {
            key: [MODELS[own.model] for own in self.rivals[1:] if own.outcome == key]
            for key in clauses
        }
        said = (clauses[key].format(joined(names)) for key, names in found.items() if names)
        return f"The network {'; it '.join(said)}."

    @property
    def method(self) -> str:
        how = "from those before it" if self.problem.split == "time" else "from the others"
        folds = f"{self.rows:,} rows in {self.folds} folds"
        return f"Scored on {folds}, each answered {how}. No test row was used."


_known: WeakKeyDictionary[Problem, dict[tuple[Settings, int | None], tuple[Any, ...]]] = (
    WeakKeyDictionary()
)


def compare(
    setup: Setup,
    problem: Problem,
    folds: int | None = None,
    progress: Callable[[float], object] = bool,
) -> Comparison:
    """`progress` hears the share done, and may raise to cancel."""
    known, key = _known.setdefault(problem, {}), (setup.settings, folds)
    if key not in known:
        known[key] = _compare(replace(setup, start=None), problem, folds, progress)
    return Comparison(problem, *known[key])


def _compare(
    setup: Setup, problem: Problem, count: int | None, progress: Callable[[float], object]
) -> tuple[tuple[Rival, ...], int, int, tuple[str, ...]]:
    if setup.settings.epochs is None:
        raise ValueError("Set a number of epochs first: these runs would never end.")
    if problem.data.is_truth_table:
        raise ValueError(NO_ROWS_TO_SPARE)
    folds, notes = make_folds(problem, setup.settings, count)
    answers: dict[str, list[Array]] = {name: [] for name in MODELS}
    for done, fold in enumerate(folds):
        own = fold_problem(problem, setup.settings, fold)
        for step, name in enumerate(MODELS):
            progress(share := (done + step / len(MODELS)) / len(folds))
            if name == "network":
                run = Run.begin(setup, own).train(lambda _, share=share: progress(share))  # type: ignore[misc]
                outputs = network_outputs(
                    run.network(), own.encoded("test", run.network().dtype)[0]
                )
                notes += [f"The network diverged in fold {done + 1}."] * (run.stop == "diverged")
            else:
                with Threads():
                    outputs = baseline_outputs(name, own, run.architecture.class_weights)
            answers[name].append(_recoded(outputs, own, problem))
    rows = np.concatenate([asked for _, asked in folds])
    pooled = {name: np.vstack(own) for name, own in answers.items()}
    if judge(problem, pooled["network"], rows).score is None:
        raise ValueError("The target does not vary in these rows, so there is nothing to compare.")
    merits = {name: row_scores(problem, outputs, rows) for name, outputs in pooled.items()}
    notes += _outlier_notes(problem, pooled["network"], rows)
    if naive := naive_errors(problem, rows):
        error = np.abs(np.subtract(*problem.beside_truth(pooled["network"], rows))).mean()
        notes.append(
            f"A forecast must also beat the last value: that is off by {naive[LAST_VALUE]:.4g} "
            f"on average, and the network by {error:.4g}."
        )
    ranges = {name: intervals(problem, outputs, rows) for name, outputs in pooled.items()}
    rivals = []
    for name, outputs in pooled.items():
        gain, is_clear = _difference(merits["network"] - merits[name], folds)
        is_clear |= _lie_apart(ranges["network"].lead(problem), ranges[name].lead(problem))
        rivals.append(Rival(name, judge(problem, outputs, rows), ranges[name], gain, is_clear))
    return tuple(rivals), len(folds), len(rows), tuple(notes)


def _lie_apart(one: Interval | None, other: Interval | None) -> bool:
    """Under a trend, a gain can vary much from fold to fold and yet be beyond doubt."""
    return bool(one and other and (one[0] > other[1] or other[0] > one[1]))


def _outlier_notes(problem: Problem, outputs: Array, rows: Array) -> list[str]:
    """Where a few rows decide an R², even a large difference may be chance."""
    if problem.target.task is not Task.AMOUNTS or len(rows) < OUTLIERS_AMONG:
        return []
    with np.errstate(all="ignore"):
        errors = np.square(np.subtract(*problem.beside_truth(outputs, rows))).sum(axis=1)
        shares = errors / errors.sum()
    worst = np.flatnonzero(shares > OUTLIER_SHARE)
    if not shares[worst].sum() > 2 * OUTLIER_SHARE:
        return []
    numbers = joined([str(problem.data.row_number(row)) for row in np.sort(rows[worst])])
    where = f"{'rows' if worst[1:].size else 'row'} {numbers}"
    return [f"{shares[worst].sum():.0%} of the network's squared error is in {where} alone."]


def _recoded(outputs: Array, fold: Problem, problem: Problem) -> Array:
    """Each fold scales its amounts in its own way."""
    if problem.target.task is not Task.AMOUNTS:
        return outputs
    rows = fold.rows["test"]
    return problem.target.encode(fold.beside_truth(outputs, rows)[0], problem.level(rows))


def _difference(gains: Array, folds: list[Fold]) -> tuple[float, bool]:
    """Its mean, and whether that is beyond chance by Nadeau and Bengio's t test, which allows for
    the folds having learnt from much the same rows."""
    learnt, asked = np.array([list(map(len, fold)) for fold in folds]).T
    means = np.add.reduceat(gains, np.cumsum(asked) - asked) / asked
    error = means.std(ddof=1) * sqrt(1 / len(folds) + asked.mean() / learnt.mean())
    # A few folds can agree by luck, so the rows themselves must bear it out too.
    reach = max(student(len(folds) - 1) * error, Z * gains.std() / sqrt(len(gains)))
    return float(gains.mean()), bool(abs(gains.mean()) > reach + 1e-9)
