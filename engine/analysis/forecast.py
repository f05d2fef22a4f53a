"""A series carried on past its end, and the forecasts that need no network."""

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.series import history, values_back
from engine.data.timing import Step
from engine.training.model import Model
from engine.training.problem import Problem

MOST_AHEAD = 10_000
LAST_VALUE, LAST_SEASON = "the last value", "the same time last season"


def fill_in(model: Model, step: Step, times: Array, values: Array, others: Array) -> Array:
    """The values, with the network's answer for each that is NaN. Later ones build on it.

    The rows are in order of time, and `others` has their inputs but for the past values.
    """
    values, places, back = values.copy(), step.places(times), np.arange(1, model.inputs.lags + 1)
    unknown = np.flatnonzero(np.isnan(values))
    if len(unknown) > MOST_AHEAD:
        raise ValueError(
            f"A series can be carried at most {MOST_AHEAD:,} steps, not {len(unknown):,}."
        )
    for row in unknown:
        earlier = np.searchsorted(places[:row], places[row] - back, "right") - 1
        if earlier.min() >= 0 and not np.isnan(values[earlier]).any():
            values[row] = model.predict(np.append(others[row], values[earlier])[None])[0, 0]
    return values


def ahead(model: Model, data: Dataset, steps: int) -> tuple[Array, Array]:
    """The next times after the series' end, and their values."""
    if data.timing is None or not data.is_series:
        raise ValueError(
            "Only a series can be carried on: a table of dates and values, with no other inputs, "
            "since their future is not known."
        )
    if not isinstance(steps, int) or not 1 <= steps <= MOST_AHEAD:
        raise ValueError(f"A series can be carried from 1 to {MOST_AHEAD:,} steps, not {steps}.")
    times, values = (own[-data.lags - 1 :] for own in history(data))
    times = np.append(times, data.timing.step.after(times[-1], steps))
    values = np.append(values, np.full(steps, np.nan))
    others = times[:, None][:, : len(data.inputs) - data.lags]
    return times[-steps:], fill_in(model, data.timing.step, times, values, others)[-steps:]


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
