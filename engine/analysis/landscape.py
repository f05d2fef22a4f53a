"""The loss around a run's path, in the plane that the path mostly lies in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, spaced
from engine.net.network import Network
from engine.training.loss_meter import LossMeter
from engine.training.run import Run
from engine.training.trainer import RUNAWAY

MOST_STEPS = 300  # of each path
MOST_ROWS = 500
WORK = 3e9  # multiplications
STACK_NUMBERS = 1_000_000
MARGIN = 0.3


@dataclass(frozen=True, eq=False)
class Landscape:
    across: Array
    up: Array
    losses: Array  # (up, across)
    paths: list[Array]  # (steps, 2) for each run
    captured: float  # the share of the paths' spread that lies in the plane
    rows: int  # training rows that the loss was measured on


def survey(runs: Sequence[Run], progress: Callable[[float], object] = bool) -> Landscape:
    """Runs must share a network and data. The plane goes through a lone run's end, and through
    several runs' start. `progress` may raise to cancel."""
    architecture, problem = runs[0].architecture, runs[0].problem
    if any(run.architecture != architecture for run in runs):
        raise ValueError("Networks with different activations do not share a landscape.")
    steps = max(2, min(MOST_STEPS, 10_000_000 // architecture.parameter_count // len(runs)))
    paths = []
    for run in runs:
        timeline = run.timeline
        paths.append(
            np.array(
                [timeline[i].parameters for i in spaced(np.arange(len(timeline)), steps)], float
            )
        )
    origin = paths[0][-1 if len(runs) == 1 else 0]
    offsets = np.vstack(paths) - origin
    if not offsets.any():
        raise ValueError("The weights have not moved yet. Train first, to lay a path.")
    _, spreads, directions = np.linalg.svd(offsets, full_matrices=False)
    plane = directions[:2]
    flat = [(path - origin) @ plane.T for path in paths]

    low, high = np.vstack(flat).min(axis=0), np.vstack(flat).max(axis=0)
    margin = MARGIN * np.maximum(high - low, 0.5 * (high - low).max())
    side = 41 if architecture.cost < 20_000 else 15
    across, up = np.linspace(low - margin, high + margin, side).T
    places = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    dtype = runs[0].latest.state.dtype
    most_rows = int(min(MOST_ROWS, max(32, WORK / architecture.cost / len(places))))
    x, y = (spaced(part, most_rows) for part in problem.encoded("train", dtype))
    size = max(
        1,
        STACK_NUMBERS // (2 * architecture.parameter_count + 4 * len(x) * architecture.signal_size),
    )
    losses = []
    for first in range(0, len(places), size):
        progress(first / len(places))
        with np.errstate(all="ignore"):
            stack = Network(
                architecture, (origin + places[first : first + size] @ plane).astype(dtype)
            )
            losses.append(np.asarray(LossMeter(stack, (x, y))()))
    heights = np.nan_to_num(np.concatenate(losses), nan=RUNAWAY, posinf=RUNAWAY)
    captured = float(np.square(spreads[:2]).sum() / np.square(spreads).sum())
    return Landscape(across, up, heights.reshape(side, side), flat, captured, len(x))
