"""How small an error the data allows, so that noise is not mistaken for a fault.

An error here is the squared distance of outputs from targets, averaged over the rows.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.net.architecture import Architecture
from engine.net.layers.dense import Dense
from engine.net.network import Network
from engine.net.optimizers import adam
from engine.net.passes import Pass

NEIGHBOURS = (3, 10)
LINE_UPDATES = 120
LINE_RATE = 0.3
LINE_ROWS_PER_INPUT = 3  # with fewer, a straight line fits anything


def error_of(outputs: Array, y: Array) -> float:
    return float(np.nan_to_num(np.square(outputs - y).sum(axis=1).mean(), nan=np.inf))


def standardised(x: Array) -> Array:
    centred = x - x.mean(axis=0, dtype=float)
    spread = centred.std(axis=0)
    scaled: Array = np.nan_to_num(centred / np.where(spread > 0, spread, 1))
    return scaled


def _with_intercept(x: Array) -> Array:
    return np.column_stack([x, np.ones(len(x))])


def clash_error(x: Array, y: Array) -> float:
    """What is left when every row is learnt by heart: equal inputs with unequal targets."""
    same = (x[:, None] == x).all(axis=2)
    return error_of(same @ y / same.sum(axis=1, keepdims=True), y)


def reachable_error(x: Array, y: Array, outputs: Array) -> float:
    """The least error of a few simple methods, each asked about a row that it has not seen.

    They predict the targets, and also what the network's `outputs` leave unexplained.
    """
    x = standardised(x)
    distances = np.square(x).sum(axis=1) - 2 * x @ x.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    counts = [min(count, len(x) - 1) for count in NEIGHBOURS]
    nearest = np.argpartition(distances, [count - 1 for count in counts], axis=1)
    errors = [
        error_of(left[nearest[:, :count]].mean(axis=1), left)
        for left in (y, y - outputs)
        for count in counts
    ]
    if len(x) >= LINE_ROWS_PER_INPUT * x.shape[1]:
        x = _with_intercept(x)
        solver = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T)
        leverage = (x * solver.T).sum(axis=1, keepdims=True)
        errors.append(error_of(y + (x @ (solver @ y) - y) / (1 - leverage), y))
    return min(errors)


def straight_outputs(x: Array, y: Array, architecture: Architecture) -> Array:
    """The answers of the best network that has this output and loss but no hidden layer."""
    x = standardised(x)
    if architecture.output == "linear":
        rows = _with_intercept(x)
        fitted: Array = rows @ np.linalg.lstsq(rows, y)[0]
        return fitted
    line = replace(architecture, inputs=x.shape[1:], layers=(Dense(y.shape[1]),))
    parameters, *memory = np.zeros((3, line.parameter_count))
    through = Pass(Network(line, parameters), len(x))
    for update in range(1, LINE_UPDATES + 1):
        through.backward(x, y)
        adam(through.gradient.parameters, memory, LINE_RATE * (1 - update / LINE_UPDATES), update)
        parameters -= through.gradient.parameters
    return through.predict(x)
