"""A dropout layer switches neurons off at random, so that no other can rely on them.

    y = m x               m is 0 with probability p, and otherwise 1 / (1 − p)

    ∂L/∂x = m ∂L/∂y

The mean of m is 1, so a network predicts with this layer simply left out.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.net.layers.layer import Layer, Signal
from engine.net.steps import Steps


@dataclass(frozen=True)
class Dropout(Layer):
    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        m = y.mask = np.ones_like(y.value)
        forward: Steps = [partial(np.multiply, m, x.value, y.value)]
        backward: Steps = [partial(np.multiply, m, y.gradient, x.gradient)]
        return forward, backward


def fill_mask(m: Array, draws: Array, p: float) -> None:
    """m, from numbers drawn evenly between 0 and 1."""
    np.multiply(draws >= p, 1 / (1 - p), m)
