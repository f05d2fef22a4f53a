"""From gathered cells to a Table: which rows and columns stay, and what they are called."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.data.cell_reader import tidy
from engine.data.column_names import default_name, unique_names
from engine.data.dates import seconds_in
from engine.data.tables.cells import Cells
from engine.data.tables.gathering import Gatherer
from engine.data.tables.header import Declared
from engine.data.tables.layout import BLANKS, Layout
from engine.data.tables.table import Table
from engine.phrases import listed, quoted

FEW_ROWS = 10
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|average|mean)\W*", re.I)


def finish(
    gathered: Gatherer,
    layout: Layout,
    separator: str,
    marks: Sequence[str],
    to_predict: bool,
    tick: Callable[[float], None],
) -> Table:
    if layout.record_numbers:
        kept, footer = np.arange(gathered.rows), list[str]()
        row_numbers = np.array(layout.record_numbers)
    else:
        kept, footer = _without_footer(gathered, layout)
        row_numbers = kept + layout.start + 1
    if not len(kept):
        raise ValueError(f"{gathered.name} has a header, but no rows below it.")
    short = row_numbers[~gathered.has_cell(layout.width - 1)[kept]]
    if separator == BLANKS and len(short):
        raise ValueError(
            f"{gathered.name} has too few cells in row {short[0]}, and between "
            "blanks there is no telling which is missing. Write NA in its place."
        )
    header = [" ".join(tidy(name).split()) for name in layout.header or [""] * layout.width]
    # In a few rows to predict, a column with nothing in it is a gap and holds its place.
    keep_empty = to_predict and not layout.header and len(kept) < FEW_ROWS
    places = [
        place
        for place, name in enumerate(header)
        if name or keep_empty or gathered.has_cell(place)[kept].any()
    ]
    if not places:
        raise ValueError(f"{gathered.name} is empty.")
    names = [header[place] or default_name(number) for number, place in enumerate(places, 1)]
    named = dict(zip(places, unique_names(names), strict=True))
    columns, doubts = gathered.columns(named, kept, row_numbers, marks, tick)
    if layout.declared:
        columns = [_declare(c, layout.declared[p]) for c, p in zip(columns, places, strict=True)]
    renamed = [new for new, old in zip(named.values(), names, strict=True) if new != old]
    twins = [f"Columns with the same name are numbered: {listed(renamed)}."] * bool(renamed)
    notes = (*layout.notes, *twins, *footer, *doubts)
    return Table(gathered.name, tuple(columns), row_numbers, notes)


def _declare(column: Cells, declared: Declared) -> Cells:
    column = replace(column, declared_kind=declared.kind, declared_role=declared.role)
    column.facts  # noqa: B018 (cached here, on the reading thread)
    return column


def _without_footer(gathered: Gatherer, layout: Layout) -> tuple[Array, list[str]]:
    """The rows that hold something, less any totals and remarks at the end."""
    kept = np.flatnonzero(gathered.filled[: gathered.rows])
    notes: list[str] = []
    while len(kept) > 2 and len(notes) < FEW_ROWS:
        words = gathered.lone_words(kept[-1])
        remark = gathered.filled[kept[-1]] == 1 and np.median(gathered.filled[kept]) > 1
        is_date = words and not np.isnan([seconds_in(words[0], o) for o in ("dmy", "mdy")]).all()
        if not words or is_date or not (remark or _SUMMARY.fullmatch(words[0])):
            break
        row = kept[-1] + layout.start + 1
        what = "a remark" if remark else "a summary"
        notes.insert(0, f"Row {row} is skipped, as it seems to be {what}: {quoted(words[0])}.")
        kept = kept[:-1]
    return kept, notes
