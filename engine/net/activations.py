"""Activation functions a = f(z), each beside its slope f'(z).

Every function writes into `out`: on a small network, making a new array costs as much as
the arithmetic. A slope is given both z and a, and uses whichever is cheaper.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from engine.arrays import Array

LEAK = 0.1


def tanh_slope(z: Array, a: Array, out: Array) -> None:
    np.square(a, out)
    np.subtract(1.0, out, out)


def logistic(z: Array, out: Array) -> None:
    np.negative(z, out)
    np.exp(out, out)
    np.add(out, 1.0, out)
    np.reciprocal(out, out)


def logistic_slope(z: Array, a: Array, out: Array) -> None:
    np.square(a, out)
    np.subtract(a, out, out)


def relu(z: Array, out: Array) -> None:
    np.maximum(z, 0.0, out=out)


def relu_slope(z: Array, a: Array, out: Array) -> None:
    out[...] = z > 0.0


def leaky_relu(z: Array, out: Array) -> None:
    np.multiply(z, LEAK, out)
    np.maximum(z, out, out=out)


def leaky_relu_slope(z: Array, a: Array, out: Array) -> None:
    relu_slope(z, a, out)
    np.maximum(out, LEAK, out=out)


def silu(z: Array, out: Array) -> None:
    logistic(z, out)
    np.multiply(z, out, out)


def silu_slope(z: Array, a: Array, out: Array) -> None:
    logistic(z, out)
    np.add(a, out * (1.0 - a), out)


def sine_slope(z: Array, a: Array, out: Array) -> None:
    np.cos(z, out)


def linear_slope(z: Array, a: Array, out: Array) -> None:
    out.fill(1.0)


def softmax(z: Array, out: Array) -> None:
    """Shares that add up to one over the neurons. The shift keeps exp from overflowing."""
    np.subtract(z, z.max(axis=-2, keepdims=True), out)
    np.exp(out, out)
    np.divide(out, out.sum(axis=-2, keepdims=True), out)


@dataclass(frozen=True)
class Activation:
    label: str
    apply: Callable[[Array, Array], object]
    slope: Callable[[Array, Array, Array], object]
    symbol: str
    formula: str
    slope_formula: str
    code: str  # the same function as one numpy expression in z, for an exported script
    onnx: str  # its ONNX operator; after "z*", one whose result is multiplied by z
    limits: tuple[float, float] = (-inf, inf)
    rectifier: bool = False  # passes about half its input on, so it wants He's larger start

    @property
    def short_label(self) -> str:
        return self.label.split(" (")[0]

    def __call__(self, z: Array) -> Array:
        a = np.empty_like(z)
        with np.errstate(over="ignore"):
            self.apply(z, a)
        return a

    def derivative(self, z: Array) -> Array:
        slope = np.empty_like(z)
        with np.errstate(over="ignore"):
            self.slope(z, self(z), slope)
        return slope


# fmt: off
ACTIVATIONS = {
    "tanh": Activation(
        "Tanh", np.tanh, tanh_slope, "tanh", "tanh(z)", "1 − tanh²(z)",
        "np.tanh(z)", "Tanh", limits=(-1, 1)),
    "logistic": Activation(
        "Logistic (sigmoid)", logistic, logistic_slope, "σ", "σ(z) = 1 / (1 + e⁻ᶻ)",
        "σ(z) (1 − σ(z))", "np.exp(-np.logaddexp(0, -z))", "Sigmoid", limits=(0, 1)),
    "relu": Activation(
        "ReLU", relu, relu_slope, "relu", "max(0, z)", "1 if z > 0, else 0",
        "np.maximum(0, z)", "Relu", limits=(0, inf), rectifier=True),
    "leaky_relu": Activation(
        "Leaky ReLU", leaky_relu, leaky_relu_slope, "leaky", f"max({LEAK} z, z)",
        f"1 if z > 0, else {LEAK}", f"np.maximum({LEAK} * z, z)", "LeakyRelu", rectifier=True),
    "silu": Activation(
        "SiLU", silu, silu_slope, "silu", "z σ(z)", "σ(z) (1 + z − z σ(z))",
        "z * np.exp(-np.logaddexp(0, -z))", "z*Sigmoid", rectifier=True),
    "sine": Activation("Sine", np.sin, sine_slope, "sin", "sin(z)", "cos(z)", "np.sin(z)", "Sin"),
    "linear": Activation("Linear", np.positive, linear_slope, "id", "z", "1", "z", "Identity"),
}
# fmt: on
