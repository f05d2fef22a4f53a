"""How good a network is on one part of the rows, how sure that is, and what it has to beat."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import spaced
from engine.data.task import Task
from engine.digits import compact, within
from engine.net.network import Network
from engine.phrases import counted, quoted
from engine.training.intervals import Intervals, intervals
from engine.training.metrics import (
    Measures,
    judge,
    lead_name,
    measure,
    recall_name,
    score_text,
    with_interval,
)
from engine.training.model import network_outputs
from engine.training.naive import naive_errors
from engine.training.parts import PARTS
from engine.training.problem import Problem
from engine.training.simple_fits import standardised

GIVEAWAY = 0.998  # a correlation
FEWEST_ROWS, MOST_ROWS = 20, 500


@dataclass(frozen=True, eq=False)
class Assessment:
    problem: Problem
    part: str
    measures: Measures
    intervals: Intervals  # none on the training rows, which are no fair sample
    constant: Measures  # of always giving the usual answer
    mean_errors: tuple[float, ...]  # absolute, of each amount
    naive_errors: dict[str, float]

    def facts(self) -> dict[str, Any]:
        """For programs."""
        return {
            "rows": len(self.problem.rows[self.part]),
            "loss": self.measures.loss,
            "score": self.measures.score,
            "interval": self.intervals.score,
            "baseline": self.constant.score,
            "balanced_accuracy": self.measures.balanced_accuracy,
            "balanced_interval": self.intervals.balanced_accuracy,
            "rare_recall": self.measures.rare_recall,
        }

    def scores_in_words(self, rows: str = "") -> str:
        """`rows` says what they were measured on, if that is not the part."""
        problem, own = self.problem, self.measures
        if own.score is None:
            return "The target does not vary, so there is no score."
        rows = rows or counted(len(problem.rows[self.part]), f"{PARTS[self.part]} row")
        lead = with_interval(problem, own.lead(problem), self.intervals.lead(problem))
        words = f"{lead_name(problem).capitalize()} {lead.replace('(', '(95% interval ')} on {rows}"
        if problem.rare_class is not None and own.rare_recall is None:
            rare = quoted(problem.target.class_names[problem.rare_class])
            words += f", but none of them is {rare}, so this says nothing of that class"
        elif problem.rare_class is not None:
            recall = with_interval(problem, own.rare_recall, self.intervals.rare_recall)
            words += f"; {recall_name(problem)} {recall}; accuracy {score_text(problem, own.score)}"
        if self.mean_errors:
            words += f", off by {', '.join(map(_amount, self.mean_errors))} on average"
        return f"{words}."

    def baselines_in_words(self) -> str:
        problem, target = self.problem, self.problem.target
        if self.naive_errors:
            errors = (f"{name} is off by {_amount(own)}" for name, own in self.naive_errors.items())
            gains = self.mean_errors[0] < min(self.naive_errors.values())
            return f"Guessing {', and '.join(errors)}." + " The network does no better." * (
                not gains
            )
        if self.constant.score is None:
            return ""
        usual, scores = problem.usual_answer, score_text(problem, self.constant.score)
        if target.task is Task.AMOUNTS:
            return (
                f"Always guessing the mean ({', '.join(map(_amount, usual[0]))}) scores {scores}."
            )
        if problem.rare_class is not None:
            scores = (
                f"{score_text(problem, self.constant.balanced_accuracy)}, with accuracy {scores}"
            )
        answer = quoted(target.in_words(target.class_numbers(usual)[0]))
        return f"Always guessing {answer} scores {scores}."

    def __str__(self) -> str:
        parts = (self.scores_in_words(), self.baselines_in_words(), _giveaway(self.problem))
        return " ".join(filter(None, parts))


def _amount(value: float) -> str:
    return compact(within(value, 0, 4), may_be_year=False)


def _giveaway(problem: Problem) -> str:
    """On an input that is the target under another name, as a share's adjusted close is."""
    data, rows = problem.data, spaced(problem.rows["train"], MOST_ROWS)
    others = len(data.inputs) - data.lags
    if data.origin != "table" or problem.target.task is not Task.AMOUNTS or others < 2:
        return ""
    x, y = (np.nan_to_num(standardised(own[rows])) for own in (data.x[:, :others], data.y))
    likeness = np.abs(y[:, 0] @ x) / len(rows)
    if len(rows) < FEWEST_ROWS or not likeness.max() > GIVEAWAY:
        return ""
    name = data.inputs[likeness.argmax()].title
    return f"{name} alone gives the answer: leave it out unless it is known beforehand."


def final_part(problem: Problem) -> str:
    """The test rows, sealed or not, or else the next best."""
    return "test" if len(problem.rows["test"]) else problem.held_out


def assess(problem: Problem, network: Network, part: str) -> Assessment:
    rows = problem.rows[part]
    outputs = network_outputs(network, problem.encoded(part, network.dtype)[0])
    errors: tuple[float, ...] = ()
    if problem.target.task is Task.AMOUNTS:
        with np.errstate(all="ignore"):
            missed = np.subtract(*problem.beside_truth(outputs, rows))
            errors = tuple(np.nan_to_num(np.abs(missed).mean(axis=0)).tolist())
    return Assessment(
        problem,
        part,
        measure(problem, network, part),
        Intervals() if part == "train" else intervals(problem, outputs, rows),
        judge(problem, problem.usual_outputs(rows), rows),
        errors,
        naive_errors(problem, rows),
    )
