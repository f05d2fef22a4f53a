"""Ways to draw a layer's first weights. Biases start at zero."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.random import Generator

from engine.arrays import Array
from engine.net.activations import ACTIVATIONS
from engine.net.network import Network, Shape


def glorot(random: Generator, inputs: int, outputs: int) -> Array:
    """Keeps the variance of both signal and gradient about level from layer to layer."""
    limit = sqrt(6 / (inputs + outputs))
    return random.uniform(-limit, limit, (inputs, outputs))


def he(random: Generator, inputs: int, outputs: int) -> Array:
    """Twice the variance, for activations that cut off half of the signal."""
    return random.normal(0, sqrt(2 / inputs), (inputs, outputs))


@dataclass(frozen=True)
class Initializer:
    label: str
    draw: Callable[[Generator, int, int], Array]


INITIALIZERS = {
    "glorot": Initializer("Glorot", glorot),
    "he": Initializer("He", he),
    "normal": Initializer("Normal", lambda random, *size: random.normal(0, 1, size)),
    "uniform": Initializer("Uniform", lambda random, *size: random.uniform(-1, 1, size)),
    "zeros": Initializer("Zeros", lambda random, *size: np.zeros(size)),
}


def first_parameters(shape: Shape, init: str, scale: float, random: Generator) -> Array:
    """`auto` is He for a layer of rectifiers and Glorot for any other."""
    network = Network(shape, np.zeros(shape.parameter_count))
    suited = ["he" if ACTIVATIONS[name].rectifier else "glorot" for name in shape.activations]
    for weights, own in zip(network.weights, [*suited, "glorot"], strict=True):
        initializer = INITIALIZERS[own if init == "auto" else init]
        weights[...] = scale * initializer.draw(random, *weights.shape)
    return network.parameters
