"""An activation layer bends each number by itself. Without one, dense layers stay a straight line.

    a = f(z)

    ∂L/∂z = f′(z) ∂L/∂a

Each f and its slope f′ are in engine/net/activations.py.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.net.activations import ACTIVATIONS
from engine.net.layers.layer import Layer, Signal
from engine.net.steps import Steps


@dataclass(frozen=True)
class Activation(Layer):
    name: str = "tanh"

    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        f = ACTIVATIONS[self.name]
        forward = f.apply(x.value, y.value)
        backward = f.slope(x.value, y.value, x.gradient)
        return forward, [*backward, partial(np.multiply, x.gradient, y.gradient, x.gradient)]
