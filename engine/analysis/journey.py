"""One picture's way through a network: each layer's maps, the neurons, and the answer."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.data.pictures.ground import in_bytes
from engine.net.layers.activation import Activation
from engine.net.layers.convolution import Convolution
from engine.net.layers.layer import as_maps
from engine.net.layers.pooling import Pooling
from engine.net.network import Network
from engine.net.passes import Pass
from engine.training.model import network_outputs
from engine.training.problem import Problem

HUGE = 1e30  # sums of a runaway network's outputs must still fit float32
COVERS_ACROSS = 9  # places at which a part of the picture is covered, along each side
COVER_STEPS = 2  # a cover's side, in steps between those places


class Cell(NamedTuple):
    stage: int  # 0 is the picture
    channel: int
    line: int
    place: int


class Patch(NamedTuple):
    top: int
    left: int
    side: int


@dataclass(frozen=True, eq=False)
class Stage:
    maps: Array  # (channels, height, width), after any activation
    layer: Convolution | Pooling | None = None  # that made them
    place: int = 0  # of that layer, in the network


@dataclass(frozen=True, eq=False)
class Sum:
    """How a convolution's cell comes about."""

    patch: Array  # (channels, side, side)
    kernel: Array  # the same
    bias: float
    activation: str
    a: float

    @property
    def z(self) -> float:
        return float((self.patch * self.kernel).sum() + self.bias)


@dataclass(frozen=True, eq=False)
class Journey:
    problem: Problem
    network: Network
    pixels: Array  # (height, width, colours) in bytes
    stages: list[Stage]  # the first is the picture, as the network takes it
    neurons: list[Array]  # of each hidden layer
    outputs: Array  # as probabilities, or in the user's units

    @classmethod
    def of(
        cls, problem: Problem, network: Network, row: Array, through: Pass | None = None
    ) -> "Journey":
        """`row` has the pixels in the data's own unit. A `pass_for` the network can be reused."""
        x, through = problem.inputs.encode(row[None]), through or pass_for(network)
        through.network.parameters[...] = network.parameters
        layers, stages = network.architecture.layers, []
        with np.errstate(all="ignore"):
            outputs = problem.target.decode(through.predict(x))[0]
        stages.append(Stage(x.reshape(problem.data.shape).transpose(2, 0, 1)))
        for place, layer in enumerate(layers):
            if isinstance(layer, Convolution | Pooling):
                signal = through.signals[place + 1 + isinstance(layers[place + 1], Activation)]
                maps = _finite_copy(as_maps(signal.value, signal.dims)[..., 0])
                stages.append(Stage(maps, layer, place))
        neurons = [_finite_copy(own.a[:, 0]) for own in through.neurons()[:-1]]
        pixels = in_bytes(problem.data, row)
        return cls(problem, network, pixels, stages, neurons, _finite_copy(outputs))

    def has(self, cell: Cell) -> bool:
        if not 0 < cell.stage < len(self.stages):
            return False
        return all(
            0 <= at < size
            for at, size in zip(cell[1:], self.stages[cell.stage].maps.shape, strict=True)
        )

    def patch_in(self, stage: int, cell: Cell) -> Patch:
        """The part of an earlier stage on which a cell depends."""
        top, left, side = cell.line, cell.place, 1
        for own in self.stages[cell.stage : stage : -1]:
            if isinstance(own.layer, Convolution):
                side += own.layer.kernel - 1
            else:
                top, left, side = 2 * top, 2 * left, 2 * side
        return Patch(top, left, side)

    def cells_before(self, cell: Cell) -> Array:
        """(channels, side, side)."""
        top, left, side = self.patch_in(cell.stage - 1, cell)
        return self.stages[cell.stage - 1].maps[:, top : top + side, left : left + side]

    def kernels(self, stage: int) -> Array:
        """(filters, channels, side, side)."""
        own = self.stages[stage]
        assert isinstance(own.layer, Convolution)
        return own.layer.kernels(self.network.arrays[own.place]).transpose(3, 2, 0, 1)

    def sum_at(self, cell: Cell) -> Sum:
        stage = self.stages[cell.stage]
        return Sum(
            self.cells_before(cell),
            self.kernels(cell.stage)[cell.channel],
            float(self.network.arrays[stage.place][-1, cell.channel]),
            self.network.architecture.activation_after(stage.place),
            float(stage.maps[cell[1:]]),
        )

    def shares(self) -> tuple[list[str], Array]:
        """The classes and their probabilities; none for an amount."""
        names, (shares,) = self.problem.target.class_shares(self.outputs[None])
        return names, shares

    @property
    def answer(self) -> str:
        target = self.problem.target
        outputs = self.outputs[None]
        return target.in_words((target.choose(outputs) if target.classes else outputs)[0])


def pass_for(network: Network) -> Pass:
    return Pass(network.zeros_like(), 1, in_order=True)


def _finite_copy(values: Array) -> Array:
    return values.copy() if np.isfinite(values).all() else np.nan_to_num(values)


def deciding_parts(journey: Journey) -> Array:
    """(height, width): how far the answer's log-odds fall when that part is covered.

    The cover has the picture's middling colour, which for ink is its ground.
    """
    picture = journey.stages[0].maps.transpose(1, 2, 0)
    height, width, _ = picture.shape
    down, across = (_covers(size) for size in (height, width))
    covers = (down[:, None, :, None] & across[None, :, None, :]).reshape(-1, height, width)
    covered = np.where(covers[..., None], np.median(picture, axis=(0, 1)), picture)
    rows = np.vstack([picture.reshape(1, -1), covered.reshape(len(covers), -1)])
    network = journey.network
    plain = Network(
        replace(network.architecture, output="linear", loss="squared"), network.parameters
    )
    z = np.nan_to_num(network_outputs(plain, rows.astype(network.dtype))).clip(-HUGE, HUGE)
    if z.shape[1] > 1:
        best = z[0].argmax()
        odds = z[:, best] - np.logaddexp.reduce(np.delete(z, best, axis=1), axis=1)
    else:
        target = journey.problem.target
        is_first = target.classes and not target.choose(journey.outputs[None]).any()
        odds = -z[:, 0] if is_first else z[:, 0]
    return np.asarray(np.tensordot(odds[0] - odds[1:], covers, 1) / covers.sum(axis=0))


def _covers(size: int) -> Array:
    """(covers, size): which pixels each hides, along one side."""
    side = max(1, round(COVER_STEPS * size / (COVERS_ACROSS + COVER_STEPS - 1)))
    starts = np.unique(np.linspace(0, size - side, COVERS_ACROSS).round())
    offsets = np.arange(size) - starts[:, None]
    return np.asarray((offsets >= 0) & (offsets < side))
