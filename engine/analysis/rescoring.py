"""Judging a trained network on another table that has answers."""

from dataclasses import replace

import numpy as np

from engine.analysis.assessment import Assessment, assess
from engine.analysis.other_table import find_column, inputs_in, read_column
from engine.arrays import Array
from engine.data.copies import originals
from engine.data.dataset import Column
from engine.data.tables.table import Table
from engine.phrases import counted, listed, quoted
from engine.training.naive import LAST_VALUE
from engine.training.run import Run


def assess_on(run: Run, table: Table) -> tuple[Assessment, list[str]]:
    """The table's rows take the place of the test rows. With notes on how they were read."""
    problem, data = run.problem, run.problem.data
    inputs, notes = inputs_in(table, run.model(), data)
    x = np.array(inputs, data.x.dtype).T
    y = np.column_stack([_answers(run, index, table, notes) for index in range(len(data.targets))])
    usable = ~np.isnan(y).any(axis=1)
    if not usable.all():
        notes.append(f"Left out for want of an answer: {counted(int((~usable).sum()), 'row')}.")
    usable &= ~np.isnan(x[:, x.shape[1] - data.lags :]).any(axis=1)
    if not usable.any():
        raise ValueError(f"{table.name} has no row that can be scored. {' '.join(notes)}")
    train = problem.rows["train"]
    x, y = np.vstack([data.x[train], x[usable]]), np.vstack([data.y[train], y[usable]])
    every, found = np.arange(len(x)), originals(x)
    if found is not None and (known := int((found[len(train) :] < len(train)).sum())):
        notes.append(
            f"The network was trained on {known:,} of these rows, which flatters the score."
        )
    joint = replace(
        problem,
        data=replace(data, x=x, y=y, row_numbers=None, timing=None),
        rows={"train": every[: len(train)], "test": every[len(train) :], "validation": every[:0]},
        _encoded={},
    )
    assessment = assess(joint, run.network(), "test")
    if data.lags:
        missed = np.abs(x[:, -data.lags] - y[:, 0])[len(train) :]
        assessment = replace(assessment, naive_errors={LAST_VALUE: float(missed.mean())})
    return assessment, [*table.notes, *notes]


def other_table_in_words(found: Assessment, table: Table) -> str:
    rows = f"{counted(len(found.problem.rows['test']), 'row')} of {table.name}"
    return f"{found.scores_in_words(rows)} {found.baselines_in_words()}"


def _answers(run: Run, index: int, table: Table, notes: list[str]) -> Array:
    target = run.problem.target
    learnt: Column = target.columns[index]
    if (cells := find_column(table, learnt.name)) is None:
        raise ValueError(
            f"{table.name} has no column {quoted(learnt.name)} with the answers to score by. "
            f"Its columns are: {listed(table.names)}."
        )
    values = read_column(learnt, cells, table, True, notes).astype(float)
    if target.classes:
        for row in np.flatnonzero(~np.isin(values, target.classes[index]) & ~np.isnan(values))[:1]:
            raise ValueError(
                f"{cells.name} is {quoted(cells.text(row))} in row {table.row_numbers[row]}, and "
                f"the network knows only: {listed(target.labels[index])}."
            )
    return values
