"""Optimizers: each turns the gradient g into the step that is taken from the parameters.

A rule overwrites g with its step. `memory` holds the running averages that it keeps, each
shaped like g, and t counts updates from 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from engine.arrays import Array

MOMENTUM = 0.9
RMS_DECAY = 0.9
BETA1, BETA2 = 0.9, 0.999
EPSILON = 1e-8


def sgd(g: Array, memory: Sequence[Array], rate: float, t: int) -> None:
    """step = rate g"""
    g *= rate


def momentum(g: Array, memory: Sequence[Array], rate: float, t: int) -> None:
    """v = 0.9 v + g;  step = rate v"""
    (v,) = memory
    v *= MOMENTUM
    v += g
    np.multiply(v, rate, g)


def rmsprop(g: Array, memory: Sequence[Array], rate: float, t: int) -> None:
    """s = 0.9 s + 0.1 g²;  step = rate g / (√s + ε)"""
    (s,) = memory
    s *= RMS_DECAY
    s += (1 - RMS_DECAY) * np.square(g)
    g /= np.sqrt(s) + EPSILON
    g *= rate


def adam(g: Array, memory: Sequence[Array], rate: float, t: int) -> None:
    """m = β₁ m + (1 − β₁) g;  s = β₂ s + (1 − β₂) g²;  step = rate m̂ / (√ŝ + ε)

    m̂ = m / (1 − β₁ᵗ) and ŝ = s / (1 − β₂ᵗ) make up for the averages starting at zero.
    """
    m, s = memory
    g *= 1 - BETA1
    m *= BETA1
    m += g
    np.square(g, g)
    g *= (1 - BETA2) / (1 - BETA1) ** 2
    s *= BETA2
    s += g
    # The two corrections are single numbers, so they move onto the rate and ε.
    root = sqrt(1 - BETA2**t)
    np.sqrt(s, g)
    g += EPSILON * root
    np.divide(m, g, g)
    g *= rate * root / (1 - BETA1**t)


class Average(NamedTuple):
    """A running average: symbol = keep × symbol + take × g, or g² when `squared`."""

    symbol: str
    keep: float
    take: float
    squared: bool = False


@dataclass(frozen=True)
class Optimizer:
    label: str
    to_step: Callable[[Array, Sequence[Array], float, int], None]
    usual_rate: float
    direction: str  # what the rate multiplies, as the backprop view writes it
    memory: tuple[Average, ...] = ()


OPTIMIZERS = {
    "sgd": Optimizer("Plain descent", sgd, 0.1, "{g}"),
    "momentum": Optimizer("Momentum", momentum, 0.03, "{v}", (Average("v", MOMENTUM, 1),)),
    "rmsprop": Optimizer(
        "RMSProp",
        rmsprop,
        0.003,
        "{g} / (√{s} + ε)",
        (Average("s", RMS_DECAY, 1 - RMS_DECAY, True),),
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        0.01,
        "({m} / (1 − 0.9^{{{t}}})) / (√({s} / (1 − 0.999^{{{t}}})) + ε)",
        (Average("m", BETA1, 1 - BETA1), Average("s", BETA2, 1 - BETA2, True)),
    ),
}
