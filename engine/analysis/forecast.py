"""A series carried on past its end."""

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.series import history
from engine.data.timing import Step
from engine.training.model import Model

MOST_AHEAD = 10_000


def unlisted_times(step: Step, times: Array, values: Array) -> Array:
    """The steps that have no row on the way to each value that is NaN."""
    skipped = (np.diff(step.places(times)) - 1).clip(0) * np.isnan(values[1:])
    _check_steps(int(skipped.sum()))
    stretches = (step.after(times[row], skipped[row]) for row in np.flatnonzero(skipped))
    return np.concatenate([times[:0], *stretches])


def _check_steps(count: int) -> None:
    if count > MOST_AHEAD:
        raise ValueError(f"A series can be carried at most {MOST_AHEAD:,} steps, not {count:,}.")


def fill_in(model: Model, step: Step, times: Array, values: Array, others: Array) -> Array:
    """The values, with the network's answer for each that is NaN. Later ones build on it.

    The rows are in order of time, and `others` has their inputs but for the past values.
    """
    values, places, back = values.copy(), step.places(times), np.arange(1, model.inputs.lags + 1)
    unknown = np.flatnonzero(np.isnan(values))
    _check_steps(len(unknown))
    for row in unknown:
        earlier = np.searchsorted(places[:row], places[row] - back, "right") - 1
        if earlier.min() >= 0 and not np.isnan(values[earlier]).any():
            values[row] = model.predict(np.append(others[row], values[earlier])[None])[0, 0]
    return values


def ahead(model: Model, data: Dataset, steps: int) -> tuple[Array, Array]:
    """The next times after the series' end, and their values."""
    if data.timing is None or not data.is_series:
        raise ValueError(
            "Only a series can be carried on: dates and one amount. Other inputs' future is not "
            "known, so leave them out and train again."
        )
    if not isinstance(steps, int) or not 1 <= steps <= MOST_AHEAD:
        raise ValueError(f"A series can be carried from 1 to {MOST_AHEAD:,} steps, not {steps}.")
    times, values = (own[-data.lags - 1 :] for own in history(data))
    times = np.append(times, data.timing.step.after(times[-1], steps))
    values = np.append(values, np.full(steps, np.nan))
    others = times[:, None][:, : len(data.inputs) - data.lags]
    return times[-steps:], fill_in(model, data.timing.step, times, values, others)[-steps:]
