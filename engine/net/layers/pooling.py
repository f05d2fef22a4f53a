"""Pooling halves each map's height and width: four cells become their largest, or their mean.

    max       y = the largest x of the four      ∂L/∂x = ∂L/∂y for that one, and 0 for the rest
    average   y = the mean of the four           ∂L/∂x = ∂L/∂y / 4

Of equal cells, only one counts as the largest. An odd last line or column is left out.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.net.layers.layer import Dims, Layer, Signal, as_maps
from engine.net.steps import Steps, aligned, constant

POOLS = {"max": "Max", "average": "Average", "none": "None"}


@dataclass(frozen=True)
class Pooling(Layer):
    kind: str = "max"

    def output(self, x: Dims) -> Dims:
        channels, height, width = x
        return channels, height // 2, width // 2

    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        """First each two lines become one, and then each two columns of that."""
        _, height, width = y.dims
        x.gradient.fill(0)
        cells, dx = (
            as_maps(own, x.dims)[..., : 2 * height, : 2 * width, :] for own in (x.value, x.gradient)
        )
        pooled, dy = as_maps(y.value, y.dims), as_maps(y.gradient, y.dims)
        halved, d_halved = aligned((2, *_lines(cells)[0].shape), pooled.dtype)
        halve = _larger if self.kind == "max" else _mean
        down, back_up = halve(_lines(cells), _lines(dx), halved, d_halved)
        across, back_across = halve(_columns(halved), _columns(d_halved), pooled, dy)
        return down + across, back_across + back_up if x.needs_gradient else []


Pair = tuple[Array, Array]


def _lines(maps: Array) -> Pair:
    return maps[..., ::2, :, :], maps[..., 1::2, :, :]


def _columns(maps: Array) -> Pair:
    return maps[..., ::2, :], maps[..., 1::2, :]


def _larger(x: Pair, dx: Pair, y: Array, dy: Array) -> tuple[Steps, Steps]:
    first_wins = np.empty(y.shape, bool)
    return [partial(np.maximum, *x, out=y)], [
        partial(np.greater_equal, *x, first_wins),
        partial(np.multiply, dy, first_wins, dx[0]),
        partial(np.subtract, dy, dx[0], dx[1]),
    ]


def _mean(x: Pair, dx: Pair, y: Array, dy: Array) -> tuple[Steps, Steps]:
    half = constant(0.5, y)
    return [partial(np.add, *x, y), partial(np.multiply, y, half, y)], [
        partial(np.multiply, dy, half, own) for own in dx
    ]
