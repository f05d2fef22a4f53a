"""A network's answers beside the truth, for rows that it has not learnt from if there are any."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, spaced
from engine.data.task import Task
from engine.net.network import Network
from engine.training.model import network_outputs
from engine.training.parts import PARTS
from engine.training.problem import Problem

MOST_ROWS, MOST_RARE = 500, 100


@dataclass(frozen=True, eq=False)
class Answers:
    """Arrays have an entry for each row."""

    truth: Array  # an amount, or a class's number
    given: Array  # the amount given, or the probability given to the true class
    right: Array | None  # in classification


class AnswerSheet:
    """The rows that are asked about. `output` picks among several targets."""

    def __init__(self, problem: Problem, output: int = 0) -> None:
        self.problem, self.output = problem, output
        self.part = problem.held_out
        rows = problem.rows[self.part]
        self.rows = spaced(rows, MOST_ROWS)
        if problem.rare_class is not None:  # which a sample would all but leave out
            rare = rows[problem.target.strata(problem.data.y[rows]) == problem.rare_class]
            self.rows = np.union1d(self.rows, spaced(rare, MOST_RARE))
        self._x, self._y = problem.encode(self.rows, np.dtype(float))

    @property
    def in_words(self) -> str:
        count, part = len(self.problem.rows[self.part]), PARTS[self.part]
        if len(self.rows) < count:
            return f"The marks are {len(self.rows):,} of the {count:,} {part} rows."
        return f"Each mark is one of the {count:,} {part} rows."

    def answers(self, network: Network) -> Answers:
        target, outputs = self.problem.target, np.nan_to_num(network_outputs(network, self._x))
        if target.task is Task.AMOUNTS:
            given, truth = self.problem.beside_truth(outputs, self.rows)
            return Answers(truth[:, self.output], given[:, self.output], None)
        right = target.choose(outputs) == target.choose(self._y)
        if self.problem.data.is_truth_table:
            right &= ~target.undecided(outputs)
        if target.task.picks_one:
            truth = self._y.argmax(axis=1)
            return Answers(truth, outputs[np.arange(len(truth)), truth], right.all(axis=1))
        truth, second = self._y[:, self.output].astype(int), outputs[:, self.output]
        return Answers(truth, np.where(truth, second, 1 - second), right[:, self.output])
