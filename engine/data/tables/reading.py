"""From a file or pasted text to a Table. Pandas parses; it is imported only when needed."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from engine.data.numerals import GAP_WORDS
from engine.data.tables import archives, arff, refusals, workbook
from engine.data.tables.decoding import Decoding, UnknownEncoding, find_decoding
from engine.data.tables.finishing import finish
from engine.data.tables.gathering import Gatherer, plain_columns
from engine.data.tables.json_records import read_json
from engine.data.tables.layout import BLANKS, Layout, find_layout, read_head
from engine.data.tables.table import Table, check_size
from engine.phrases import listed

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["TABLE_SUFFIXES", "OnProgress", "UnknownEncoding", "read_pasted", "read_table"]

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".data", ".dat"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".arff", ".json", ".jsonl", ".ndjson", ".gz", ".zip"),
)
MOST_BYTES = 1_500_000_000
EXACT_BYTES = 4_000_000  # up to this size every cell keeps its text, and so 1.50 its last zero
BLOCK_BYTES = 500_000
PIECE_CELLS = 1_000_000  # parsed at once; a cell of text counts as ten
MOST_WRAPPINGS = 2  # as in a zip that holds table.csv.gz

OnProgress = Callable[[float], object]


def read_table(
    path: str | PathLike[str],
    sheet: str | int | None = None,
    progress: OnProgress | None = None,
    *,
    expected: Sequence[str] = (),
    encoding: str | None = None,
    code_page: str | None = None,
    decimal: str = "",
) -> Table:
    """`progress` hears the share done and may raise to cancel. Bad input is a ValueError.

    For a table to predict, `expected` names the model's inputs. They settle what a few rows
    leave open, such as whether the first is a header; and `decimal`, its mark, settles 1,234.

    Text that is not Unicode is read in `encoding` or else, as a guess, in `code_page`, which is
    the system's own by default.
    """
    path = Path(path)
    reading = _Reading(path.name or str(path), progress, expected, encoding, code_page, decimal)
    try:
        if path.is_dir():
            raise ValueError(f"{reading.name} is a folder. Choose a file in it.")
        with path.open("rb") as file:
            size = file.seek(0, io.SEEK_END)
            table = reading.read(file, size, None if sheet in (None, "") else str(sheet))
        return replace(table, name=reading.name, path=path.resolve())
    except FileNotFoundError:
        raise ValueError(f"There is no file {path}.") from None
    except OSError as error:
        if error.errno is None and not isinstance(error, io.UnsupportedOperation):
            raise  # not the system's, so it comes from `progress`
        raise ValueError(f"{reading.name} cannot be read: {error.strerror or error}.") from None


def read_pasted(
    text: str, progress: OnProgress | None = None, *, expected: Sequence[str] = ()
) -> Table:
    data = text.encode(errors="replace")
    reading = _Reading("Pasted table", progress, expected)
    return reading.read_text(io.BytesIO(data), len(data), Decoding())


@dataclass(frozen=True)
class _Reading:
    name: str
    progress: OnProgress | None
    expected: Sequence[str]
    encoding: str | None = None
    code_page: str | None = None
    decimal: str = ""
    span: tuple[float, float] = (0, 1)  # the part of the progress bar that this step fills

    def tick(self, share: float = 0) -> None:
        if self.progress:
            self.progress(self.span[0] + min(share, 1) * (self.span[1] - self.span[0]))

    def step(self, start: float, end: float) -> "_Reading":
        low, high = self.span
        return replace(self, span=(low + start * (high - low), low + end * (high - low)))

    def read(self, file: IO[bytes], size: int, wanted: str | None, wrappings: int = 0) -> Table:
        """The content says what kind of file it is, since many an .xls is really text."""
        file.seek(0)
        start = file.read(refusals.SIGNATURE_BYTES)
        refusals.check_signature(start, self.name)
        if archives.is_archive(file, start, self.name):
            if wrappings == MOST_WRAPPINGS:
                raise ValueError(f"{self.name} is an archive within archives. Unpack it first.")
            with archives.unpack(file, self.name, MOST_BYTES, TABLE_SUFFIXES, self.tick) as inner:
                reading = replace(self, name=inner.name)
                table = reading.read(inner.file, inner.size, wanted, wrappings + 1)
            return replace(table, notes=(*inner.notes, *table.notes))
        if start.startswith(workbook.SIGNATURES):
            return self.read_workbook(file, wanted)
        if wanted is not None:
            raise ValueError(f"{self.name} is not a workbook, so it has no sheet “{wanted}”.")
        self.check_bytes(size)
        decoding = find_decoding(file, self.encoding, self.code_page, self.tick)
        return self.read_text(file, size, decoding)

    def check_bytes(self, size: int) -> None:
        if size > MOST_BYTES:
            raise ValueError(f"{self.name} is larger than the limit of {MOST_BYTES / 1e9:g} GB.")

    def read_workbook(self, file: IO[bytes], wanted: str | None) -> Table:
        sheet = workbook.read_sheet(file, self.name, wanted, self.step(0, 0.5).tick)
        several = len(sheet.all_names) > 1
        name = f"The sheet {sheet.name} of {self.name}" if several else self.name
        table = replace(self.step(0.5, 1), name=name).read_converted(sheet.text)
        notes = [f"This is the sheet {sheet.name}, of {listed(sheet.all_names)}."] * several
        table = replace(table, notes=(*notes, *table.notes))
        return replace(table, sheets=sheet.all_names, sheet=sheet.name)

    def read_text(self, file: IO[bytes], size: int, decoding: Decoding) -> Table:
        # Stray bytes are let through at first, so that a binary file is called one.
        with decoding.open(file, self.name, errors="replace") as text:
            refusals.check_text(text.read(10_000), self.name)
        with decoding.open(file, self.name) as text:
            is_arff = arff.is_arff(text, self.tick)

        def tick() -> None:
            self.step(0, 0.2).tick(file.tell() / size)

        with decoding.open(file, self.name) as text:
            records = (
                arff.read_arff(text, self.name, size, tick)
                if is_arff
                else read_json(text, self.name, size, self.expected, tick)
            )
        if records:
            table = self.step(0.2, 1).read_converted(records.text, records.layout)
        else:
            table = self.read_delimited(file, size, decoding)
        encoding = "" if decoding.is_certain else decoding.codec
        return replace(table, notes=(*decoding.notes, *table.notes), encoding=encoding)

    def read_converted(self, data: bytes, layout: Layout | None = None) -> Table:
        self.check_bytes(len(data))
        return self.read_delimited(io.BytesIO(data), len(data), Decoding(), True, layout)

    def read_delimited(
        self,
        file: IO[bytes],
        size: int,
        decoding: Decoding,
        converted: bool = False,
        layout: Layout | None = None,
    ) -> Table:
        """Text `converted` from another form has commas and decimal points."""
        lines = 1  # the most rows there can be
        with decoding.open(file, self.name) as text:
            while block := text.read(BLOCK_BYTES):
                lines += block.count("\n")
                check_size(self.name, lines, 1)
                self.step(0, 0.1).tick(file.tell() / size)
        with decoding.open(file, self.name) as text:
            separator, rows = read_head(text, self.name, "," if converted else "", self.expected)
        if layout is None and not any(map(any, rows)):
            raise ValueError(f"{self.name} is empty.")
        layout = layout or find_layout(rows, separator, self.expected)
        check_size(self.name, lines, layout.width)
        body = rows[layout.start :] if size > EXACT_BYTES else []
        # Between blanks the last column stays text, where NA differs from no cell at all.
        plain, decimal = plain_columns(body, layout.width - (separator == BLANKS))
        plain = [place for place in plain if not layout.declares_categories(place)]
        gathered = Gatherer(self.name, lines, layout.width, plain, decimal)
        gathered.likely_decimal = self.decimal
        width = max(layout.width, *map(len, rows)) + 1  # a spare shows overlong rows
        with decoding.open(file, self.name) as text:
            for piece in self.pieces(text, separator, layout.start, width, plain, decimal):
                self.check_width(piece, layout)
                gathered.add(piece)
                self.step(0.1, 0.8).tick(file.tell() / size)
        marks = tuple("." if converted else ",." if separator in (";", BLANKS) else ".,")
        tick = self.step(0.8, 1).tick
        return finish(gathered, layout, separator, marks, bool(self.expected), tick)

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
