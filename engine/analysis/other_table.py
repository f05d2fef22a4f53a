"""Another table's columns as a trained network's inputs, read as they were in training."""

from dataclasses import replace
from os import PathLike

import numpy as np

from engine.analysis.forecast import fill_in, unlisted_times
from engine.arrays import Array
from engine.data.column_names import are_default_names, name_key
from engine.data.dataset import Column, Dataset
from engine.data.numerals import CURRENCIES, is_gap, split_unit
from engine.data.series import history, values_back
from engine.data.sources import table_of
from engine.data.tables.cells import Cells
from engine.data.tables.clock import date_orders, read_clock, read_dates
from engine.data.tables.guesses import find_pixels, mostly_numbers, plain_number_row
from engine.data.tables.reading import read_table
from engine.data.tables.table import Table
from engine.phrases import counted, listed, quoted
from engine.training.model import Model
from engine.training.run import Run

SIGNS = CURRENCIES | {"%"}


def input_names(model: Model) -> tuple[str, ...]:
    """What to give `read_table` as `expected`."""
    return tuple(column.name for column in model.inputs.columns)


def read_to_predict(
    run: Run, path: str | PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> Table:
    """If it is not Unicode, it is taken to be in the encoding of the table that was learnt."""
    learnt = table_of(run.setup.source)
    code_page = learnt.encoding if learnt else None
    data, expected = run.problem.data, input_names(run.model())
    if data.timing and data.lags:
        expected = tuple(
            dict.fromkeys(
                [*data.timing.columns.values(), *expected[: -data.lags], data.targets[0].name]
            )
        )
    marks = [column.decimal for column in run.problem.data.inputs if column.labels is None]
    decimal = max(".,", key=marks.count) if learnt else ""
    return read_table(
        path, sheet, expected=expected, encoding=encoding, code_page=code_page, decimal=decimal
    )


def inputs_in(
    table: Table, model: Model, learnt: Dataset | None = None
) -> tuple[list[Array], list[str]]:
    """Each input's values, and notes. A series needs what it `learnt`, and a row with too little
    before it gets NaN for its past values."""
    wanted, lags = model.inputs.columns, model.inputs.lags
    derives_past = learnt is not None and lags and not find_column(table, wanted[-1].name)
    if learnt is not None and derives_past:
        wanted = () if learnt.is_series else wanted[:-lags]
    pixels = find_pixels(table.columns) if learnt is not None and learnt.picture else []
    if len(pixels) == len(wanted) > 0 and not find_column(table, wanted[-1].name):
        columns, notes = pixels, list[str]()
    else:
        columns, notes = _match(tuple(own.name for own in wanted), table)
    values = [
        read_column(*pair, table, model.inputs.allows_gaps, notes)
        for pair in zip(wanted, columns, strict=True)
    ]
    gaps = [(cells.name, np.isnan(own).sum()) for cells, own in zip(columns, values, strict=True)]
    if learnt is not None and derives_past:
        values = _with_past(table, model, learnt, values, notes)
    notes += model.inputs.unseen_notes(values)
    if filled := [f"{count:,} in {name}" for name, count in gaps if count]:
        notes.append(f"Missing cells are filled in as in training: {listed(filled, 8)}.")
    return values, notes


def read_column(
    learnt: Column, cells: Cells, table: Table, allows_gaps: bool, notes: list[str]
) -> Array:
    """Its numbers, or each row's place among the training labels. It may add to `notes`."""
    if learnt.labels is not None:
        words, codes = cells.spellings()
        return np.asarray(np.array([learnt.place_of(word) for word in words], float)[codes])
    if learnt.dates:
        return _all_dated(
            read_dates(cells, _order_of(cells, learnt.dates)), cells, table, allows_gaps
        )
    cells = _as_in_training(learnt, cells)
    if learnt.unit == "%" and (row := plain_number_row(cells)) is not None:
        notes.append(learnt.percent_note(cells.text(row)))
    notes += _check_numbers(learnt, cells, table, allows_gaps)
    return cells.numbers


def _order_of(cells: Cells, learnt: str) -> str:
    """The training table's order of day and month, unless these dates rule it out."""
    orders = date_orders(cells)
    unread = {own: np.isnan(read_dates(cells, own)).sum() for own in (learnt, *orders)}
    return min(unread, key=lambda own: unread[own])


def _all_dated(times: Array, cells: Cells, table: Table, allows_gaps: bool) -> Array:
    for row in np.flatnonzero(np.isnan(times)).tolist():
        if not (allows_gaps and is_gap(cells.text(row))):
            found = f"row {table.row_numbers[row]} has {quoted(cells.text(row))}"
            raise ValueError(f"{cells.name} needs a date, but {found}.")
    return times


def _with_past(
    table: Table, model: Model, learnt: Dataset, others: list[Array], notes: list[str]
) -> list[Array]:
    """Past values come from the rows before: the table's own, and those that were learnt."""
    timing, target = learnt.timing, learnt.targets[0]
    assert timing is not None
    times, (old_times, old_values) = np.arange(len(table), dtype=float), history(learnt)
    if timing.columns:
        columns, _ = _match(tuple(timing.columns.values()), table, by_order=False)
        clock = dict(zip(timing.columns, columns, strict=True))
        times = read_clock(clock, _order_of(columns[0], timing.order))
        times = _all_dated(times, columns[0], table, allows_gaps=False)
    cells, count = find_column(table, target.name), len(table)
    values = read_column(target, cells, table, True, notes) if cells else np.full(count, np.nan)
    if unknown := int(np.isnan(values).sum()):
        rows = counted(unknown, "row")
        notes.append(f"The forecast stands in for a missing {target.name}: {rows}.")
    before = old_times < times.min()
    times, values = np.append(times, old_times[before]), np.append(values, old_values[before])
    if learnt.is_series:  # a far date is reached step by step
        order = np.argsort(times, kind="stable")
        between = unlisted_times(timing.step, times[order], values[order])
        times, values = np.append(times, between), np.append(values, between * np.nan)
        others = [times] * (len(learnt.inputs) - learnt.lags)
    inputs = np.zeros((len(times), len(others)))
    for place, own in enumerate(others):
        inputs[: len(own), place] = own
    order = np.argsort(times, kind="stable")
    times, values = (
        times[order],
        fill_in(model, timing.step, *(v[order] for v in (times, values, inputs))),
    )
    if skipped := int(
        (np.diff(timing.step.places(times))[max(0, before.sum() - 1) :] - 1).clip(0).sum()
    ):
        steps = counted(skipped, "step")
        notes.append(f"Where a time has no row, the last value stands in: {steps}.")
    past = values_back(times, values, timing.step, np.arange(1, learnt.lags + 1))
    past, others = past[np.argsort(order)[:count]], [own[:count] for own in others]
    if early := int(np.isnan(past).any(axis=1).sum()):
        notes.append(
            f"A row with under {learnt.lags} values before it gets no answer: {early:,} here."
        )
    return [*others, *past.T]


def find_column(table: Table, name: str) -> Cells | None:
    loose = (column for column in table.columns if name_key(column.name) == name_key(name))
    return table.column(name) if name in table.names else next(loose, None)


def _match(
    wanted: tuple[str, ...], table: Table, by_order: bool = True
) -> tuple[list[Cells], list[str]]:
    """The table's column for each input, and a note if they were not matched by name."""
    headerless = are_default_names(table.names)
    if by_order and headerless and len(table.names) == len(wanted):
        note = f"The columns are taken to be the inputs, in order: {listed(wanted)}."
        return list(table.columns), [note] * (table.names != wanted)
    exact = dict(zip(table.names, table.columns, strict=True))
    loose = {name_key(column.name): column for column in reversed(table.columns)}
    found = [exact.get(name) or loose.get(name_key(name)) for name in wanted]
    if missing := [name for name, column in zip(wanted, found, strict=True) if not column]:
        hint = " Add a header, or keep only those columns, in that order." * headerless
        raise ValueError(
            f"{table.name} lacks {counted(len(missing), 'column')} that the network needs: "
            f"{listed(missing)}. Its columns are: {listed(table.names)}.{hint}"
        )
    note = f"The columns are taken to stand where they did in training: {listed(wanted)}."
    return list(filter(None, found)), [note] * (headerless and bool(wanted))


def _as_in_training(learnt: Column, cells: Cells) -> Cells:
    """The table settles its own decimal mark, but units and percentages follow the training."""
    if cells.unit == learnt.unit and not learnt.format_1:
        return cells
    reader = replace(learnt, decimal=cells.decimal if cells.facts.numbers else learnt.decimal)
    again = np.array(
        [bool(SIGNS.intersection(word) or split_unit(word)[1]) for word in cells.words]
    )
    numbers = np.full(len(again), np.nan)
    numbers[again] = [reader.number_in(cells.words[code]) for code in np.flatnonzero(again)]
    return replace(cells, numbers=np.where(again[cells.codes], numbers[cells.codes], cells.numbers))


def _check_numbers(learnt: Column, cells: Cells, table: Table, allows_gaps: bool) -> list[str]:
    """A note on stray words. Where they cannot count as gaps, a ValueError."""
    facts = cells.facts
    if not facts.words and (allows_gaps or facts.numbers == len(table)):
        return []
    row = facts.first_word if facts.words else int(np.isnan(cells.numbers).argmax())
    named, among_numbers = replace(learnt, name=cells.name), allows_gaps and mostly_numbers(cells)
    return [named.stray_word(table.row_numbers[row], cells.text(row), among_numbers)]
