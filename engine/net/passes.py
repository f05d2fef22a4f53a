"""The forward and the backward pass. Training, plots and the backprop view all use these.

On paper a layer is z = x W + b, with one row of x for each example. Here the arrays are kept
the other way round, (neurons, rows), and what a layer sends on ends with a row of ones. The
biases are the last row of the layer's matrix, so one product gives the whole of z.
"""

from itertools import accumulate, groupby, pairwise

import numpy as np

from engine.arrays import Array
from engine.net.activations import ACTIVATIONS
from engine.net.losses import OUTPUTS, PAIRS
from engine.net.network import Network


def with_ones(x: Array, dtype: np.dtype) -> Array:
    """Rows of inputs, each followed by the 1 that multiplies the biases."""
    rows = np.ones((len(x), x.shape[1] + 1), dtype)
    rows[:, :-1] = x
    return rows


class Layer:
    """One layer's numbers, as views of arrays that are made once."""

    z: Array
    a: Array

    def __init__(self, matrix: Array, gradient: Array, numbers: Array) -> None:
        self.matrix_t = matrix.mT
        self.weights = matrix[..., :-1, :]
        self.gradient = gradient
        self.z, self.a, self.slope, self.delta = numbers[:4, ..., : matrix.shape[-1], :]
        self.delta_t = self.delta.mT
        self.sent = numbers[1]  # a, and the row of ones


class Pass:
    """Room to send a fixed number of rows through a network, and their error back.

    With `dropout`, the caller fills `keep` before each pass: 0 for a neuron that is dropped,
    and 1 / (1 − dropout) for the others.
    """

    def __init__(
        self, network: Network, rows: int, gradient: Network | None = None, dropout: bool = False
    ) -> None:
        shape = network.shape
        self.rows = rows
        self.gradient = gradient or network.zeros_like()
        self._dot = np.matmul if network.stack else np.ndarray.dot  # dot is the faster
        self._loss = PAIRS[shape.output, shape.loss]
        self._output = OUTPUTS[shape.output].apply

        # z, a, slope and δ of every hidden layer; with dropout also what is left of a, and why.
        edges = [0, *accumulate(size + 1 for size in shape.sizes[1:-1])]
        numbers = np.zeros((6 if dropout else 4, *network.stack, edges[-1], rows), network.dtype)
        numbers[1::3, ..., [edge - 1 for edge in edges[1:]], :] = 1
        own = [numbers[..., start:end, :] for start, end in pairwise(edges)]
        own.append(np.zeros((4, *network.stack, shape.sizes[-1], rows), network.dtype))
        self.layers = list(map(Layer, network.matrices, self.gradient.matrices, own))
        self.last = self.layers[-1]
        self.keep = numbers[5] if dropout else None

        self._forward = []
        for layer, name, views in zip(self.layers, shape.activations, own, strict=False):
            masked = (views[5, ..., :-1, :], views[4, ..., :-1, :]) if dropout else None
            layer.sent = views[4] if dropout else layer.sent
            self._forward.append((layer, ACTIVATIONS[name].apply, masked))
        self._backward = list(zip(self.layers[:0:-1], self.layers[-2::-1], strict=True))
        self._hidden_slopes = numbers[2]

        # Neighbouring layers with one activation get their slopes in one call.
        self._slopes = []
        first = 0
        for name, group in groupby(shape.activations):
            last = first + len(list(group))
            z, a, slope = numbers[:3, ..., edges[first] : edges[last], :]
            self._slopes.append((ACTIVATIONS[name].slope, z, a, slope))
            first = last

    def forward(self, x: Array) -> Array:
        """From x, (inputs + 1, rows), to the last layer's z."""
        dot = self._dot
        for layer, activate, masked in self._forward:
            dot(layer.matrix_t, x, layer.z)
            activate(layer.z, layer.a)
            if masked:
                np.multiply(layer.a, *masked)
            x = layer.sent
        dot(self.last.matrix_t, x, self.last.z)
        return self.last.z

    def predict(self, x: Array) -> Array:
        """The network's outputs, (outputs, rows)."""
        self._output(self.forward(x), self.last.a)
        return self.last.a

    def loss_terms(self, x: Array, y: Array) -> Array:
        return self._loss.terms(self.forward(x), y)

    def backward(self, x: Array, y: Array) -> None:
        """Go forward, then back. Leaves in `gradient` the sum of the rows' gradients."""
        dot = self._dot
        self._loss.delta(self.predict(x), y, self.last.delta)
        for slope_of, z, a, slope in self._slopes:
            slope_of(z, a, slope)
        if self.keep is not None:
            self._hidden_slopes *= self.keep
        for layer, before in self._backward:
            dot(before.sent, layer.delta_t, layer.gradient)  # ∂loss/∂W = a δ
            dot(layer.weights, layer.delta, before.delta)  # δ = (W δ) f'(z)
            before.delta *= before.slope
        first = self.layers[0]
        dot(x, first.delta_t, first.gradient)
