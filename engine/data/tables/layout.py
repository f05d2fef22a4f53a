"""Judging from a file's first rows where its table is: the separator, any title, the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise
from typing import IO

import numpy as np

from engine.data.cell_reader import label_key
from engine.data.column_names import are_default_names, name_key
from engine.data.numerals import is_gap, is_number, readings
from engine.data.tables import orange, surveys
from engine.data.tables.header import Below, Declared, Header, Row
from engine.data.tables.table import check_size
from engine.phrases import counted, quoted

BLANKS = " "
SEPARATORS = ("\t", ";", "|", ",", BLANKS)  # of two that fit equally, the earlier is taken
ONE_COLUMN = "\x1f"  # a separator that no file uses
HEAD_LINES = 200
HEAD_LETTERS = 500_000  # or four times as many, to reach ten lines
CELLS_JUDGED = 40  # of each row
_QUOTED_CELL = "\x01"  # stands for one while separators are tried
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
_UNSPLIT = re.compile(rf"[\t;|,]|{_QUOTED_CELL} | {_QUOTED_CELL}|(?<!\S)-?[\d.]+ +-?[\d.]+(?!\S)")
_RULE = re.compile(r"[-=:+]{3,}")

__all__ = ["BLANKS", "HEAD_LINES", "Layout", "Row", "find_layout", "read_head"]


@dataclass(frozen=True)
class Layout:
    header: Row | None
    start: int  # how many rows come before the data
    width: int
    notes: tuple[str, ...] = ()
    declared: tuple[Declared, ...] = ()  # for every column, or for none
    record_numbers: tuple[int, ...] = ()  # of every row, in a form that holds nothing but data

    def declares_categories(self, place: int) -> bool:
        return bool(self.declared) and self.declared[place].kind == "category"


def read_head(
    text: IO[str], name: str, separator: str, expected: Sequence[str]
) -> tuple[str, list[Row]]:
    """The separator, which is found unless it is given, and the first rows."""
    head, filled = "", 0
    while filled < HEAD_LINES and len(head) < HEAD_LETTERS * (1 + 3 * (filled < 10)):
        if not (line := text.readline(HEAD_LETTERS)):
            break
        head += line
        filled += bool(line.strip('\n\t ,;"'))
    head = head.removeprefix("\ufeff")  # codecs such as utf-16-le keep the mark
    separator = separator or find_separator(head, expected)
    try:
        rows = split_rows(head, separator)
    except csv.Error:
        raise ValueError(
            f"{name} has an enormous cell, or a quotation mark that is never closed."
        ) from None
    check_size(name, 1, max(map(len, rows), default=0))
    return separator, rows


def find_separator(head: str, expected: Sequence[str] = ()) -> str:
    """The one that cuts most lines into the same number of cells, leaving no other inside them."""
    if named := re.match(r'"?sep=(.)"?[,;\t]*\n', head, re.IGNORECASE):
        return named[1] if named[1].isascii() and named[1] != '"' else ONE_COLUMN
    lines = [line for line in _QUOTED.sub(_QUOTED_CELL, head).split("\n") if line.strip()]
    if len(expected) == 1 and name_key(expected[0]) in map(name_key, lines[:5]):
        return ONE_COLUMN
    # The words of comments at the top could be as many as the columns by chance.
    lines = list(dropwhile(lambda line: line.startswith("# "), lines)) or lines
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else ONE_COLUMN


def _fit(lines: list[str], separator: str) -> float:
    rows = [
        re.findall(r"[^ \t]+", line) if separator == BLANKS else line.split(separator)
        for line in lines
    ]
    width = _usual(map(len, rows[len(rows) // 3 :]))
    if width < 2:
        return 0
    even = [row for row in rows if len(row) == width]
    clean = np.array([list(map(_is_clean, row[:CELLS_JUDGED])) for row in even[-30:]])
    if separator == BLANKS:  # blanks are in any sentence, so one uncut cell spoils the row
        clean = clean.min(axis=1)
    # Rows that end early are common, but words in a sentence also come in any number.
    uneven = 0 if separator == BLANKS else sum(1 < len(row) != width for row in rows)
    return (len(even) + uneven / 2) / len(rows) * (float(clean.mean()) + 0.1)


def _is_clean(cell: str) -> bool:
    return not _UNSPLIT.search(cell.strip()) or is_number(cell.strip())


def _usual(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def split_rows(head: str, separator: str) -> list[Row]:
    """The first rows, each as long as it is in the file, which pandas does not tell."""
    lines: Iterable[str] = io.StringIO(head)
    if separator == BLANKS:
        lines = (line.replace("\t", BLANKS).strip(" \n") + "\n" for line in lines)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def find_layout(rows: list[Row], separator: str, expected: Sequence[str] = ()) -> Layout:
    """`expected` are the names that a model looks for. At least one row must hold something."""
    head = _Head(rows, exact=separator == BLANKS)
    header = head.row_naming(expected)
    if header is None:
        header = head.header_over_numbers() if head.numeric else head.header_over_text(expected)
    # Rows of types or questions mislead that judgement, so the names may be higher up.
    lowest = head.first_data_row() if header is None else header
    for index in [index for index in head.filled if index <= lowest][-4:]:
        if layout := _with_extra_rows(rows, index):
            return layout
    if header is not None and (found := orange.prefixed(rows[header:], expected)):
        return _layout_under(found, rows, [header])
    if header is None:
        start = head.first_data_row()
        note = "There is no header, so the columns are called column 1, column 2 and so on."
        width = head.width if head.exact else max(head.width, len(rows[start]))
        return Layout(None, start, width, (*_title_note(rows[:start]), note))
    names, start, notes = rows[header], header + 1, _title_note(rows[:header])
    if start < len(rows) and all(_RULE.fullmatch(cell) for cell in rows[start] if cell):
        start += 1  # the line under a Markdown header, or an empty one
    if start < len(rows) and head.holds_units(rows[start]):
        units = quoted(" ".join(rows[start]))
        notes.append(f"Row {start + 1} is skipped, as it seems to hold units: {units}.")
        start += 1
    body = [row for row in rows[start:] if any(row)]
    if (
        len(names) > 1
        and len({row[0] for row in body}) == len(body) > 1
        and all(len(row) == len(names) + 1 for row in body)
        and any(row[-1] for row in body)
    ):
        names = ["row", *names]  # as R writes a table
        notes.append("The header is one name short, so the first column is taken to name the rows.")
    return Layout(names, start, len(names), tuple(notes))


def _with_extra_rows(rows: list[Row], index: int) -> Layout | None:
    """An empty row within a header may be a stray one, or Orange's third."""
    every = list(range(index, len(rows)))
    # Saved again by pandas, the extra rows are numbered like any other.
    is_indexed = [row[:1] for row in rows[index : index + 3]] == [[""], ["0"], ["1"]]
    first = int(is_indexed)
    found = [
        (header, places[: 1 + len(header.skipped)])
        for places in ([place for place in every if any(rows[place])], every)
        for recognise in (orange.three_rows, surveys.qualtrics, surveys.survey_monkey)
        if (header := recognise([rows[place][first:] for place in places]))
    ]
    if not found:
        return None
    header, places = max(found, key=lambda own: len(own[1]))
    if is_indexed:
        declared = (Declared(), *header.declared) if header.declared else ()
        header = replace(header, names=["", *header.names], declared=declared)
    return _layout_under(header, rows, places)


