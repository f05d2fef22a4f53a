"""A network's shape and its parameters.

All parameters lie in one flat array, so that an optimizer moves them in a few numpy calls.
Each layer is a view of it: the matrix W[from, to], with the biases as one more row.
A leading axis on that array makes it a stack of networks of the same shape.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Array


@dataclass(frozen=True)
class Shape:
    sizes: tuple[int, ...]  # inputs, hidden layers, outputs
    activations: tuple[str, ...]  # one for each hidden layer
    output: str
    loss: str

    @cached_property
    def parameter_count(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))


BIAS = -1


class Parameter(NamedTuple):
    """One weight or, with the source BIAS, one bias."""

    layer: int
    source: int
    target: int


class Network:
    def __init__(self, shape: Shape, parameters: Array) -> None:
        self.shape = shape
        self.parameters = parameters
        self.dtype = parameters.dtype
        self.stack = parameters.shape[:-1]  # () for a single network
        self.matrices: list[Array] = []
        start = 0
        for inputs, outputs in pairwise(shape.sizes):
            end = start + (inputs + 1) * outputs
            self.matrices.append(parameters[..., start:end].reshape(*self.stack, -1, outputs))
            start = end

    @property
    def weights(self) -> list[Array]:
        return [matrix[..., :-1, :] for matrix in self.matrices]

    @property
    def biases(self) -> list[Array]:
        return [matrix[..., -1, :] for matrix in self.matrices]

    def has(self, which: Parameter) -> bool:
        sizes = self.shape.sizes[which.layer :]
        return len(sizes) > 1 and which.source < sizes[0] and which.target < sizes[1]

    def __getitem__(self, which: Parameter) -> float:
        return float(self.matrices[which.layer][which.source, which.target])

    def __setitem__(self, which: Parameter, value: float) -> None:
        self.matrices[which.layer][which.source, which.target] = value

    def zeros_like(self) -> "Network":
        """The same layout filled with zeros: a gradient has a number for every parameter."""
        return Network(self.shape, np.zeros_like(self.parameters))
