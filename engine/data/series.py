"""A series: a target whose own past values are among its inputs."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Column, Dataset
from engine.data.timing import Step

USUAL_LAGS = 8  # without a season
LONGEST_SEASON = 60  # that the lags reach over
FEWEST_ROWS = 4  # that the lags must leave
MOST_CELLS = 60_000_000


def usual_lags(step: Step, rows: int) -> int:
    """Just over a season, or two short ones. No value is looked at, so no test row tells."""
    season = next((own for own in step.seasons if own <= LONGEST_SEASON), USUAL_LAGS - 1)
    wanted = 2 * season if step.seasons and season < USUAL_LAGS else season + 1
    return max(1, min(wanted, rows // 4))


def values_back(times: Array, values: Array, step: Step, steps: Array) -> Array:
    """(rows, steps): the value so many steps before each of these sorted times.

    A gap has the last value before it, so nothing is known ahead of time. NaN before the first.
    """
    places, known = step.places(times), ~np.isnan(values)
    found = np.searchsorted(places[known], places[:, None] - steps, "right")
    return np.asarray(np.concatenate([[np.nan], values[known]])[found])


def with_lags(data: Dataset, lags: int) -> Dataset:
    """In order of time, with more inputs, and without the first rows, which have no such past."""
    assert data.timing is not None and data.row_numbers is not None
    timing, target = data.timing, data.targets[0]
    rows = np.argsort(timing.times, kind="stable")[: np.count_nonzero(~np.isnan(timing.times))]
    times, values = timing.times[rows], data.y[rows, 0]
    first = int(np.searchsorted(timing.step.places(times), lags))
    if len(rows) - first < FEWEST_ROWS:
        raise ValueError(
            f"lags is {lags:,}, but {target.name} has a history of only {len(rows):,} values. "
            "Use fewer lags."
        )
    if len(rows) * lags > MOST_CELLS:
        raise ValueError(
            f"{lags:,} lags of {len(rows):,} rows pass the limit of {MOST_CELLS:,} cells."
        )
    past = values_back(times, values, timing.step, np.arange(1, lags + 1))
    columns = [
        Column(f"{back} back: {target.name}", unit=target.unit, decimal=target.decimal)
        for back in range(1, lags + 1)
    ]
    lead_in, rows = np.column_stack([times, values])[:first], rows[first:]
    return replace(
        data,
        inputs=(*data.inputs, *columns),
        x=np.hstack([data.x[rows], past[first:]]),
        y=data.y[rows],
        row_numbers=data.row_numbers[rows],
        timing=replace(timing, times=times[first:], lags=lags, lead_in=lead_in),
    )


def history(data: Dataset) -> tuple[Array, Array]:
    """The times and the values of the whole series, of which the data's rows are the last."""
    assert data.timing is not None
    times, values = data.timing.lead_in.T
    return np.concatenate([times, data.timing.times]), np.concatenate([values, data.y[:, 0]])
