"""The forward and the backward pass. Training, plots and the Backprop panel all use this one.

Forward, each layer takes its step, from the first to the last. Backward, the loss gives the last
layer its δ, and each layer takes its step back, from the last to the first.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.net.architecture import Architecture
from engine.net.layers.layer import Signal, as_maps
from engine.net.losses import OUTPUTS, PAIRS, weigh
from engine.net.network import Network
from engine.net.steps import Steps, aligned, run

MOST_COPIED = 30_000  # inputs of a batch


class Neurons(NamedTuple):
    """A dense layer's numbers in a pass, each (neurons, rows)."""

    x: Array
    z: Array
    a: Array  # before any dropout
    delta: Array  # ∂L/∂z


class Pass:
    """The arrays for sending a fixed number of rows through a network, and their error back.

    x is (rows, inputs) and y is (rows, outputs), as in the data. All networks of a stack get the
    same rows, unless `own_rows` says that x and y have the stack's axis too. A picture in x is
    flat, pixel after pixel. To look at its maps, ask for the layers `in_order`.
    """

    def __init__(
        self,
        network: Network,
        rows: int,
        gradient: Network | None = None,
        own_rows: bool = False,
        in_order: bool = False,
    ) -> None:
        architecture = network.architecture
        self.architecture = architecture = architecture if in_order else architecture.quickest
        self.rows = rows
        self.network, self.gradient = network, gradient or network.zeros_like()
        self.signals = _make_signals(architecture, network, rows, own_rows)
        self._inputs, self._takes_maps = self.signals[0].value.mT, len(architecture.inputs) > 1
        if self._takes_maps:
            maps = as_maps(self.signals[0].value, architecture.inputs)
            self._inputs = maps.swapaxes(-4, -1)  # (rows, height, width, channels)
        self._z, self._delta = self.signals[-1].value, self.signals[-1].gradient
        self._a = np.empty_like(self._delta)
        self._loss = PAIRS[architecture.output, architecture.loss]
        self._class_weights = architecture.class_weights
        self._output = OUTPUTS[architecture.output].apply(self._z, self._a)
        self._to_delta = self._loss.to_delta(self._a, self._delta)
        self._steps = [self._bind(place) for place in range(len(architecture.layers))]
        self._join_steps()
        self.masks = [signal.mask for signal in self.signals if signal.mask is not None]

    def _bind(self, place: int) -> tuple[Steps, Steps]:
        W, dW = self.network.arrays[place], self.gradient.arrays[place]
        x, y = self.signals[place : place + 2]
        forward, backward = self.architecture.layers[place].bind(W, dW, x, y)
        return forward, backward if y.needs_gradient else []

    def _join_steps(self) -> None:
        self._to_z = [step for forward, _ in self._steps for step in forward]
        self._forward = self._to_z + self._output
        self._backward = self._to_delta + [step for _, back in self._steps[::-1] for step in back]

    def _take(self, x: Array) -> None:
        inputs = self.signals[0]
        if self._takes_maps:
            self._inputs[...] = x.reshape(self._inputs.shape)
        elif inputs.with_ones is not None:
            self._inputs[...] = x
        else:  # too many to copy, so the first layer is bound to them where they lie
            inputs.value = x.astype(self.network.dtype, copy=False).mT
            self._steps[0] = self._bind(0)
            self._join_steps()

    def predict(self, x: Array) -> Array:
        """The network's outputs, (rows, outputs). The next pass writes over them."""
        self._take(x)
        run(self._forward)
        return self._a.mT

    def loss_terms(self, x: Array, y: Array) -> Array:
        """(outputs, rows): a row's loss is the sum of its terms."""
        self._take(x)
        run(self._to_z)
        terms = self._loss.terms(self._z, y.mT)
        return terms * weigh(self._class_weights, y.mT) if self._class_weights else terms

    def outputs(self) -> Array:
        """Of the rows whose loss was just worked out."""
        run(self._output)
        return self._a.mT

    def backward(self, x: Array, y: Array) -> None:
        """Go forward, then back. Leaves in `gradient` the sum of the rows' gradients."""
        self._take(x)
        for step in self._forward:
            step()
        np.subtract(self._a, y.mT, self._delta)
        if self._class_weights:
            self._delta *= weigh(self._class_weights, y.mT)
        for step in self._backward:
            step()

    def neurons(self) -> list[Neurons]:
        """The numbers of each dense layer, to look at."""
        found = []
        for place in self.architecture.dense.places:
            x, z, *later = self.signals[place : place + 3]
            a = later[0].value if later else self._a
            found.append(Neurons(x.value, z.value, a, z.gradient))
        return found


def _make_signals(
    architecture: Architecture, network: Network, rows: int, own_rows: bool
) -> list[Signal]:
    """One for the inputs, and one for what each layer sends on."""
    signals = []
    empty = aligned if len(architecture.inputs) > 1 else np.empty
    for place, dims in enumerate(architecture.dims):
        stack = network.stack if place or own_rows else ()
        # Plain inputs lie in memory row by row, as the data does, which makes them quick to copy.
        as_data = not place and len(dims) == 1
        shape = (rows, prod(dims) + 1) if as_data else (prod(dims) + 1, rows)
        with_ones = empty((*stack, *shape), network.dtype)
        with_ones = with_ones.mT if as_data else with_ones
        with_ones[..., -1, :] = 1
        value, follows_parameters = with_ones[..., :-1, :], any(architecture.parameter_dims[:place])
        gradient = empty(value.shape, network.dtype)
        is_copied = not as_data or with_ones.size <= MOST_COPIED
        signals.append(
            Signal(dims, value, with_ones if is_copied else None, gradient, follows_parameters)
        )
    return signals
