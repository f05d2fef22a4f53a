"""From a file or pasted text to a Table. Pandas parses; it is imported only when needed."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from engine.arrays import Array
from engine.data import workbook
from engine.data.cell_reader import tidy
from engine.data.gathering import Gatherer, plain_columns
from engine.data.layout import BLANKS, Layout, Row, find_layout, find_separator, split_rows
from engine.data.numerals import GAP_WORDS
from engine.data.table import Table, check_size, default_name, listed, quoted, unique_names

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".data", ".dat"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
)
MOST_BYTES = 1_500_000_000
EXACT_BYTES = 4_000_000  # up to this size every cell keeps its text, and so 1.50 its last zero
BLOCK_BYTES = 500_000
HEAD_LINES = 200
PIECE_CELLS = 1_000_000  # parsed at once; a cell of text counts as ten
FEW_ROWS = 10
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a]")
_DOCUMENT = re.compile(r'\s*(<!doctype|<html|<\?xml|<table|%PDF|\{\\rtf|(\[\s*)?\{\s*")', re.I)
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|average|mean)\W*", re.I)

Progress = Callable[[float], object]


def read_table(
    path: str | PathLike[str],
    sheet: str | int | None = None,
    progress: Progress | None = None,
    *,
    expected: Sequence[str] = (),
) -> Table:
    """`progress` hears the share done and may raise to cancel. Bad input is a ValueError.

    For a table to predict, `expected` names the model's inputs. They settle what a few rows
    leave open, such as whether the first is a header.
    """
    path = Path(path)
    reading = _Reading(path.name or str(path), progress, expected)
    try:
        if path.is_dir():
            raise ValueError(f"{reading.name} is a folder. Choose a file in it.")
        with path.open("rb") as file:
            return reading.read(file, None if sheet in (None, "") else str(sheet))
    except FileNotFoundError:
        raise ValueError(f"There is no file {path}.") from None
    except OSError as error:
        if error.errno is None and not isinstance(error, io.UnsupportedOperation):
            raise  # not the system's, so it comes from `progress`
        raise ValueError(f"{reading.name} cannot be read: {error.strerror or error}.") from None


def read_pasted(
    text: str, progress: Progress | None = None, *, expected: Sequence[str] = ()
) -> Table:
    file = io.BytesIO(text.encode(errors="replace"))
    return _Reading("Pasted table", progress, expected).read_text(file, "utf_8")


@dataclass(frozen=True)
class _Reading:
    name: str
    progress: Progress | None
    expected: Sequence[str]
    span: tuple[float, float] = (0, 1)  # the part of the progress bar that this step fills

    def tick(self, share: float) -> None:
        if self.progress:
            self.progress(self.span[0] + min(share, 1) * (self.span[1] - self.span[0]))

    def step(self, start: float, end: float) -> "_Reading":
        low, high = self.span
        return replace(self, span=(low + start * (high - low), low + end * (high - low)))

    def read(self, file: IO[bytes], wanted: str | None) -> Table:
        """The content says what kind of file it is, since many an .xls is really text."""
        if file.read(4) not in workbook.SIGNATURES:
            if wanted is not None:
                raise ValueError(f"{self.name} is not a workbook, so it has no sheet “{wanted}”.")
            return self.read_text(file)
        sheet = workbook.read_sheet(file, self.name, wanted, self.step(0, 0.5).tick)
        several = len(sheet.all_names) > 1
        name = f"The sheet {sheet.name} of {self.name}" if several else self.name
        reading = replace(self.step(0.5, 1), name=name)
        table = reading.read_text(io.BytesIO(sheet.text), "utf_8", of_sheet=True)
        notes = [f"This is the sheet {sheet.name}, of {listed(sheet.all_names)}."] * several
        table = replace(table, name=self.name, notes=(*notes, *table.notes))
        return replace(table, sheets=sheet.all_names, sheet=sheet.name)

    def read_text(self, file: IO[bytes], encoding: str = "", of_sheet: bool = False) -> Table:
        size = file.seek(0, io.SEEK_END)
        if size > MOST_BYTES:
            raise ValueError(f"{self.name} is larger than the limit of {MOST_BYTES / 1e9:g} GB.")
        lines, sample = self.step(0, 0.1).survey(file, size)
        encoding = encoding or self.find_encoding(sample)
        file.seek(0)
        with io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding) as text:
            try:
                separator, rows = self.read_head(text, of_sheet)
                layout = find_layout(rows, separator, self.expected)
                check_size(self.name, lines, layout.width)
                body = rows[layout.start :] if size > EXACT_BYTES else []
                # Between blanks the last column stays text, where NA differs from no cell at all.
                plain, decimal = plain_columns(body, layout.width - (separator == BLANKS))
                gathered = Gatherer(self.name, lines, layout.width, plain, decimal)
                width = max(layout.width, *map(len, rows)) + 1  # a spare shows overlong rows
                for piece in self.pieces(text, separator, layout.start, width, plain, decimal):
                    self.check_width(piece, layout)
                    gathered.add(piece)
                    self.step(0.1, 0.8).tick(file.tell() / size)
            except UnicodeError:
                raise self.not_text() from None
        marks = "." if of_sheet else ",." if separator in (";", BLANKS) else ".,"
        return self.step(0.8, 1).finish(gathered, layout, separator, tuple(marks))

    def survey(self, file: IO[bytes], size: int) -> tuple[int, bytes]:
        """The most rows there can be, and the first lines that show the encoding."""
        file.seek(0)
        lines, sample = 1, b""
        while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
            if not sample and not block.isascii():
                sample = block + b"\n" * (len(block) % 2)  # UTF-16 comes in pairs of bytes
            block = block.replace(b"\0", b"")
            lines += block.count(b"\n")
            if b"\r" in block:
                lines += block.count(b"\r") - block.count(b"\r\n")
            check_size(self.name, lines, 1)
            self.tick(file.tell() / size)
        return lines, sample

    def find_encoding(self, sample: bytes) -> str:
        from charset_normalizer import from_bytes

        encodings = ["utf_8", "utf_16", "cp1252"]
        best = from_bytes(sample, cp_isolation=encodings, threshold=10).best()
        if best is None:
            raise self.not_text()
        return best.encoding

    def not_text(self) -> ValueError:
        return ValueError(
            f"{self.name} is not a table: it is a binary file, or text in an encoding other than "
            "UTF-8, UTF-16 and Windows-1252. Save it as CSV in UTF-8, or as .xlsx."
        )

    def read_head(self, text: IO[str], of_sheet: bool) -> tuple[str, list[Row]]:
        """The separator and the first rows."""
        head, filled = "", 0
        while filled < HEAD_LINES and len(head) < BLOCK_BYTES * (1 + 3 * (filled < FEW_ROWS)):
            if not (line := text.readline(BLOCK_BYTES)):
                break
            head += line
            filled += bool(line.strip('\n\t ,;"'))
        text.seek(0)
        if len(_BINARY.findall(head[:10_000])) > 1 + len(head[:10_000]) / 50:
            raise self.not_text()
        if not of_sheet and _DOCUMENT.match(head):
            raise ValueError(
                f"{self.name} is not a table but a web page, JSON or another kind of document. "
                "Save its table as CSV or .xlsx."
            )
        separator = "," if of_sheet else find_separator(head, self.expected)
        try:
            rows = split_rows(head, separator)
        except csv.Error:
            raise ValueError(
                f"{self.name} has an enormous cell, or a quotation mark that is never closed."
            ) from None
        if not any(map(any, rows)):
            raise ValueError(f"{self.name} is empty.")
        check_size(self.name, 1, max(map(len, rows)))
        return separator, rows

    def pieces(
        self, text: IO[str], separator: str, start: int, width: int, plain: list[int], decimal: str
    ) -> Iterator["DataFrame"]:
        """The rows from `start`, in pieces small enough for other threads to get their turn."""
        import pandas as pd

        as_text = set(range(width)) - set(plain)
        options: dict[str, Any] = {
            "sep": r"\s+" if separator == BLANKS else separator,
            "names": range(width),
            "dtype": dict.fromkeys(as_text, object),
            "na_values": dict.fromkeys(plain, GAP_WORDS),
            "keep_default_na": False,
            "decimal": decimal,
            "skip_blank_lines": False,  # so that rows keep their numbers
            "skipinitialspace": True,
            "low_memory": False,
        }
        rows = max(1, PIECE_CELLS // (len(plain) + 10 * len(as_text)))
        try:
            with pd.read_csv(text, header=None, chunksize=rows, **options) as reader:
                if start:
                    reader.get_chunk(start)
                yield from reader
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+)", str(error)):
                raise self.overlong(int(found[1])) from None
            found = re.search(r"starting at row (\d+)", str(error))
            where = f"in row {int(found[1]) + 1}" if found else "somewhere"
            raise ValueError(
                f"{self.name} has a quotation mark {where} that is never closed."
            ) from None

    def check_width(self, piece: "DataFrame", layout: Layout) -> None:
        beyond = piece.iloc[:, layout.width :].fillna("").to_numpy(str)
        overlong = np.strings.strip(beyond).astype(bool).any(axis=1)
        if overlong.any():
            raise self.overlong(piece.index[int(overlong.argmax())] + 1)

    def overlong(self, row: int) -> ValueError:
        return ValueError(
            f"{self.name} has more cells in row {row} than it has columns. A cell that holds the "
            'separator, such as 1,5 or a name, needs quotation marks: "1,5".'
        )

    def finish(
        self, gathered: Gatherer, layout: Layout, separator: str, marks: Sequence[str]
    ) -> Table:
        kept, footer = _without_footer(gathered, layout)
        if not len(kept):
            raise ValueError(f"{self.name} has a header, but no rows below it.")
        short = kept[~gathered.has_cell(layout.width - 1)[kept]]
        if separator == BLANKS and len(short):
            raise ValueError(
                f"{self.name} has too few cells in row {short[0] + layout.start + 1}, and between "
                "blanks there is no telling which is missing. Write NA in its place."
            )
        header = [" ".join(tidy(name).split()) for name in layout.header or [""] * layout.width]
        # In a few rows to predict, a column with nothing in it is a gap and holds its place.
        keep_empty = self.expected and not layout.header and len(kept) < FEW_ROWS
        places = [
            place
            for place, name in enumerate(header)
            if name or keep_empty or gathered.has_cell(place)[kept].any()
        ]
        names = [header[place] or default_name(number) for number, place in enumerate(places, 1)]
        named = dict(zip(places, unique_names(names), strict=True))
        row_numbers = kept + layout.start + 1
        columns, doubts = gathered.columns(named, kept, row_numbers, marks, self.tick)
        renamed = [new for new, old in zip(named.values(), names, strict=True) if new != old]
        twins = [f"Columns with the same name are numbered: {listed(renamed)}."] * bool(renamed)
        return Table(
            self.name, tuple(columns), row_numbers, (*layout.notes, *twins, *footer, *doubts)
        )


def _without_footer(gathered: Gatherer, layout: Layout) -> tuple[Array, list[str]]:
    """The rows that hold something, less any totals and remarks at the end."""
    kept = np.flatnonzero(gathered.filled[: gathered.rows])
    notes: list[str] = []
    while len(kept) > 2 and len(notes) < FEW_ROWS:
        words = gathered.lone_words(kept[-1])
        remark = gathered.filled[kept[-1]] == 1 and np.median(gathered.filled[kept]) > 1
        if not words or not (remark or _SUMMARY.fullmatch(words[0])):
            break
        row = kept[-1] + layout.start + 1
        what = "a remark" if remark else "a summary"
        notes.insert(0, f"Row {row} is skipped, as it seems to be {what}: {quoted(words[0])}.")
        kept = kept[:-1]
    return kept, notes
