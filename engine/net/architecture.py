"""An architecture: a list of layers, and the output function and loss that follow the last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

from engine.net.activations import ACTIVATIONS
from engine.net.layers.activation import Activation
from engine.net.layers.convolution import Convolution
from engine.net.layers.dense import Dense
from engine.net.layers.dropout import Dropout
from engine.net.layers.layer import Dims, Layer
from engine.net.layers.pooling import Pooling
from engine.net.losses import ClassWeights


class DenseLayout(NamedTuple):
    """The part of an architecture that can be drawn as neurons and edges."""

    places: tuple[int, ...]  # of the dense layers, in the list of layers
    sizes: tuple[int, ...]  # their inputs, the hidden layers, and the outputs
    activations: tuple[str, ...]  # one for each hidden layer


class Convolutions(NamedTuple):
    """The part before it, for pictures."""

    filters: tuple[int, ...] = ()
    kernel: int = 3
    pool: str = "max"
    activation: str = "relu"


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

    def after_convolutions(self, picture: Dims, plan: Convolutions) -> "Architecture":
        """These layers, fed by convolutions of a picture of (channels, height, width)."""
        layers: list[Layer] = []
        for filters in plan.filters:
            layers += [Convolution(filters, plan.kernel), Activation(plan.activation)]
            layers += [Pooling(plan.pool)] * (plan.pool != "none")
        made = replace(self, inputs=picture, layers=(*layers, *self.layers))
        for place, dims in enumerate(made.dims[1:]):
            if min(dims) < 1:
                number = 1 + place * len(plan.filters) // len(layers)
                _, height, width = made.dims[place]
                step = (
                    "the pooling after" if isinstance(layers[place], Pooling) else "the kernel of"
                )
                raise ValueError(
                    f"A picture of {picture[2]} × {picture[1]} has shrunk to {width} × {height}, "
                    f"too small for {step} convolution {number}. Use fewer convolutions, a "
                    "smaller kernel, no pooling or larger pictures."
                )
        return made

    @cached_property
    def convolutions(self) -> Convolutions:
        own = [layer for layer in self.layers if isinstance(layer, Convolution)]
        pools = (layer.kind for layer in self.layers if isinstance(layer, Pooling))
        if not own:
            return Convolutions()
        filters = tuple(layer.filters for layer in own)
        return Convolutions(filters, own[0].kernel, next(pools, "none"), self.activation_after(0))

    @cached_property
    def quickest(self) -> "Architecture":
        """The same function, with less work.

        Where an activation only rises, the largest of four cells is the same one before it and
        after, so pooling goes first. And a line that pooling would leave out is never made.
        """
        if not self.convolutions.filters:
            return self
        layers = list(self.layers)
        for place, (layer, following) in enumerate(pairwise(self.layers)):
            rises = isinstance(layer, Activation) and ACTIVATIONS[layer.name].rises
            if rises and following == Pooling("max"):
                layers[place : place + 2] = following, layer
        _, height, width = self.dims[end := self.dense.places[0]]
        for place, layer in reversed(list(enumerate(layers[:end]))):
            if isinstance(layer, Pooling):
                height, width = 2 * height, 2 * width
            elif isinstance(layer, Convolution):
                layers[place] = replace(layer, size=(height, width))
                height, width = height + layer.kernel - 1, width + layer.kernel - 1
        return replace(self, layers=tuple(layers))

    def with_dropout(self) -> "Architecture":
        """For training. It has the same parameters."""
        layers: list[Layer] = []
        for layer, x in zip(self.layers, self.dims, strict=False):
            has_neurons = isinstance(layer, Activation) and len(x) == 1
            layers += [layer, Dropout()] if has_neurons else [layer]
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

    @property
    def shared_cost(self) -> int:
        """What threads may share. Convolutions gain little, and would round differently."""
        return self.cost if len(self.inputs) == 1 else 0

    @cached_property
    def signal_size(self) -> int:
        """The numbers in all signals for one row: what the memory of a pass depends on."""
        scratch = (layer.scratch(x) for layer, x in zip(self.layers, self.dims, strict=False))
        return sum(map(prod, self.dims)) + sum(scratch)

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
        if not self.convolutions.filters:
            return "-".join(map(str, self.dense.sizes))
        channels, height, width = self.inputs
        picture = f"{width}×{height}" + f"×{channels}" * (channels > 1)
        filters = (f"{own}c" for own in self.convolutions.filters)
        return "-".join([picture, *filters, *map(str, self.dense.sizes[1:])])
