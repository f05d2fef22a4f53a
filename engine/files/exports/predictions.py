"""Predicting a whole table, with its columns read as they were in training."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike

import numpy as np

from engine.arrays import Array
from engine.data.column_names import are_default_names, name_key, unique_names
from engine.data.dataset import Column
from engine.data.numerals import CURRENCIES, split_unit
from engine.data.reach import Reach
from engine.data.sources import table_of
from engine.data.tables.cells import Cells
from engine.data.tables.guesses import mostly_numbers, plain_number_row
from engine.data.tables.reading import read_table
from engine.data.tables.table import Table
from engine.digits import readable
from engine.files.exports.csv_text import csv_text
from engine.phrases import counted, listed
from engine.training.model import Model
from engine.training.run import Run

SIGNS = CURRENCIES | {"%"}
BLOCK_CELLS = 500_000  # a large table is handled in blocks, so that it never exists twice


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    names: tuple[str, ...]  # of the added columns: the answers', then the probabilities'
    answers: Array  # (rows, targets): labels, or values in the user's units
    probabilities: Array  # (rows, classes); it has no columns in regression
    notes: tuple[str, ...]
    far: Array  # for each row, whether an input lies far outside the training rows

    def added_text(self, row: int, column: int) -> str:
        """A cell of the added columns, short enough for the screen."""
        answers = self.answers[row].tolist()
        if column >= len(answers):
            return f"{self.probabilities[row, column - len(answers)]:.3f}"
        return answer_text(answers[column])

    def csv(self) -> str:
        # The new columns keep their names; an earlier prediction in the table is renumbered.
        names = unique_names([*self.names, *self.table.names])
        return csv_text([*names[len(self.names) :], *names[: len(self.names)]], self._rows())

    def _rows(self) -> Iterator[list[str]]:
        step = max(1, BLOCK_CELLS // len(self.table.columns))
        for start in range(0, len(self.table), step):
            rows = slice(start, start + step)
            cells = zip(*(column.texts(rows) for column in self.table.columns), strict=True)
            added = self.answers[rows].tolist(), self.probabilities[rows].tolist()
            for own, answers, shares in zip(cells, *added, strict=True):
                yield [
                    *own,
                    *[answer_text(answer, 10) for answer in answers],
                    *(f"{share:.6g}" for share in shares),
                ]


def answer_text(answer: object, digits: int = 6) -> str:
    return readable(answer, digits) if isinstance(answer, float) else str(answer)


def input_names(model: Model) -> tuple[str, ...]:
    """What to give `read_table` as `expected`."""
    return tuple(column.name for column in model.inputs.columns)


def read_to_predict(
    run: Run, path: str | PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> Table:
    """If it is not Unicode, it is taken to be in the encoding of the table that was learnt."""
    learnt = table_of(run.setup.source)
    code_page = learnt.encoding if learnt else None
    expected = input_names(run.model())
    marks = [column.decimal for column in run.problem.data.inputs if column.labels is None]
    decimal = max(".,", key=marks.count) if learnt else ""
    return read_table(
        path, sheet, expected=expected, encoding=encoding, code_page=code_page, decimal=decimal
    )


def predict_table(model: Model, table: Table, reach: Reach | None = None) -> Predictions:
    columns, notes = _match(model, table)
    block = max(1, BLOCK_CELLS // len(columns))
    values = []
    for learnt, cells in zip(model.inputs.columns, columns, strict=True):
        if learnt.labels is None:
            cells = _as_in_training(learnt, cells)
            if learnt.unit == "%" and (row := plain_number_row(cells)) is not None:
                notes.append(learnt.percent_note(cells.text(row)))
            notes += _check_numbers(learnt, cells, table, model.inputs.allows_gaps)
        values.append(cells.numbers if learnt.labels is None else _codes(learnt, cells))
    outputs = np.empty((len(table), len(model.target.names)))
    far_rows, far_columns = np.zeros(len(table), bool), np.zeros(len(columns), bool)
    for start in range(0, len(table), block):
        x = np.array([own[start : start + block] for own in values], float).T
        outputs[start : start + block] = model.predict(x)
        if reach:
            far = reach.is_far(x)
            far_rows[start : start + block] = far.any(axis=1)
            far_columns |= far.any(axis=0)
    notes += model.inputs.unseen_notes(values)
    if reach and far_rows.any():
        notes.append(
            f"{reach.warning(far_columns)} That holds for {counted(int(far_rows.sum()), 'row')}."
        )
    gaps = [(cells.name, np.isnan(own).sum()) for cells, own in zip(columns, values, strict=True)]
    if filled := [f"{count:,} in {name}" for name, count in gaps if count]:
        notes.append(f"Missing cells are filled in as in training: {listed(filled, 8)}.")
    targets = [column.name for column in model.target.columns]
    names = ["prediction"] if len(targets) == 1 else [f"prediction {name}" for name in targets]
    share_names, shares = _probabilities(model, outputs)
    answers = model.target.answers(outputs)
    return Predictions(
        table, (*names, *share_names), answers, shares, (*table.notes, *notes), far_rows
    )


def _match(model: Model, table: Table) -> tuple[list[Cells], list[str]]:
    """The table's column for each input, and a note if they were not matched by name."""
    wanted = input_names(model)
    headerless = are_default_names(table.names)
    if headerless and len(table.names) == len(wanted):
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
    return list(filter(None, found)), [note] * headerless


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


def _codes(learnt: Column, cells: Cells) -> Array:
    """Each row's place among the training labels."""
    words, codes = cells.spellings()
    places: Array = np.array([learnt.place_of(word) for word in words], float)[codes]
    return places


def _probabilities(model: Model, outputs: Array) -> tuple[list[str], Array]:
    names, shares = model.target.class_shares(outputs)
    are_true = model.network.architecture.output in ("logistic", "softmax")
    return [f"{'probability' if are_true else 'score'} {name}" for name in names], shares
