"""The held-out pictures with their answers, mistakes first: the main plot for pictures."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import GOLDEN, Array, spaced
from engine.net.network import Network
from engine.phrases import counted
from engine.training.model import network_outputs
from engine.training.parts import PARTS
from engine.training.problem import Problem


@dataclass(frozen=True, eq=False)
class Verdicts:
    problem: Problem
    rows: Array  # of the data
    actual: Array  # (rows, targets): class numbers, or amounts
    said: Array

    @classmethod
    def of(cls, problem: Problem, network: Network, most_rows: int | None = None) -> "Verdicts":
        rows, target = problem.rows[problem.held_out], problem.target
        x, y = problem.encoded(problem.held_out, network.dtype)
        rows, x, y = (spaced(own, most_rows or len(rows)) for own in (rows, x, y))
        outputs = np.nan_to_num(network_outputs(network, x))
        if target.classes:
            actual, said = target.choose(y), target.choose(outputs)
            # Within each kind they keep one mixed order, so that they do not dance in training.
            order = np.lexsort([rows * GOLDEN % 1, (actual == said).all(axis=1)])
        else:
            said, actual = problem.beside_truth(outputs, rows)
            order = np.argsort(-np.abs(said - actual).sum(axis=1), kind="stable")
        return cls(problem, rows[order], actual[order], said[order])

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_wrong(self) -> Array:
        return np.asarray(
            (self.actual != self.said).any(axis=1) & bool(self.problem.target.classes)
        )

    def only(self, actual: int, said: int) -> "Verdicts":
        """Those in one cell of the confusion matrix."""
        kept = (self.actual[:, 0] == actual) & (self.said[:, 0] == said)
        return Verdicts(self.problem, self.rows[kept], self.actual[kept], self.said[kept])

    def caption(self, place: int) -> tuple[str, str]:
        """The answer and, if that is not it, the truth."""
        target = self.problem.target
        said, actual = (target.in_words(own[place]) for own in (self.said, self.actual))
        return said, actual * (actual != said)

    @property
    def in_words(self) -> str:
        problem = self.problem
        pictures = counted(len(self), f"{PARTS[problem.held_out]} picture")
        if len(self) < len(problem.rows[problem.held_out]):
            pictures = f"a sample of {pictures}"
        if not problem.target.classes:
            return f"{pictures.capitalize()}, the worst first."
        return f"{int(self.is_wrong.sum()):,} wrong of {pictures}, shown first."
