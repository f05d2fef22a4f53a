"""The kinds of task, and the guess at whether a target holds classes or amounts."""

import re
from collections.abc import Sequence
from enum import Enum

import numpy as np

from engine.arrays import Array
from engine.data.column_names import name_words
from engine.data.dataset import Column

MOST_CLASSES = 200
FEW_CLASSES = 10  # more whole numbers than this are an amount, unless something says otherwise
FEW_CLASSES_IN_FORMAT_1 = 20
EVEN_SHARE, FEWEST_EVEN_ROWS = 0.6, 3  # of the commonest value's rows; and a count
_CLASS_NAME = re.compile(
    r"(.* )?(class(es)?|labels?|category|digit|letter|species|type|kind|cluster|group|code|id)"
    r"( (no|nr|num|number|index|idx))?"
)
_AMOUNT_NAME = re.compile(
    r"(.* )?(grade|mark|score|point|rating|total|sum|count|amount|age|price|cost|year|hour|day)s?"
)


class Task(Enum):
    AMOUNTS = "amounts"  # an output for each target, which is its value
    YES_OR_NO = "yes_or_no"  # an output for each target, which is its second class's probability
    CLASSES = "classes"  # an output for each class of a lone target
    ONE_HOT = "one_hot"  # an output for each target, of which each row has exactly one

    @property
    def picks_one(self) -> bool:
        """Whether the largest output is the answer."""
        return self in (Task.CLASSES, Task.ONE_HOT)

    @property
    def option(self) -> str:
        """The value of the option `task` that it falls under."""
        return "regression" if self is Task.AMOUNTS else "classification"


def is_named_as_classes(name: str) -> bool:
    return bool(_CLASS_NAME.fullmatch(name_words(name)))


def why_classes(column: Column, values: Array, outputs: int | None = None) -> str:
    """Why these values are taken for classes, or nothing. `outputs` is a last layer's size."""
    if column.labels is not None:
        return "it holds categories"
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) == 2:
        return "it has two values"
    if len(distinct) > MOST_CLASSES or (distinct != distinct.round()).any():
        return ""
    repeats = len(distinct) <= len(values) / 2
    if repeats and len(distinct) <= (FEW_CLASSES_IN_FORMAT_1 if column.format_1 else FEW_CLASSES):
        return "they are so few"
    if outputs is not None:
        fits = outputs == len(distinct) or repeats
        return "the network has several outputs" if outputs > 1 and fits else ""
    name = name_words(column.name)
    if column.format_1 or not repeats or _AMOUNT_NAME.fullmatch(name):
        return ""
    if is_named_as_classes(column.name):
        return "its name says so"
    even = counts.min() >= max(FEWEST_EVEN_ROWS, EVEN_SHARE * counts.max())
    return "each is about as common as the others" if even else ""


def guess_task(targets: Sequence[Column], y: Array, outputs: int | None = None) -> str:
    columns = list(zip(targets, y.T, strict=True))
    if len(columns) == 1:
        classes = bool(why_classes(*columns[0], outputs))
    else:  # several targets are classes only as yes-or-no answers
        classes = any(column.labels is not None for column in targets) or (
            len(np.unique(y)) <= 2 and all(why_classes(*pair) for pair in columns)
        )
    return "classification" if classes else "regression"
