"""From the user's targets to the network's outputs, and back."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array, scale_of
from engine.data.cell_reader import Label
from engine.data.dataset import Column, Dataset
from engine.data.task import MOST_CLASSES, Task
from engine.digits import readable

TIE = 0.001  # between two classes' shares: both then show as 0.500
LARGEST_LOG = 80.0  # of an answer, so that even float32 holds it
Level = Array | float  # what a series has lately been at; the network learns how far it moves


def logged(amounts: Array, unit: Array | None) -> Array:
    return amounts if unit is None else np.log1p(np.maximum(amounts, 0) / unit)


@dataclass(frozen=True, eq=False)
class TargetCoding:
    """One output for each number or yes-or-no target, or one for each class of a lone target."""

    columns: tuple[Column, ...]
    task: Task
    classes: tuple[tuple[float, ...], ...] = ()  # each target's values, unless they are amounts
    mean: Array | None = None  # of each output, when scaling is on
    spread: Array | None = None
    log_unit: Array | None = None  # where log(1 + amount / this) is learnt, which keeps zeros
    threshold: float = 0.5  # that the later of two classes must pass

    @classmethod
    def learn(cls, data: Dataset, task: str, pair_as_two: bool = False) -> "TargetCoding":
        """With `pair_as_two`, two classes get an output each instead of sharing one."""
        if task == "regression":
            for column in data.targets:
                if column.labels is not None:
                    raise ValueError(f"Regression needs numbers, but {column.name} holds text.")
            return cls(data.targets, Task.AMOUNTS)
        classes = tuple(_classes(data, index) for index in range(len(data.targets)))
        if len(classes) == 1:
            several = len(classes[0]) > 2 or pair_as_two
            return cls(data.targets, Task.CLASSES if several else Task.YES_OR_NO, classes)
        coding = cls(data.targets, Task.YES_OR_NO, classes)
        one_in_each_row = (coding.encode(data.y).sum(axis=1) == 1).all()
        return replace(coding, task=Task.ONE_HOT) if one_in_each_row else coding

    def with_threshold(self, threshold: float) -> "TargetCoding":
        if threshold != 0.5 and not self.has_two_classes:
            raise ValueError("A threshold needs one target with two classes. Leave it at 0.5.")
        return replace(self, threshold=threshold)

    def with_logarithm(self, data: Dataset, rows: Array) -> "TargetCoding":
        """The unit is 1 or, for smaller amounts, the least in these rows."""
        if self.task is not Task.AMOUNTS:
            raise ValueError("log_target needs an amount, but the target holds classes.")
        for row, index in np.argwhere(data.y < 0)[:1]:
            column = data.targets[index]
            raise ValueError(
                f"A negative amount has no logarithm, and {column.name} is "
                f"{column.show(data.y[row, index])} in row {data.row_number(row)}. "
                "Switch log_target off."
            )
        y = data.y[rows]
        return replace(self, log_unit=y.min(axis=0, where=y > 0, initial=1.0))

    def with_scaling(self, y: Array, level: Level = 0.0) -> "TargetCoding":
        y = self.encode(y, level)
        with np.errstate(over="ignore", invalid="ignore"):
            spread = y.std(axis=0)
        if not np.isfinite(spread).all():
            raise ValueError("The target's numbers are too large to work with.")
        mean, spread = y.mean(axis=0), np.where(np.ptp(y, axis=0), spread, 0)
        return replace(self, mean=mean, spread=scale_of(spread, mean, y.dtype))

    @cached_property
    def labels(self) -> tuple[tuple[Label, ...], ...]:
        """Each target's classes, as the user wrote them."""
        return tuple(
            tuple(_label(column, value) for value in values)
            for column, values in zip(self.columns, self.classes, strict=False)
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What each of the network's outputs is called."""
        if self.task is Task.CLASSES:
            return tuple(map(str, self.labels[0]))
        return tuple(column.name for column in self.columns)

    @property
    def titles(self) -> tuple[str, ...]:
        """The same for people, with any short names."""
        return self.names if self.task is Task.CLASSES else tuple(own.title for own in self.columns)

    @property
    def has_two_classes(self) -> bool:
        return [len(own) for own in self.classes] == [2]

    @property
    def class_names(self) -> tuple[str, ...]:
        """Of the classes that `groups` counts."""
        return self.titles if self.task.picks_one else tuple(map(str, self.labels[0]))

    def class_numbers(self, y: Array) -> Array:
        """(rows, targets): each row's place among its target's classes."""
        return np.column_stack([np.searchsorted(c, y[:, i]) for i, c in enumerate(self.classes)])

    def groups(self, y: Array) -> Array | None:
        """Each row's one class, where rows have just one."""
        if self.task is Task.ONE_HOT:
            return np.asarray(self.class_numbers(y).argmax(axis=1))
        return self.class_numbers(y)[:, 0] if len(self.classes) == 1 else None

    def strata(self, y: Array) -> Array:
        """What a split keeps the shares of: each row's class or, without one, all rows alike."""
        groups = self.groups(y)
        return np.zeros(len(y), int) if groups is None else groups

    def encode(self, y: Array, level: Level = 0.0) -> Array:
        if self.task is Task.AMOUNTS:
            y = logged(y, self.log_unit) - level
            return y if self.mean is None or self.spread is None else (y - self.mean) / self.spread
        numbers = self.class_numbers(y)
        hot: Array = numbers == np.arange(len(self.names)) if self.task is Task.CLASSES else numbers
        return hot.astype(float)

    def decode(self, outputs: Array, level: Level = 0.0) -> Array:
        """Probabilities as they are, and values in the user's units."""
        if self.task is not Task.AMOUNTS:
            return outputs
        y = level + (outputs if self.mean is None else outputs * self.spread + self.mean)
        return y if self.log_unit is None else self.log_unit * np.expm1(y.clip(0, LARGEST_LOG))

    def class_shares(self, outputs: Array) -> tuple[list[str], Array]:
        """The classes' names, and (rows, classes): their probabilities, or scores that stand in."""
        if self.task is Task.AMOUNTS:
            return [], outputs[:, :0]
        if len(self.columns) > 1:
            pairs = zip(self.columns, self.labels, strict=True)
            return [f"{column.name}={labels[1]}" for column, labels in pairs], outputs
        shares = outputs if self.task is Task.CLASSES else np.hstack([1 - outputs, outputs])
        return list(map(str, self.labels[0])), shares

    def choose(self, outputs: Array) -> Array:
        """The class numbers that outputs, (..., rows, outputs), stand for."""
        if not self.task.picks_one:
            return (outputs > self.threshold).astype(int)
        if self.threshold != 0.5:
            return (outputs[..., 1:] > self.threshold).astype(int)
        best: Array = outputs.argmax(axis=-1)[..., None]
        return (
            best if self.task is Task.CLASSES else (best == np.arange(len(self.names))).astype(int)
        )

    def undecided(self, outputs: Array) -> Array:
        """(..., rows, targets): where outputs all but tie, and rounding would choose."""
        if self.task.picks_one and self.threshold == 0.5:
            best = np.sort(outputs, axis=-1)
            margins = np.repeat(best[..., -1:] - best[..., -2:-1], len(self.columns), axis=-1)
        else:
            margins = 2 * np.abs(outputs[..., -len(self.columns) :] - self.threshold)
        tied: Array = margins < TIE
        return tied

    def in_words(self, answer: Array) -> str:
        """One row's values, or its class numbers."""
        if self.task is Task.AMOUNTS:
            return ", ".join(readable(value) for value in answer)
        if self.task is Task.ONE_HOT:
            return self.names[answer.argmax()]
        return ", ".join(str(labels[i]) for labels, i in zip(self.labels, answer, strict=True))

    def answers(self, outputs: Array) -> Array:
        """(rows, targets): the labels for decoded outputs, or in regression the values."""
        if self.task is Task.AMOUNTS:
            return outputs
        chosen = self.choose(outputs)
        return np.column_stack([np.array(c)[chosen[:, i]] for i, c in enumerate(self.labels)])


def _classes(data: Dataset, index: int) -> tuple[float, ...]:
    column, values = data.targets[index], np.unique(data.y[:, index])
    several_targets = len(data.targets) > 1
    if len(values) == 1 and several_targets and column.labels is None:
        values = np.unique(data.y)  # a column of all zeros, beside others of zeros and ones
    if len(values) == 1:
        rows = {"drawn": "points", "sketched": "drawings"}.get(data.origin, "rows")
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
