"""A series with a network's forecasts along it and past its end: its main plot's numbers."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engine.analysis.forecast import ahead
from engine.arrays import Array
from engine.data.series import history
from engine.net.network import Network
from engine.training.model import Model, network_outputs
from engine.training.problem import Problem

MOST_ROWS = 400  # training rows that are drawn, at least: the latest
AHEAD_SHARE, MOST_AHEAD = 0.15, 24


@dataclass(frozen=True, eq=False)
class Forecasts:
    along: Array  # one step ahead, for the outlook's rows
    beyond: Array  # each from those before it


class Outlook:
    """The stretch of the series that is drawn. Sealed test rows get no forecast until `asked`."""

    def __init__(self, problem: Problem, asked: bool = False) -> None:
        data, timing = problem.data, problem.data.timing
        assert timing is not None
        self.problem, self.timing, self.asked = problem, timing, asked
        self.hides_test = problem.sealed and not asked
        held_out = len(data) - len(problem.rows["train"]) if problem.split == "time" else 0
        first = max(0, len(data) - held_out - max(MOST_ROWS, held_out // 2))
        self.is_whole = not first
        self.rows = np.arange(first, len(data))
        self.times, self.values = (
            own[0 if self.is_whole else -len(self.rows) :] for own in history(data)
        )
        if self.hides_test:
            self.rows = np.setdiff1d(self.rows, problem.rows["test"])
        self.steps = int(np.clip(AHEAD_SHARE * len(self.times), 1, MOST_AHEAD)) * data.is_series
        self.later_times = timing.step.after(self.times[-1], self.steps)
        self._x, _ = problem.encode(self.rows, np.dtype(float))
        self._level = problem.level(self.rows)

    @property
    def in_words(self) -> str:
        hidden = "The test rows are forecast once you ask for their score." * self.hides_test
        return (
            f"{'The latest part is shown. ' * (not self.is_whole)}{hidden}"
            or "Each step is forecast from the actual values before it."
        )

    def forecasts(self, network: Network) -> Forecasts:
        problem, beyond = self.problem, np.full(self.steps, np.nan)
        with suppress(ValueError):  # they ran away, or other inputs are needed
            _, beyond = ahead(
                Model(problem.inputs, network, problem.target), problem.data, self.steps
            )
        with np.errstate(all="ignore"):
            along = problem.target.decode(network_outputs(network, self._x), self._level)
        return Forecasts(along[:, 0], beyond)
