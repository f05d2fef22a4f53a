"""What every kind of layer is: a description, which can bind itself to arrays.

A layer turns x into y. On the way back it is given ∂L/∂y, and works out ∂L/∂x for the layer
before it and ∂L/∂W for its own parameters. That is the chain rule, one link at a time.

`bind` ties that arithmetic to arrays once, and hands it back as steps to run for each batch.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from engine.arrays import Array
from engine.net.steps import Steps

Dims = tuple[int, ...]  # the sizes of an array; a signal's are those of one row


@dataclass(eq=False)
class Signal:
    """What passes from one layer to the next, for a batch.

    Its arrays are (numbers, rows), so each row of the data is a column here, as x is in a
    textbook's W x. In a stack of networks they have one more axis in front.
    """

    dims: Dims  # of one row: (numbers,), or (channels, height, width) for maps
    value: Array
    with_ones: Array | None  # `value` above a row of ones, where there is room for one
    gradient: Array  # ∂L/∂value
    needs_gradient: bool  # not for the inputs, which nothing can change
    mask: Array | None = None  # random factors, filled in by the trainer, if a layer asks


def as_maps(numbers: Array, dims: Dims) -> Array:
    """A view of a signal's array as (channels, height, width, rows)."""
    return numbers.reshape(*numbers.shape[:-2], *dims, numbers.shape[-1])


@dataclass(frozen=True)
class Layer(ABC):
    """Holds no arrays, so one layer serves training and plotting at the same time."""

    def output(self, x: Dims) -> Dims:
        return x

    def parameters(self, x: Dims) -> Dims:
        """The sizes of W, whose last row is the biases; or none."""
        return ()

    def cost(self, x: Dims) -> int:
        """The multiplications by weights for one row. Work is budgeted by this."""
        return 0

    def scratch(self, x: Dims) -> int:
        """The numbers that it keeps for one row, besides its signals."""
        return 0

    @abstractmethod
    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        """The steps forward, from x to y, and back, from y.gradient to dW and x.gradient."""
