"""Activation functions a = f(z), each beside its slope f′(z).

A slope is given both z and a, and uses whichever is cheaper.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from engine.arrays import Array
from engine.net.steps import Steps, constant, run

LEAK = 0.1


def tanh(z: Array, a: Array) -> Steps:
    return [partial(np.tanh, z, a)]


def tanh_slope(z: Array, a: Array, slope: Array) -> Steps:
    """1 − a²"""
    return [partial(np.square, a, slope), partial(np.subtract, constant(1, a), slope, slope)]


def logistic(z: Array, a: Array) -> Steps:
    """1 / (1 + e⁻ᶻ)"""
    return [
        partial(np.negative, z, a),
        partial(np.exp, a, a),
        partial(np.add, a, constant(1, a), a),
        partial(np.reciprocal, a, a),
    ]


def logistic_slope(z: Array, a: Array, slope: Array) -> Steps:
    """a − a²"""
    return [partial(np.square, a, slope), partial(np.subtract, a, slope, slope)]


def relu(z: Array, a: Array) -> Steps:
    """max(0, z)"""
    return [partial(np.maximum, z, constant(0, z), out=a)]


def relu_slope(z: Array, a: Array, slope: Array) -> Steps:
    """1 if z > 0, else 0"""
    is_on = np.empty(z.shape, bool)
    return [partial(np.greater, z, constant(0, z), is_on), partial(np.copyto, slope, is_on)]


def leaky_relu(z: Array, a: Array) -> Steps:
    """max(0.1 z, z)"""
    return [partial(np.multiply, z, constant(LEAK, z), a), partial(np.maximum, z, a, out=a)]


def leaky_relu_slope(z: Array, a: Array, slope: Array) -> Steps:
    """1 if z > 0, else 0.1"""
    return [*relu_slope(z, a, slope), partial(np.maximum, slope, constant(LEAK, z), out=slope)]


def silu(z: Array, a: Array) -> Steps:
    """z σ(z)"""
    return [*logistic(z, a), partial(np.multiply, z, a, a)]


def silu_slope(z: Array, a: Array, slope: Array) -> Steps:
    """a + σ(z) (1 − a)"""
    return [*logistic(z, slope), lambda: np.add(a, slope * (1.0 - a), slope)]


def sine(z: Array, a: Array) -> Steps:
    return [partial(np.sin, z, a)]


def sine_slope(z: Array, a: Array, slope: Array) -> Steps:
    return [partial(np.cos, z, slope)]


def linear(z: Array, a: Array) -> Steps:
    return [partial(np.positive, z, a)]


def linear_slope(z: Array, a: Array, slope: Array) -> Steps:
    return [partial(slope.fill, 1)]


def softmax(z: Array, a: Array) -> Steps:
    """eᶻ / Σ eᶻ over the neurons. Taking the largest z off first keeps eᶻ from overflowing."""
    of_row = np.empty_like(z[..., :1, :])
    return [
        partial(np.maximum.reduce, z, axis=-2, keepdims=True, out=of_row),
        partial(np.subtract, z, of_row, a),
        partial(np.exp, a, a),
        partial(np.add.reduce, a, axis=-2, keepdims=True, out=of_row),
        partial(np.divide, a, of_row, a),
    ]


@dataclass(frozen=True)
class ActivationFunction:
    label: str
    apply: Callable[[Array, Array], Steps]
    slope: Callable[[Array, Array, Array], Steps]
    symbol: str
    formula: str
    slope_formula: str
    code: str  # the same function as one numpy expression in z, for an exported script
    onnx: str  # its ONNX operator; after "z*", one whose result is multiplied by z
    limits: tuple[float, float] = (-inf, inf)
    rectifier: bool = False  # passes about half its input on, so it wants He's larger start
    rises: bool = True  # it never falls

    @property
    def short_label(self) -> str:
        return self.label.split(" (")[0]

    def __call__(self, z: Array) -> Array:
        a = np.empty_like(z)
        with np.errstate(over="ignore"):
            run(self.apply(z, a))
        return a

    def derivative(self, z: Array) -> Array:
        slope = np.empty_like(z)
        with np.errstate(over="ignore"):
            run(self.slope(z, self(z), slope))
        return slope


# fmt: off
ACTIVATIONS = {
    "tanh": ActivationFunction(
        "Tanh", tanh, tanh_slope, "tanh", "tanh(z)", "1 − tanh²(z)",
        "np.tanh(z)", "Tanh", limits=(-1, 1)),
    "logistic": ActivationFunction(
        "Logistic (sigmoid)", logistic, logistic_slope, "σ", "σ(z) = 1 / (1 + e⁻ᶻ)",
        "σ(z) (1 − σ(z))", "np.exp(-np.logaddexp(0, -z))", "Sigmoid", limits=(0, 1)),
    "relu": ActivationFunction(
        "ReLU", relu, relu_slope, "relu", "max(0, z)", "1 if z > 0, else 0",
        "np.maximum(0, z)", "Relu", limits=(0, inf), rectifier=True),
    "leaky_relu": ActivationFunction(
        "Leaky ReLU", leaky_relu, leaky_relu_slope, "leaky", f"max({LEAK} z, z)",
        f"1 if z > 0, else {LEAK}", f"np.maximum({LEAK} * z, z)", "LeakyRelu", rectifier=True),
    "silu": ActivationFunction(
        "SiLU", silu, silu_slope, "silu", "z σ(z)", "σ(z) (1 + z − z σ(z))",
        "z * np.exp(-np.logaddexp(0, -z))", "z*Sigmoid", rectifier=True, rises=False),
    "sine": ActivationFunction(
        "Sine", sine, sine_slope, "sin", "sin(z)", "cos(z)", "np.sin(z)", "Sin", rises=False),
    "linear": ActivationFunction(
        "Linear", linear, linear_slope, "id", "z", "1", "z", "Identity"),
}
# fmt: on
