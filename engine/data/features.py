"""Features: numbers worked out from one or two inputs, and fed to the network in their place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Column


@dataclass(frozen=True)
class Feature:
    """`operation` applied to the input `columns`: identity, their product, or the sine."""

    pattern: str  # its name, with the inputs' names to be filled in
    operation: str
    columns: tuple[int, ...]

    def label(self, inputs: Sequence[Column]) -> str:
        return self.pattern.format(*(column.title for column in inputs))

    def __call__(self, x: Array) -> Array:
        return OPERATIONS[self.operation](*(x[:, column] for column in self.columns))


OPERATIONS: dict[str, Callable[..., Array]] = {
    "positive": np.positive,
    "multiply": np.multiply,
    "sin": np.sin,
}
FEATURES = {
    "x1": Feature("{0}", "positive", (0,)),
    "x2": Feature("{1}", "positive", (1,)),
    "x1^2": Feature("{0}²", "multiply", (0, 0)),
    "x2^2": Feature("{1}²", "multiply", (1, 1)),
    "x1x2": Feature("{0}{1}", "multiply", (0, 1)),
    "sin_x1": Feature("sin {0}", "sin", (0,)),
    "sin_x2": Feature("sin {1}", "sin", (1,)),
}


def available(inputs: Sequence[Column]) -> tuple[str, ...]:
    """The features that can be made from these inputs."""
    if len(inputs) > 2 or any(column.labels is not None or column.dates for column in inputs):
        return ()
    return tuple(name for name, feature in FEATURES.items() if max(feature.columns) < len(inputs))


def check(features: Sequence[str], inputs: Sequence[Column]) -> None:
    possible = available(inputs)
    if not possible:
        raise ValueError("features need data with one or two inputs, both of them numbers.")
    if not features:
        raise ValueError("No input feature is switched on. Switch on at least one, such as x₁.")
    for name in features:
        if name not in possible:
            raise ValueError(f"The feature {name} needs a second input, and this data has one.")
