"""Judging a trained network on another table that has answers."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.assessment import Assessment, assess
from engine.analysis.other_table import find_column, inputs_in, read_column, read_to_predict
from engine.arrays import Array
from engine.data.cell_reader import CellReader
from engine.data.copies import originals
from engine.data.dataset import Column
from engine.data.pictures.listing import holds_pictures
from engine.data.tables.table import Table
from engine.phrases import counted, listed, quoted
from engine.training.naive import LAST_VALUE
from engine.training.run import Run

if TYPE_CHECKING:  # Pillow is imported only where there are pictures
    from engine.analysis.other_pictures import NewPictures


def assess_on(run: Run, table: Table) -> tuple[Assessment, list[str]]:
    """The table's rows take the place of the test rows. With notes on how they were read."""
    data = run.problem.data
    inputs, notes = inputs_in(table, run.model(), data)
    x = np.array(inputs, np.promote_types(data.x.dtype, np.float32)).T
    y = np.column_stack([_answers(run, index, table, notes) for index in range(len(data.targets))])
    usable = ~np.isnan(y).any(axis=1)
    if not usable.all():
        notes.append(f"Left out for want of an answer: {counted(int((~usable).sum()), 'row')}.")
    usable &= ~np.isnan(x[:, x.shape[1] - data.lags :]).any(axis=1)
    if not usable.any():
        raise ValueError(f"{table.name} has no row that can be scored. {' '.join(notes)}")
    return _assess_rows(run, x[usable], y[usable], [*table.notes, *notes])


def assess_pictures(run: Run, pictures: "NewPictures") -> tuple[Assessment, list[str]]:
    """Their folders' names are their classes."""
    target, notes = run.problem.target, list(pictures.notes)
    if len(target.classes) != 1:
        raise ValueError("Pictures can be scored only for a network with one target of classes.")
    known = CellReader("class", target.labels[0])
    places = {label: known.place_of(label) if label else np.nan for label in set(pictures.labels)}
    for label in sorted(own for own, place in places.items() if place < 0)[:1]:
        raise ValueError(
            f"{pictures.name} has the class {quoted(label)}, and the network knows only: "
            f"{listed(target.labels[0])}."
        )
    classes = np.array([places[label] for label in pictures.labels], float)
    usable = ~np.isnan(classes)
    if not usable.any():
        raise ValueError(f"To score {pictures.name}, put each class in a subfolder of its own.")
    if not usable.all():
        notes.append(f"Left out for want of a class: {counted(int((~usable).sum()), 'picture')}.")
    y = np.array(target.classes[0])[classes[usable].astype(int), None]
    return _assess_rows(run, pictures.x[usable].astype(run.problem.data.x.dtype), y, notes)


def assess_file(
    run: Run, path: str | PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> tuple[Assessment, str, list[str]]:
    """A table, or a folder or zip of pictures: its assessment, that in words, and notes."""
    if holds_pictures(Path(path)):
        from engine.analysis.other_pictures import read_new_pictures

        pictures = read_new_pictures(run.problem, path, only_test=True)
        (found, notes), name, noun = assess_pictures(run, pictures), pictures.name, "picture"
    else:
        table = read_to_predict(run, path, sheet, encoding)
        (found, notes), name, noun = assess_on(run, table), table.name, "row"
    rows = f"{counted(len(found.problem.rows['test']), noun)} of {name}"
    return found, f"{found.scores_in_words(rows)} {found.baselines_in_words()}", notes


def _assess_rows(run: Run, x: Array, y: Array, notes: list[str]) -> tuple[Assessment, list[str]]:
    problem, data, train = run.problem, run.problem.data, run.problem.rows["train"]
    x, y = np.vstack([data.x[train], x]), np.vstack([data.y[train], y])
    every, found = np.arange(len(x)), originals(x)
    if found is not None and (known := int((found[len(train) :] < len(train)).sum())):
        notes.append(
            f"The network was trained on {known:,} of these rows, which flatters the score."
        )
    joint = replace(
        problem,
        data=replace(data, x=x, y=y, row_numbers=None, timing=None, given_parts=None),
        rows={"train": every[: len(train)], "test": every[len(train) :], "validation": every[:0]},
        _encoded={},
    )
    assessment = assess(joint, run.network(), "test")
    if data.lags:
        missed = np.abs(x[:, -data.lags] - y[:, 0])[len(train) :]
        assessment = replace(assessment, naive_errors={LAST_VALUE: float(missed.mean())})
    return assessment, notes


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
