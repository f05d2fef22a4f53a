"""How a network does on the held-out rows, beside a constant answer and a straight line."""

from functools import cached_property
from math import sqrt

import numpy as np

from engine.arrays import Array, spaced
from engine.data.task import Task
from engine.net.network import Network
from engine.training.diagnosis.layer_stats import sample
from engine.training.metrics import judge, row_scores
from engine.training.model import network_outputs
from engine.training.problem import Problem
from engine.training.simple_fits import straight_outputs

MOST_ROWS = 3000
LINE_CELLS, FEWEST_LINE_ROWS = 150_000, 300
LINE_PENALTY = 1.0  # times the rows
CLEAR = 1.3  # standard errors: one chance in ten


class Standing:
    """Use it under `np.errstate(all="ignore")`."""

    def __init__(self, problem: Problem, network: Network, part: str = "") -> None:
        self.problem, self._network, part = problem, network, part or problem.held_out
        self.rows = spaced(problem.rows[part], MOST_ROWS)
        self._x = spaced(problem.encoded(part, network.dtype)[0], MOST_ROWS)
        self.outputs = np.nan_to_num(network_outputs(network, self._x))
        self.given, self.truth = problem.beside_truth(self.outputs, self.rows)
        self.measures = judge(problem, self.outputs, self.rows)
        self.score = self.score_of(self.outputs)

    def score_of(self, outputs: Array) -> float:
        return judge(self.problem, outputs, self.rows).lead(self.problem) or 0.0

    @property
    def error(self) -> float:
        """Squared, in the target's own units or in probabilities, so any two runs compare."""
        return float(np.nan_to_num(np.square(self.given - self.truth).mean(), nan=np.inf))

    @property
    def mean_error(self) -> float:
        return float(np.abs(self.given - self.truth).mean())

    @property
    def constant(self) -> Array:
        return self.problem.usual_outputs(self.rows)

    @cached_property
    def line(self) -> Array:
        problem, architecture = self.problem, self._network.architecture
        width = problem.inputs.width * (
            1 if problem.target.task is Task.AMOUNTS else architecture.outputs
        )
        x, y = sample(problem, self._network.dtype, max(FEWEST_LINE_ROWS, LINE_CELLS // width))
        return straight_outputs(
            x.astype(float), y.astype(float), architecture, self._x, LINE_PENALTY
        )

    def is_clearly_behind(self, outputs: Array, margin: float) -> bool:
        if self.measures.score is None:
            return False
        gains = np.subtract(
            *(row_scores(self.problem, own, self.rows) for own in (outputs, self.outputs))
        )
        return bool(gains.mean() > max(margin, CLEAR * gains.std() / sqrt(len(gains))))
