"""The forecasts that need no network."""

import numpy as np

from engine.arrays import Array
from engine.data.series import history, values_back
from engine.training.problem import Problem

LAST_VALUE, LAST_SEASON = "the last value", "the same time last season"


def naive_errors(problem: Problem, rows: Array) -> dict[str, float]:
    """The mean absolute error of repeating an earlier value, for a target with a past.

    Where there are several seasons, such as the week and the year, the training rows choose.
    """
    data, train = problem.data, problem.rows["train"]
    if data.timing is None or not data.lags:
        return {}
    backs = np.array([1, *data.timing.step.seasons])
    errors = np.abs(values_back(*history(data), data.timing.step, backs)[-len(data) :] - data.y)
    found = {LAST_VALUE: float(errors[rows, 0].mean())}
    seasons = [
        own
        for own in errors.T[1:]
        if np.isfinite(own[rows]).all() and np.isfinite(own[train]).any()
    ]
    if seasons:
        found[LAST_SEASON] = float(
            min(seasons, key=lambda own: np.nanmean(own[train]))[rows].mean()
        )
    return found
