"""The one path to a prediction: parse, fill, features, scale, forward, decode."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.blas import Threads
from engine.data.encoding import InputCoding
from engine.data.target import TargetCoding
from engine.net.network import Network
from engine.net.passes import Pass
from engine.training.budgets import rows_at_once


def network_outputs(network: Network, x: Array) -> Array:
    """(..., rows, outputs) for encoded rows."""
    architecture = network.architecture
    outputs = np.empty((*network.stack, len(x), architecture.outputs))
    step, through = rows_at_once(architecture), None
    with np.errstate(all="ignore"), Threads(architecture.shared_cost):
        for start in range(0, len(x), step):
            chunk = x[start : start + step]
            if through is None or through.rows != len(chunk):
                through = Pass(network, len(chunk))
            outputs[..., start : start + step, :] = through.predict(chunk)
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
                rows = self.inputs.encode(x[chunk])
                outputs[chunk] = self.target.decode(
                    network_outputs(self.network, rows), self.inputs.level(x[chunk])
                )
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).all(axis=1).argmin() + 1
            raise ValueError(f"The numbers in row {row} are too large for this network.")
        return outputs

    def answers(self, x: Array) -> Array:
        """(rows, targets): labels, or in regression the values."""
        return self.target.answers(self.predict(x))

    def folded(self) -> Network:
        """A float64 network that takes unscaled inputs and answers in the user's units."""
        network = Network(self.network.architecture, self.network.parameters.astype(float))
        first, last = network.arrays[0], network.arrays[-1]
        if self.inputs.mean is not None and self.inputs.spread is not None:
            mean, spread = _scaling_for(first, self.inputs.mean, self.inputs.spread)
            first[:-1] /= spread[:, None]
            first[-1] -= mean @ first[:-1]
        if self.target.mean is not None:
            last *= self.target.spread
            last[-1] += self.target.mean
        return network


def _scaling_for(first: Array, mean: Array, spread: Array) -> tuple[Array, Array]:
    """One for each weight. A kernel has fewer than there are pixels, but those share one scale."""
    return mean[: len(first) - 1], spread[: len(first) - 1]


def unfolded(network: Network, inputs: InputCoding, target: TargetCoding) -> Array:
    """The reverse of `Model.folded`: parameters that give the same answers from scaled inputs."""
    network = Network(network.architecture, network.parameters.copy())
    first, last = network.arrays[0], network.arrays[-1]
    if target.mean is not None:
        last[-1] -= target.mean
        last /= target.spread
    if inputs.mean is not None and inputs.spread is not None:
        mean, spread = _scaling_for(first, inputs.mean, inputs.spread)
        first[-1] += mean @ first[:-1]
        first[:-1] *= spread[:, None]
    return network.parameters
