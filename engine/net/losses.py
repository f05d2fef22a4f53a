"""Output functions, losses, and the error term δ = ∂loss/∂z that each pair gives.

Arrays here are (..., outputs, rows). A loss returns one term for each output and row;
a row's loss is their sum. Every δ begins as the error a − y.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.net.activations import ACTIVATIONS, softmax
from engine.net.steps import Steps, run

ClassWeights = tuple[tuple[float, ...], ...]  # for each target, those of its classes


@dataclass(frozen=True)
class Output:
    label: str
    apply: Callable[[Array, Array], Steps]
    limits: tuple[float, float]


def _like_activation(name: str) -> Output:
    activation = ACTIVATIONS[name]
    return Output(activation.short_label, activation.apply, activation.limits)


OUTPUTS = {
    "logistic": _like_activation("logistic"),
    "softmax": Output("Softmax", softmax, (0, 1)),
    "tanh": _like_activation("tanh"),
    "linear": _like_activation("linear"),
}
LOSSES = {"cross_entropy": "Cross-entropy", "squared": "Squared"}


@dataclass(frozen=True)
class Loss:
    terms: Callable[[Array, Array], Array]  # (z, y)
    to_delta: Callable[[Array, Array], Steps]  # (a, δ): turns δ from a − y into ∂loss/∂z


def logistic_cross_entropy(z: Array, y: Array) -> Array:
    """−y log σ(z) − (1 − y) log(1 − σ(z)), arranged so that nothing overflows."""
    terms: Array = np.log1p(np.exp(-np.abs(z)))
    terms += np.maximum(z, 0.0) - y * z
    return terms


def softmax_cross_entropy(z: Array, y: Array) -> Array:
    """−y log softmax(z)."""
    shifted = z - z.max(axis=-2, keepdims=True)
    terms: Array = y * (np.log(np.exp(shifted).sum(axis=-2, keepdims=True)) - shifted)
    return terms


def squared(output: str) -> Loss:
    """½ (a − y)², whose δ is (a − y) times the slope of the output function."""

    def terms(z: Array, y: Array) -> Array:
        a = np.empty_like(z)
        run(OUTPUTS[output].apply(z, a))
        halved: Array = 0.5 * np.square(a - y)
        return halved

    def times_slope(a: Array, delta: Array) -> Steps:
        slope = np.empty_like(a)
        steps = ACTIVATIONS[output].slope(a, a, slope)  # an output's slope follows from a alone
        return [*steps, partial(np.multiply, delta, slope, delta)]

    def through_softmax(a: Array, delta: Array) -> Steps:
        """Every output depends on every z, hence the sum."""
        return [lambda: np.multiply(a, delta - (delta * a).sum(axis=-2, keepdims=True), delta)]

    return Loss(terms, {"softmax": through_softmax, "linear": as_it_is}.get(output, times_slope))


def as_it_is(a: Array, delta: Array) -> Steps:
    return []


# With cross-entropy the output's slope cancels, and δ is simply a − y.
PAIRS = {
    ("logistic", "cross_entropy"): Loss(logistic_cross_entropy, as_it_is),
    ("softmax", "cross_entropy"): Loss(softmax_cross_entropy, as_it_is),
    **{(output, "squared"): squared(output) for output in OUTPUTS},
}


def weigh(class_weights: ClassWeights, y: Array) -> Array:
    """What each term of the loss is multiplied by, and so each δ: the weight of its true class."""
    weights = np.array(class_weights, y.dtype)
    if len(weights) != y.shape[-2]:  # an output for each class
        return np.asarray(weights @ y)
    return np.where(y > 0.5, weights[:, 1:], weights[:, :1])


def add_penalty_gradient(gradient: Array, weights: Array, l1: float, l2: float) -> None:
    """The penalty is l1 Σ|w| + ½ l2 Σw², so its gradient is l1 sign(w) + l2 w."""
    if l1:
        gradient += l1 * np.sign(weights)
    if l2:
        gradient += l2 * weights
