"""From the user's targets to the network's outputs, and back."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array, scale_of
from engine.data.cell_reader import Label
from engine.data.dataset import Column, Dataset
from engine.data.task import MOST_CLASSES

TIE = 0.001  # between two classes' shares: both then show as 0.500


@dataclass(frozen=True, eq=False)
class TargetCoding:
    """One output for each number or yes-or-no target, or one for each class of a lone target."""

    columns: tuple[Column, ...]
    classes: tuple[tuple[float, ...], ...] | None  # each target's values; None in regression
    one_per_class: bool = False
    exclusive: bool = False  # exactly one output is right for each row
    mean: Array | None = None  # of each output, when scaling is on
    spread: Array | None = None

    @classmethod
    def learn(cls, data: Dataset, task: str, pair_as_two: bool = False) -> "TargetCoding":
        """With `pair_as_two`, two classes get an output each instead of sharing one."""
        if task == "regression":
            for column in data.targets:
                if column.labels is not None:
                    raise ValueError(f"Regression needs numbers, but {column.name} holds text.")
            return cls(data.targets, None)
        classes = tuple(_classes(data, index) for index in range(len(data.targets)))
        if len(classes) == 1:
            several = len(classes[0]) > 2 or pair_as_two
            return cls(data.targets, classes, one_per_class=several, exclusive=several)
        coding = cls(data.targets, classes)
        return replace(coding, exclusive=bool((coding.encode(data.y).sum(axis=1) == 1).all()))

    def with_scaling(self, y: Array) -> "TargetCoding":
        with np.errstate(over="ignore", invalid="ignore"):
            spread = y.std(axis=0)
        if not np.isfinite(spread).all():
            raise ValueError("The target's numbers are too large to work with.")
        mean, spread = y.mean(axis=0), np.where(np.ptp(y, axis=0), spread, 0)
        return replace(self, mean=mean, spread=scale_of(spread, mean, y.dtype))

    @property
    def task(self) -> str:
        return "regression" if self.classes is None else "classification"

    @cached_property
    def labels(self) -> tuple[tuple[Label, ...], ...]:
        """Each target's classes, as the user wrote them."""
        return tuple(
            tuple(_label(column, value) for value in values)
            for column, values in zip(self.columns, self.classes or (), strict=False)
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What each of the network's outputs is called."""
        if self.one_per_class:
            return tuple(map(str, self.labels[0]))
        return tuple(column.name for column in self.columns)

    def class_numbers(self, y: Array) -> Array:
        """(rows, targets): each row's place among its target's classes."""
        assert self.classes is not None
        return np.column_stack([np.searchsorted(c, y[:, i]) for i, c in enumerate(self.classes)])

    def encode(self, y: Array) -> Array:
        if self.classes is None:
            return y if self.mean is None else (y - self.mean) / self.spread
        numbers = self.class_numbers(y)
        hot: Array = numbers == np.arange(len(self.names)) if self.one_per_class else numbers
        return hot.astype(float)

    def decode(self, outputs: Array) -> Array:
        """Probabilities as they are, and values in the user's units."""
        return outputs if self.mean is None else outputs * self.spread + self.mean

    def choose(self, outputs: Array) -> Array:
        """The class numbers that outputs, (..., rows, outputs), stand for."""
        if not self.exclusive:
            return (outputs > 0.5).astype(int)
        best: Array = outputs.argmax(axis=-1)[..., None]
        return best if self.one_per_class else (best == np.arange(len(self.names))).astype(int)

    def undecided(self, outputs: Array) -> Array:
        """(..., rows, targets): where outputs all but tie, and rounding would choose."""
        if self.exclusive:
            best = np.sort(outputs, axis=-1)
            margins = np.repeat(best[..., -1:] - best[..., -2:-1], len(self.columns), axis=-1)
        else:
            margins = 2 * np.abs(outputs - 0.5)
        tied: Array = margins < TIE
        return tied

    def answers(self, outputs: Array) -> Array:
        """(rows, targets): the labels for decoded outputs, or in regression the values."""
        if self.classes is None:
            return outputs
        chosen = self.choose(outputs)
        return np.column_stack([np.array(c)[chosen[:, i]] for i, c in enumerate(self.labels)])


def _classes(data: Dataset, index: int) -> tuple[float, ...]:
    column, values = data.targets[index], np.unique(data.y[:, index])
    several_targets = len(data.targets) > 1
    if len(values) == 1 and several_targets and column.labels is None:
        values = np.unique(data.y)  # a column of all zeros, beside others of zeros and ones
    if len(values) == 1:
        rows = "points" if data.origin == "drawn" else "rows"
        raise ValueError(
            f"There is only one class: {column.name} is always {column.show(values[0])}. "
            f"Add {rows} of another class."
        )
    if several_targets and len(values) > 2:
        raise ValueError(
            f"With several targets each must have two classes, but {column.name} has "
            f"{len(values)}. Use one target, or set task to regression."
        )
    if len(values) > MOST_CLASSES:
        raise ValueError(
            f"{column.name} has {len(values):,} different values, and the limit is "
            f"{MOST_CLASSES} classes. Choose another target, or regression if it holds amounts."
        )
    return tuple(values.tolist())


def _label(column: Column, value: float) -> Label:
    if column.labels is not None:
        return column.labels[int(value)]
    return int(value) if value.is_integer() else value
