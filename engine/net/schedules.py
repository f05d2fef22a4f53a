"""Schedules: the share of the learning rate that is used, as training goes from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, pi


@dataclass(frozen=True)
class Schedule:
    label: str
    share: Callable[[float], float]


SCHEDULES = {
    "constant": Schedule("Constant", lambda done: 1.0),
    # Long steps find a valley, and ever shorter ones settle at its bottom.
    "cosine": Schedule("Cosine", lambda done: (1 + cos(pi * done)) / 2),
}
