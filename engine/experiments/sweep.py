"""Many seeds of one setup, and sweeps of one or two options over values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.net.network import Network
from engine.options import ANY_DATA
from engine.settings import OPTIONS, READING_OPTIONS, as_text
from engine.training.budgets import rows_at_once
from engine.training.intervals import wilson
from engine.training.metrics import evaluate, solves
from engine.training.problem import Problem, prepare
from engine.training.randomness import FORMAT_ORDER_BLOCK
from engine.training.setup import Setup
from engine.training.stack import Stack
from engine.training.trainer import RUNAWAY

MOST_COMBINATIONS = 200
MOST_RUNS = 10_000
MOST_WORK = 10**13  # weights × rows × epochs × runs: an hour or so
STACK_BYTES = 48_000_000
KEPT_BYTES = 100_000_000  # of final weights
FIGURES = (
    *("train_score", "validation_score", "test_score", "train_loss", "validation_loss"),
    *("test_loss", "balanced_accuracy", "rare_recall"),  # the last two are of the held-out rows
)
SPREAD = ("lowest", "highest")
Proceed = Callable[[float], bool]  # hears the share done, and says whether to go on


@dataclass(frozen=True, eq=False)
class Trial:
    values: dict[str, Any]  # of the varied options
    setup: Setup
    problem: Problem
    seeds: range

    @property
    def work(self) -> int:
        settings = self.setup.settings
        cost = self.problem.architecture(settings).cost + 50  # a row's own overhead
        return cost * len(self.problem.rows["train"]) * (settings.epochs or 0) * len(self.seeds)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Arrays have an entry for each seed that was trained."""

    trial: Trial
    cut_short: bool  # cancelled: there are fewer seeds, or fewer epochs, than planned
    solved: Array
    diverged: Array
    figures: dict[str, Array]  # for each of FIGURES; NaN where there is none
    epochs: Array  # at which the losses were measured
    losses: Array  # (epochs, seeds)
    parameters: Array  # (seeds, parameters), for as many seeds as were kept

    @property
    def runs(self) -> int:
        return len(self.solved)

    @property
    def scores(self) -> Array:
        """The held-out score that leads a summary."""
        problem = self.trial.problem
        uneven = problem.rare_class is not None
        return self.figures["balanced_accuracy" if uneven else f"{problem.held_out}_score"]

    @property
    def can_be_solved(self) -> bool:
        """On real data no score is the right one to reach."""
        return not self.trial.problem.data.is_sample

    @property
    def interval(self) -> tuple[float, float]:
        """For the share of all seeds that solve it."""
        return wilson(float(self.solved.mean()), self.runs)

    def member(self, index: int) -> Setup:
        """The setup whose single run this member followed."""
        return self.trial.setup.but(seed=self.trial.seeds[index])

    def network(self, index: int) -> Network:
        return Network(
            self.trial.problem.architecture(self.trial.setup.settings), self.parameters[index]
        )

    def summary(self) -> dict[str, Any]:
        """For programs: the varied options, counts, medians, and the spread of `scores`."""
        plain = (int, float, str, type(None))
        values = {
            k: v if isinstance(v, plain) else as_text(k, v) for k, v in self.trial.values.items()
        }
        solves = int(self.solved.sum()) if self.can_be_solved else None
        counts = {"runs": self.runs, "solved": solves, "diverged": int(self.diverged.sum())}
        figures = {name: np.median(own) for name, own in self.figures.items()}
        figures |= {"lowest": self.scores.min(), "highest": self.scores.max()}
        return values | counts | {k: None if np.isnan(v) else float(v) for k, v in figures.items()}

    def shown(self) -> dict[str, Any]:
        """For people: as much of the summary as applies, without any sealed test rows."""
        problem, summary = self.trial.problem, self.summary()
        names = [f"{problem.held_out}_score"]
        if problem.rare_class is not None:
            names = ["balanced_accuracy", "rare_recall"]
        names = ["solved", *names] if self.can_be_solved else [names[0], *SPREAD, *names[1:]]
        names += [f"{problem.held_out}_loss", *["train_score"] * (problem.rare_class is None)]
        return {key: summary[key] for key in (*self.trial.values, "runs", *names, "diverged")}


@dataclass(frozen=True, eq=False)
class SweepResult:
    trials: Sequence[Trial] = ()
    outcomes: Sequence[Outcome] = ()  # of those trials that have finished


def summary_table(outcomes: Sequence[Outcome]) -> tuple[list[str], list[dict[str, Any]]]:
    """The keys worth a column, and each outcome's values for them."""
    shown = [outcome.shown() for outcome in outcomes]
    keys = list(dict.fromkeys(key for own in shown for key in own))
    if shown and not any(own["diverged"] for own in shown):
        keys.remove("diverged")
    return keys, [{key: own.get(key) for key in keys} for own in shown]


def summary_text(key: str, value: Any) -> str:
    """One cell of a summary, for people."""
    if key in OPTIONS:
        return as_text(key, value)
    return "–" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)


def caveat(trials: Sequence[Trial]) -> str:
    """What to bear in mind when one of these is picked."""
    problem = trials[0].problem
    if len(trials) < 2 or problem.held_out == "train":
        return ""
    check = "on the test rows, once" if problem.sealed else "on a new split"
    return f"Picking the best by its {problem.held_out} score flatters it: check it {check}."


