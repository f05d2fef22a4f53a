"""The one path to a prediction: parse, fill, features, scale, forward, decode."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.blas import Threads
from engine.data.encoding import InputCoding
from engine.data.target import TargetCoding
from engine.net.network import Network, Shape
from engine.net.passes import Pass, with_ones


def chunk_rows(shape: Shape) -> int:
    """Rows to send through at once: enough to be fast, few enough to take milliseconds."""
    return max(32, min(2048, 200_000_000 // shape.parameter_count))


def rows_in_memory(shape: Shape) -> int:
    """The most rows whose numbers in every neuron take only some tens of megabytes."""
    return max(2, 2_000_000 // sum(shape.sizes[1:]))


def network_outputs(network: Network, x: Array) -> Array:
    """(..., rows, outputs) for encoded rows that end with their 1."""
    outputs = np.empty((*network.stack, len(x), network.shape.sizes[-1]))
    step, room = min(chunk_rows(network.shape), rows_in_memory(network.shape)), None
    with np.errstate(all="ignore"), Threads(network.shape.parameter_count):
        for start in range(0, len(x), step):
            chunk = x[start : start + step]
            if room is None or room.rows != len(chunk):
                room = Pass(network, len(chunk))
            outputs[..., start : start + step, :] = room.predict(chunk.T).mT
    return outputs


@dataclass(frozen=True)
class Model:
    inputs: InputCoding
    network: Network
    target: TargetCoding

    def predict(self, x: Array) -> Array:
        """(rows, outputs), as probabilities or in the user's units, for parsed rows."""
        outputs = np.empty((len(x), len(self.target.names)))
        with np.errstate(all="ignore"):
            for chunk in self.inputs.chunks(len(x)):
                rows = with_ones(self.inputs.encode(x[chunk]), self.network.dtype)
                outputs[chunk] = self.target.decode(network_outputs(self.network, rows))
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).all(axis=1).argmin() + 1
            raise ValueError(f"The numbers in row {row} are too large for this network.")
        return outputs

    def answers(self, x: Array) -> Array:
        """(rows, targets): labels, or in regression the values."""
        return self.target.answers(self.predict(x))

    def folded(self) -> Network:
        """A float64 network that takes unscaled inputs and answers in the user's units."""
        network = Network(self.network.shape, self.network.parameters.astype(float))
        first, last = network.matrices[0], network.matrices[-1]
        if self.inputs.mean is not None and self.inputs.spread is not None:
            first[:-1] /= self.inputs.spread[:, None]
            first[-1] -= self.inputs.mean @ first[:-1]
        if self.target.mean is not None:
            last *= self.target.spread
            last[-1] += self.target.mean
        return network


def unfolded(network: Network, inputs: InputCoding, target: TargetCoding) -> Array:
    """The reverse of `Model.folded`: parameters that give the same answers from scaled inputs."""
    network = Network(network.shape, network.parameters.copy())
    first, last = network.matrices[0], network.matrices[-1]
    if target.mean is not None:
        last[-1] -= target.mean
        last /= target.spread
    if inputs.mean is not None and inputs.spread is not None:
        first[-1] += inputs.mean @ first[:-1]
        first[:-1] *= inputs.spread[:, None]
    return network.parameters
