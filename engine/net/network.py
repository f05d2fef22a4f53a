"""A network: an architecture, and a number for each of its parameters.

All parameters lie in one flat array, so that an optimizer moves them in a few numpy calls, and
each layer's W is a view of it. One more axis in front makes a stack of networks, which train in
the same calls as one.
"""

from functools import cached_property
from math import prod

import numpy as np

from engine.arrays import Array
from engine.net.architecture import Architecture
from engine.net.dense_part import DensePart


class Network:
    def __init__(self, architecture: Architecture, parameters: Array) -> None:
        self.architecture = architecture
        self.parameters = parameters
        self.dtype = parameters.dtype
        self.stack = parameters.shape[:-1]  # () for a single network
        self.arrays: list[Array] = []  # each layer's W, which is empty if it has no parameters
        end = 0
        for dims in architecture.parameter_dims:
            dims = dims or (0,)
            start, end = end, end + prod(dims)
            self.arrays.append(parameters[..., start:end].reshape(*self.stack, *dims))

    @cached_property
    def weights(self) -> list[Array]:
        return [W[..., :-1, :] for W in self.arrays if W.size]

    @cached_property
    def biases(self) -> list[Array]:
        return [W[..., -1, :] for W in self.arrays if W.size]

    @cached_property
    def dense(self) -> DensePart:
        layout = self.architecture.dense
        return DensePart(layout, [self.arrays[place] for place in layout.places])

    def zeros_like(self) -> "Network":
        """The same layout filled with zeros: a gradient has a number for every parameter."""
        return Network(self.architecture, np.zeros(self.parameters.shape, self.dtype))
