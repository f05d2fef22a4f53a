"""A dense layer: each neuron adds up all its inputs, each times a weight, and a bias.

    y = Wᵀ x + b          W[from, to]

    ∂L/∂W = x δᵀ          where δ = ∂L/∂y; the product also sums over the batch's rows
    ∂L/∂b = δ
    ∂L/∂x = W δ

b is kept as the last row of W, because a bias is a weight whose input is always 1. With a row of
ones under x, one product gives all of y, and one gives both ∂L/∂W and ∂L/∂b.
"""

from dataclasses import dataclass
from functools import partial
from math import prod

import numpy as np

from engine.arrays import Array
from engine.net.layers.layer import Dims, Layer, Signal
from engine.net.steps import Steps


@dataclass(frozen=True)
class Dense(Layer):
    neurons: int = 4

    def output(self, x: Dims) -> Dims:
        return (self.neurons,)

    def parameters(self, x: Dims) -> Dims:
        return prod(x) + 1, self.neurons

    def cost(self, x: Dims) -> int:
        return prod(self.parameters(x))

    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        dot = np.ndarray.dot if W.ndim == 2 else np.matmul  # dot is faster, but takes no stack
        weights, delta = W[..., :-1, :], y.gradient
        forward: Steps
        backward: Steps
        if x.with_ones is None:
            forward = [
                partial(dot, weights.mT, x.value, y.value),
                partial(np.add, y.value, W[..., -1:, :].mT, y.value),
            ]
            backward = [
                partial(dot, x.value, delta.mT, dW[..., :-1, :]),
                partial(np.add.reduce, delta, axis=-1, out=dW[..., -1, :]),
            ]
        else:  # the same, in half the calls
            forward = [partial(dot, W.mT, x.with_ones, y.value)]
            backward = [partial(dot, x.with_ones, delta.mT, dW)]
        if x.needs_gradient:
            backward += [partial(dot, weights, delta, x.gradient)]
        return forward, backward
