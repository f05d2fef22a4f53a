"""What a table's target columns ask to be learnt, and what stands in the way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, only_rounding
from engine.data.dataset import Column
from engine.data.numerals import number_text
from engine.data.task import FEW_CLASSES, MOST_CLASSES, guess_task, why_classes
from engine.phrases import counted, listed, quoted

IN_A_NOTE = 8  # names or rows
DOUBTFUL_AMOUNTS = 30  # up to this many whole numbers might have been meant as classes


@dataclass(frozen=True)
class TargetCheck:
    task: str
    classes: dict[str, int] | None = None  # of a lone target
    notes: tuple[str, ...] = ()
    problem: str = ""


def check_targets(
    targets: Sequence[Column], y: Array, row_numbers: Array, task: str
) -> TargetCheck:
    """`y` is (rows, targets), with NaN where a cell is missing. `task` may be `auto`."""
    known, names = ~np.isnan(y).any(axis=1), " or ".join(column.name for column in targets)
    notes = []
    if dropped := row_numbers[~known].tolist():
        rows = listed(dropped, IN_A_NOTE)
        notes.append(f"Dropped {counted(len(dropped), 'row')} with no {names}: {rows}.")
    y, row_numbers, guessed = y[known], row_numbers[known], task == "auto"
    task = guess_task(targets, y) if guessed else task
    if not len(y):
        problem = f"{names} has no values to learn. Choose another target."
        return TargetCheck(task, None, tuple(notes), problem)
    columns = zip(targets, y.T, strict=True)
    problem = next(filter(None, (_problem(*pair, task, len(targets)) for pair in columns)), "")
    if problem or len(targets) > 1:
        return TargetCheck(task, None, tuple(notes), problem)

    (column,), values = targets, y[:, 0]
    if guessed and (note := _task_note(column, values)):
        notes.insert(0, note)
    if task == "regression":
        return TargetCheck(task, None, tuple(notes))
    distinct, firsts, counts = np.unique(values, return_index=True, return_counts=True)
    labels = [_label(column, value) for value in distinct]
    lone = [
        f"{quoted(label)} (row {row})"
        for label, row, count in zip(labels, row_numbers[firsts], counts, strict=True)
        if count == 1
    ]
    if lone and len(values) >= 10 and len(lone) < len(values):
        slips = listed(lone, IN_A_NOTE)
        notes.append(f"In {column.name}, a class with a single row may be a slip: {slips}.")
    return TargetCheck(task, dict(zip(labels, counts.tolist(), strict=True)), tuple(notes))


def too_many_classes(name: str, count: int) -> str:
    return (
        f"{name} has {count:,} different values, and the limit is {MOST_CLASSES} classes. "
        "Choose another target, or regression if it holds amounts."
    )


def _label(column: Column, value: float) -> str:
    return number_text(value) if column.labels is None else column.show(value)


def _problem(column: Column, values: Array, task: str, targets: int) -> str:
    name, distinct = column.name, np.unique(values)
    if task == "regression" and column.labels is not None:
        return f"Regression needs numbers, but {name} holds categories."
    if only_rounding(np.ptp(distinct), distinct[0], np.dtype(float)):
        return (
            f"{name} has only one value, {quoted(_label(column, distinct[0]))}, so there is "
            "nothing to learn. Choose another target."
        )
    if task == "classification" and targets > 1 and len(distinct) > 2:
        return (
            "Several targets must all be amounts, or all have two classes, but "
            f"{name} has {len(distinct):,} values. Predict it by itself."
        )
    if task == "classification" and len(distinct) > MOST_CLASSES:
        return too_many_classes(name, len(distinct))
    return ""


def _task_note(column: Column, values: Array) -> str:
    distinct = np.unique(values)
    if column.labels is not None or len(distinct) < 3 or (distinct != distinct.round()).any():
        return ""
    found = f"{column.name} has {len(distinct)} different whole numbers, which are guessed to be"
    if why := why_classes(column, values):
        return f"{found} classes, since {why}. If they are amounts, set the task to regression."
    if FEW_CLASSES < len(distinct) <= min(DOUBTFUL_AMOUNTS, len(values) / 2):
        return f"{found} amounts. If they are classes, set the task to classification."
    return ""