def plan(
    setup: Setup, vary: Mapping[str, Sequence[Any]], seeds: int, prepared: Problem | None = None
) -> list[Trial]:
    """Every combination, checked before anything trains. Seeds count up from the setup's.

    `prepared` is the setup's own problem, where a run already has one.
    """
    if len(vary) > 2:
        raise ValueError(f"A sweep varies one or two options, not {len(vary)}.")
    if "seed" in vary:
        raise ValueError("Every sweep already varies the seed. Set the number of seeds instead.")
    for name, tried in vary.items():
        if name in READING_OPTIONS:
            raise ValueError(f"A sweep reads its table once, so it cannot vary {name}.")
        if isinstance(tried, str) or not hasattr(tried, "__len__") or not len(tried):
            raise ValueError(f"Give {name} a list of one or more values to try.")
    if not isinstance(seeds, int) or seeds < 1:
        raise ValueError(f"seeds must be a whole number from 1, not {seeds}.")
    count = prod(map(len, vary.values()))
    if count > MOST_COMBINATIONS or count * seeds > MOST_RUNS:
        raise ValueError(
            f"This sweep has {count:,} combinations × {seeds:,} seeds = {count * seeds:,} runs. "
            f"The limits are {MOST_COMBINATIONS} combinations and {MOST_RUNS:,} runs."
        )
    trials: list[Trial] = []
    remakes = any(
        name == "data_seed" or (name in OPTIONS and OPTIONS[name].data != ANY_DATA) for name in vary
    )
    for combination in product(*vary.values()):
        own = replace(setup, start=None).but(**dict(zip(vary, combination, strict=True)))
        values = {name: getattr(own.settings, name) for name in vary}
        if own.settings.epochs is None:
            raise ValueError("Set a number of epochs first: these runs would never end.")
        if any(trial.values == values for trial in trials):
            continue
        problem = next((trial.problem for trial in trials if trial.setup.same_data(own)), None)
        if problem is None and own.same_data(setup):
            problem = prepared
        if problem is None:
            data = trials[0].problem.data if trials and not remakes else own.dataset()
            problem = prepare(data, own.settings)
        trials.append(
            Trial(
                values,
                own,
                problem.with_threshold(own.settings.threshold),
                range(own.settings.seed, own.settings.seed + seeds),
            )
        )
        if (work := sum(trial.work for trial in trials)) > MOST_WORK:
            raise ValueError(
                f"These {count * seeds:,} runs need at least {work:.1e} multiplications (weights × "
                f"rows × epochs × runs), and the limit is {MOST_WORK:.0e}. Use fewer of any."
            )
    return trials


def carry_out(trials: Sequence[Trial], proceed: Proceed) -> Iterator[Outcome]:
    """Each trial's outcome as it finishes. When stopped, the last one is cut short."""
    total, done = sum(trial.work for trial in trials), 0
    for trial in trials:

        def own_share(share: float, done: int = done, trial: Trial = trial) -> bool:
            return proceed((done + share * trial.work) / total)

        outcome = _train_seeds(trial, own_share, KEPT_BYTES * (len(trials) == 1))
        trial.problem.release()
        yield outcome
        if outcome.cut_short:
            return
        done += trial.work


def _stack_size(trial: Trial) -> int:
    architecture, rows = trial.problem.architecture(trial.setup.settings), len(trial.problem.data)
    signals = min(rows, rows_at_once(architecture)) * architecture.signal_size
    numbers = 8 * architecture.parameter_count + 6 * signals
    most = max(1, STACK_BYTES // (8 * (numbers + 2 * max(rows, FORMAT_ORDER_BLOCK))))
    return -(-len(trial.seeds) // -(-len(trial.seeds) // most))  # stacks of about one size


def _train_seeds(trial: Trial, proceed: Proceed, kept_bytes: int) -> Outcome:
    problem, settings, size = trial.problem, trial.setup.settings, _stack_size(trial)
    epochs, curves, cut_short = settings.epochs or 0, [], False
    parts: list[tuple[Array, ...]] = []
    weights: list[Array] = []
    for first in range(0, len(trial.seeds), size):
        seeds = tuple(trial.seeds[first : first + size])
        stack = Stack(problem, settings, seeds)

        def interrupt(first: int = first, stack: Stack = stack) -> bool:
            return not proceed(
                (first + len(stack.epochs) * stack.epoch / epochs) / len(trial.seeds)
            )

        cut_short = stack.train(epochs, interrupt=interrupt) is None
        if cut_short and parts:
            break  # whole runs are worth more than a mix of whole and unfinished ones
        members = stack.members
        scores = evaluate(problem, members)
        held_out = scores.parts[problem.held_out]
        found = vars(held_out) | scores.by_name()
        filled = [np.full(len(seeds), found[name], float) for name in FIGURES]
        parts.append((solves(problem, held_out.score) & ~stack.diverged, stack.diverged, *filled))
        curves.append(stack.take_records())
        if not weights or (len(weights) + 1) * members.parameters.nbytes <= kept_bytes:
            weights.append(members.parameters[: None if kept_bytes else 0].copy())
        if cut_short:
            break
    measured = np.array([record.epoch for record in max(curves, key=len)])
    losses = []
    for curve in curves:  # a stack that stopped early stays at its last loss
        places = np.searchsorted([record.epoch for record in curve], measured, "right") - 1
        losses.append(np.array([record.train for record in curve])[places])
    solved, diverged, *figures = map(np.concatenate, zip(*parts, strict=True))
    losses_by_seed = np.nan_to_num(np.hstack(losses), nan=RUNAWAY, posinf=RUNAWAY)
    return Outcome(
        trial,
        cut_short,
        solved,
        diverged,
        dict(zip(FIGURES, figures, strict=True)),
        measured,
        losses_by_seed,
        np.vstack(weights),
    )
