"""An architecture: a list of layers, and the output function and loss that follow the last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import NamedTuple

from engine.net.layers.activation import Activation
from engine.net.layers.dense import Dense
from engine.net.layers.dropout import Dropout
from engine.net.layers.layer import Dims, Layer
from engine.net.losses import ClassWeights


class DenseLayout(NamedTuple):
    """The part of an architecture that can be drawn as neurons and edges."""

    places: tuple[int, ...]  # of the dense layers, in the list of layers
    sizes: tuple[int, ...]  # their inputs, the hidden layers, and the outputs
    activations: tuple[str, ...]  # one for each hidden layer


@dataclass(frozen=True)
class Architecture:
    inputs: Dims
    layers: tuple[Layer, ...]
    output: str
    loss: str
    class_weights: ClassWeights = ()

    @classmethod
    def fully_connected(
        cls, sizes: Sequence[int], activations: Sequence[str], output: str, loss: str
    ) -> "Architecture":
        layers: list[Layer] = []
        for neurons, name in zip(sizes[1:-1], activations, strict=True):
            layers += [Dense(neurons), Activation(name)]
        return cls((sizes[0],), (*layers, Dense(sizes[-1])), output, loss)

    def with_dropout(self) -> "Architecture":
        """For training. It has the same parameters."""
        layers: list[Layer] = []
        for layer in self.layers:
            layers += [layer, Dropout()] if isinstance(layer, Activation) else [layer]
        return replace(self, layers=tuple(layers))

    @cached_property
    def dims(self) -> list[Dims]:
        """Of the inputs, and of what each layer sends on."""
        return list(accumulate(self.layers, lambda x, layer: layer.output(x), initial=self.inputs))

    @cached_property
    def parameter_dims(self) -> list[Dims]:
        return [layer.parameters(x) for layer, x in zip(self.layers, self.dims, strict=False)]

    @cached_property
    def parameter_count(self) -> int:
        return sum(prod(dims) for dims in self.parameter_dims if dims)

    @cached_property
    def cost(self) -> int:
        """Multiplications for one row: what the time of a pass depends on."""
        return sum(layer.cost(x) for layer, x in zip(self.layers, self.dims, strict=False))

    @cached_property
    def signal_size(self) -> int:
        """The numbers in all signals for one row: what the memory of a pass depends on."""
        return sum(map(prod, self.dims))

    @property
    def outputs(self) -> int:
        return prod(self.dims[-1])

    @cached_property
    def dense(self) -> DenseLayout:
        places = tuple(i for i, layer in enumerate(self.layers) if isinstance(layer, Dense))
        sizes = (*(prod(self.dims[place]) for place in places), self.outputs)
        return DenseLayout(places, sizes, tuple(map(self.activation_after, places[:-1])))

    def activation_after(self, place: int) -> str:
        following = self.layers[place + 1 : place + 2]
        return next((own.name for own in following if isinstance(own, Activation)), "linear")

    def __str__(self) -> str:
        return "-".join(map(str, self.dense.sizes))
