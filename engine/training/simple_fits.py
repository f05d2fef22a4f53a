"""How small an error the data allows, so that noise is neither learnt nor taken for a fault.

An error here is the squared distance of outputs from targets, averaged over the rows.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Array, scale_of
from engine.data.copies import originals
from engine.net.architecture import Architecture
from engine.net.layers.dense import Dense
from engine.net.losses import add_penalty_gradient
from engine.net.network import Network
from engine.net.optimizers import adam
from engine.net.passes import Pass

NEIGHBOURS = (3, 10)
LINE_UPDATES = 120
LINE_RATE = 0.3
PRODUCT_INPUTS, PRODUCT_TARGETS = 100, 10
CLEARLY = 4.5  # standard errors
LINE_ROWS_PER_INPUT = 1.5  # with fewer, a straight line is no guide


def error_of(outputs: Array, y: Array) -> float:
    return float(np.nan_to_num(np.square(outputs - y).sum(axis=1).mean(), nan=np.inf))


def standardised(x: Array, like: Array | None = None) -> Array:
    like = x if like is None else like
    mean = like.mean(axis=0, dtype=float)
    return np.asarray(
        np.nan_to_num((x - mean) / scale_of((like - mean).std(axis=0), mean, like.dtype))
    )


def _with_intercept(x: Array) -> Array:
    return np.column_stack([x, np.ones(len(x))])


def clash_error(x: Array, y: Array) -> float:
    """What is left when every row is learnt by heart: equal inputs with unequal targets."""
    same = (x[:, None] == x).all(axis=2)
    return error_of(same @ y / same.sum(axis=1, keepdims=True), y)


def reachable_error(x: Array, y: Array, outputs: Array | None = None) -> float:
    """The least error of a few simple methods, each asked about a row that it has not seen.

    They predict the targets, and also what any network's `outputs` leave unexplained.
    """
    if (firsts := originals(x)) is not None:  # a copy would give its row away
        rows = np.unique(firsts)
        x, y, outputs = x[rows], y[rows], None if outputs is None else outputs[rows]
    if len(x) < 3:
        return np.inf
    x = standardised(x)
    distances = np.square(x).sum(axis=1) - 2 * x @ x.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    counts = [min(count, len(x) - 1) for count in NEIGHBOURS]
    nearest = np.argpartition(distances, [count - 1 for count in counts], axis=1)
    errors = [
        error_of(left[nearest[:, :count]].mean(axis=1), left)
        for left in ([y] if outputs is None else [y, y - outputs])
        for count in counts
    ]
    if len(x) >= LINE_ROWS_PER_INPUT * x.shape[1]:
        x = _with_intercept(x)
        solver = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T)
        leverage = (x * solver.T).sum(axis=1, keepdims=True)
        errors.append(error_of(y + (x @ (solver @ y) - y) / (1 - leverage), y))
    return min(errors)


def follows_a_product(x: Array, y: Array) -> bool:
    """Whether a target clearly goes with two inputs' product, as XOR does. Among many inputs, the
    simple methods take that for noise."""
    x = standardised(x[:, :PRODUCT_INPUTS])
    return any(
        (np.square((x.T * own) @ x) > CLEARLY**2 * np.square(x.T * own) @ np.square(x) + 1e-9).any()
        for own in (y - y.mean(axis=0)).T[:PRODUCT_TARGETS]
    )


def straight_outputs(
    x: Array, y: Array, architecture: Architecture, asked: Array | None = None, penalty: float = 0.0
) -> Array:
    """The answers of the best network that has this output and loss but no hidden layer.

    They are for the rows that it learns from, unless others are `asked`.
    """
    x, asked = standardised(x), standardised(x if asked is None else asked, x)
    if architecture.output == "linear":
        ridge = np.sqrt(penalty) * np.eye(x.shape[1], x.shape[1] + 1)
        rows, targets = np.vstack([_with_intercept(x), ridge]), np.pad(y, [(0, len(ridge)), (0, 0)])
        return np.asarray(_with_intercept(asked) @ np.linalg.lstsq(rows, targets)[0])
    line = replace(architecture, inputs=x.shape[1:], layers=(Dense(y.shape[1]),))
    parameters, *memory = np.zeros((3, line.parameter_count))
    through = Pass(network := Network(line, parameters), len(x))
    for update in range(1, LINE_UPDATES + 1):
        through.backward(x, y)
        add_penalty_gradient(through.gradient.weights[0], network.weights[0], 0, penalty)
        adam(through.gradient.parameters, memory, LINE_RATE * (1 - update / LINE_UPDATES), update)
        parameters -= through.gradient.parameters
    return Pass(network, len(asked)).predict(asked)
