"""A network's dense layers as neurons and edges, for the graph, typed weights and formulas."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.net.architecture import DenseLayout

BIAS = -1


class Parameter(NamedTuple):
    """One weight or, with the source BIAS, one bias."""

    layer: int  # counts the dense layers alone
    source: int
    target: int


class DensePart:
    def __init__(self, layout: DenseLayout, matrices: list[Array]) -> None:
        self.sizes, self.activations = layout.sizes, layout.activations
        self.matrices = matrices  # W[from, to], with the biases as the last row
        self.weights = [W[..., :-1, :] for W in matrices]

    @property
    def parameters(self) -> Array:
        """A flat copy of them all."""
        return np.concatenate([W.ravel() for W in self.matrices])

    def has(self, which: Parameter) -> bool:
        sizes = self.sizes[which.layer :]
        return len(sizes) > 1 and which.source < sizes[0] and which.target < sizes[1]

    def __getitem__(self, which: Parameter) -> float:
        return float(self.matrices[which.layer][which.source, which.target])

    def __setitem__(self, which: Parameter, value: float) -> None:
        self.matrices[which.layer][which.source, which.target] = value