def _layout_under(header: Header, rows: list[Row], places: list[int]) -> Layout:
    """`places` are those of the header's rows."""
    notes = _title_note(rows[: places[0]])
    notes += [note.format(row=p + 1) for note, p in zip(header.skipped, places[1:], strict=True)]
    if not header.skipped:
        notes.append("Prefixes of names, such as cD#, are read as Orange's column types and roles.")
    return Layout(header.names, places[-1] + 1, len(header.names), tuple(notes), header.declared)


def _title_note(rows: list[Row]) -> list[str]:
    lines = [" ".join(row) for row in rows if any(row) and not row[0].lower().startswith("sep=")]
    if not lines:
        return []
    return [f"Skipped {counted(len(lines), 'line')} above the table: {quoted(lines[0])}."]


class _Head:
    """A file's first rows, and what the later ones among them say that data looks like."""

    def __init__(self, rows: list[Row], exact: bool) -> None:
        self.rows = rows
        self.exact = exact  # between blanks no cell can be empty, so every row has one width
        self.filled = [index for index, row in enumerate(rows) if any(row)]
        later = [rows[index] for index in self.filled[len(self.filled) // 2 :]]
        self.width = _usual(map(len, later))
        self.body = [row for row in later if not exact or len(row) == self.width]
        self.used = len({place for row in self.body for place, cell in enumerate(row) if cell})
        self.numeric = [place for place in range(self.width) if self._is_numeric(place)]

    def _below(self, place: int) -> list[str]:
        return [row[place] for row in self.body if place < len(row)]

    def _is_numeric(self, place: int) -> bool:
        cells = [cell for cell in self._below(place) if not is_gap(cell)][-15:]
        return 2 * sum(map(is_number, cells)) > len(cells)

    def _tally(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, stand where the data has numbers."""
        cells = [row[place] for place in self.numeric if place < len(row)]
        numbers = sum(map(is_number, cells))
        return numbers, sum(not is_gap(cell) for cell in cells) - numbers

    def _spans(self, row: Row, spare: int = 0) -> bool:
        """Whether a row reaches across the table, as a title or a line of details does not."""
        if self.exact:
            return max(2, self.width - spare) <= len(row) <= self.width
        if row[0].startswith(("#", "@", "%")) and len(row) != self.width:
            return False  # a comment
        filled = sum(map(bool, row))
        if self.used == 2 and spare and len(row) > 1 and not row[0]:
            filled += 1  # the column of row numbers often has no name
        return filled >= min(self.used, max(3 - spare, self.used // 2 + 1))

    def _first_full_row(self) -> int:
        for index in self.filled:
            numbers, words = self._tally(self.rows[index])
            if self._spans(self.rows[index]) and (numbers > words or not self.numeric):
                return index
        return next((i for i in self.filled if self._tally(self.rows[i])[0]), self.filled[0])

    def first_data_row(self) -> int:
        start = self._first_full_row()
        for index in reversed([index for index in self.filled if index < start]):
            row = self.rows[index]
            if len(row) != self.width or not (self._tally(row)[0] or self._spans(row, 1)):
                break
            start = index  # a row with gaps
        return start

    def row_naming(self, expected: Sequence[str]) -> int | None:
        keys = set(map(name_key, expected))
        found = (
            i for i in self.filled if 2 * len(keys & set(map(name_key, self.rows[i]))) > len(keys)
        )
        return next(found, None) if keys else None

    def header_over_numbers(self) -> int | None:
        first = self._first_full_row()
        above = [
            index
            for index in self.filled
            if index < first
            and self._spans(self.rows[index], spare=1)
            and (
                self._tally(self.rows[index])[1]
                or (not self.rows[index][0] and self._is_new(index))
            )
        ]
        if not above:
            return first if self._is_numbered_header(first) else None

        def merit(index: int) -> tuple[int, int, int]:
            # Titles are set apart, groups repeat or leave gaps, and units come second.
            breaks = sum(not any(row) for row in self.rows[index:first])
            return len(set(self.rows[index]) - {""}), -breaks, index if self.exact else -index

        return max(above, key=merit)

    def _is_new(self, index: int) -> bool:
        """Whether the row has only words, and none comes again in its column."""
        cells = [(place, cell) for place, cell in enumerate(self.rows[index]) if not is_gap(cell)]
        return not self._recurring(index) and not any(is_number(cell) for _, cell in cells)

    def _recurring(self, index: int) -> int:
        later = self.rows[index + 1 :]
        return sum(
            label_key(cell) in {label_key(row[place]) for row in later if place < len(row)}
            for place, cell in enumerate(self.rows[index][:CELLS_JUDGED])
            if cell
        )

    def _is_numbered_header(self, index: int) -> bool:
        """Columns called 0, 1, 2 or 2019, 2020, 2021, which data seldom is by chance."""
        run, *next_runs = (self._even_run(row) for row in self.rows[index : index + 2])
        if not run or any(next_runs):
            return False
        below = [cell for place in self.numeric[:CELLS_JUDGED] for cell in self._below(place)]
        fractions = any("." in cell or "," in cell for cell in below)
        named = self._tally(self.rows[index])[1] > 0
        counts_up = run[1] - run[0] == 1 and (named or run[0] >= 1900 or (not run[0] and fractions))
        return len(run) >= 8 or counts_up

    def _even_run(self, row: Row) -> list[float]:
        cells = [row[place] for place in self.numeric if place < len(row)]
        numbers = [readings(cell)[0] for cell in cells if cell.isdecimal()]
        steps = {after - before for before, after in pairwise(numbers)}
        even = len(numbers) == self._tally(row)[0] > 2 and len(steps) == 1 and min(steps) > 0
        return numbers if even else []

    def header_over_text(self, expected: Sequence[str]) -> int | None:
        if expected and are_default_names(expected):
            return None
        spanning = (index for index in self.filled if self._spans(self.rows[index], spare=1))
        first = next(spanning, self.filled[0])
        if self._heads_groups(first):
            return first + 1
        row = self.rows[first][:CELLS_JUDGED]
        return None if 2 * self._recurring(first) >= sum(map(bool, row)) else first

    def _heads_groups(self, index: int) -> bool:
        """Whether the row leaves gaps over a full row of names, as merged headings do."""
        if index + 2 >= len(self.rows):
            return False
        upper, lower = self.rows[index : index + 2]
        pairs = list(zip(upper, lower, strict=False))
        gaps = [place for place in range(1, len(pairs)) if lower[place] and not upper[place]]
        if not gaps or len(set(lower) - {""}) < self.used or not self._is_new(index + 1):
            return False
        shares_name = any(above and above == name for above, name in pairs)
        return shares_name or any(map(Below(self.rows[index + 2 :]).has_categories, gaps))

    def holds_units(self, row: Row) -> bool:
        numbers, words = self._tally(row)
        bracketed = all(cell[0] in "([" for cell in row if cell)
        return not numbers and (words > 1 or (words == 1 and bracketed))
