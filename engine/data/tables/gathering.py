"""Gathering a table's columns from the pieces that pandas parses."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array, spaced
from engine.data.cell_reader import tidy
from engine.data.numerals import CURRENCIES, GAP_WORDS, is_gap, readings, split_unit
from engine.data.tables.cells import Cells, no_codes, no_numbers
from engine.data.tables.layout import Row
from engine.phrases import quoted

if TYPE_CHECKING:
    from pandas import DataFrame, Series

MOST_WORDS = 3_000_000
WORDS_AT_ONCE = 20_000
FLOAT32_CELLS = 10_000_000
FLOAT32_WHOLE = 2**24  # float32 holds every whole number below this
_SWAP_MARKS = str.maketrans(".,", ",.")
FEW_VALUES = 40  # in the first rows: such a column may hold labels
NARROW = 100  # columns
_MULTIPLIER = re.compile(r"[kmMbl]|mn|mm|bn|cr|mio|mrd|lakh|crore|thousand|[mb]illion")


def plain_columns(body: list[Row], width: int) -> tuple[list[int], str]:
    """The columns of these rows that pandas can read as numbers, and their decimal mark."""
    columns = [[row[place] for row in body if place < len(row)] for place in range(width)]
    point, comma = _lone_readings(np.array([readings(c) for own in columns for c in own[:10]]))
    decimal = "," if comma > point else "."
    # Codes with a leading zero, and those too long for a float, must stay text.
    plain = re.compile(rf"-?(?:0|[1-9]\d{{0,14}})?(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?")
    places = [
        place
        for place, cells in enumerate(columns)
        if any(cells) and all(cell in GAP_WORDS or plain.fullmatch(cell) for cell in cells)
    ]
    # Labels must keep their spelling, or 3.1 and 3.10 are one. A wide table has them at an end.
    suspects = range(width) if width <= NARROW else (0, 1, width - 2, width - 1)
    labels = {
        place for place in suspects if len(set(columns[place])) <= min(FEW_VALUES, len(body) / 2)
    }
    places = [place for place in places if place not in labels]
    return places, decimal


def _lone_readings(both: Array) -> tuple[int, int]:
    """How many texts are numbers only with a decimal point, and only with a decimal comma."""
    point, comma = np.isfinite(both).reshape(-1, 2).T
    return int((point & ~comma).sum()), int((comma & ~point).sum())


class Gatherer:
    """Each cell's text is kept, except in `plain` columns, which keep only their numbers."""

    def __init__(self, name: str, room: int, width: int, plain: list[int], decimal: str) -> None:
        self.name, self.room, self.decimal = name, room, decimal
        self.rows = 0
        self.likely_decimal = ""  # where nothing in the file settles it
        dtype = np.float32 if room * len(plain) > FLOAT32_CELLS else np.float64
        self.numbers = dict(zip(plain, np.empty((len(plain), room), dtype), strict=True))
        self.codes: dict[int, Array] = {}
        self.words: list[dict[str, int]] = [{"": 0} for _ in range(width)]
        self.filled = np.zeros(room, np.int16)  # how many cells of each row hold something

    def add(self, piece: "DataFrame") -> None:
        rows = slice(self.rows, self.rows + len(piece))
        self.rows = rows.stop
        parsed = piece.select_dtypes("number")
        numbers = dict(zip(map(int, parsed.columns), parsed.to_numpy(float).T, strict=True))
        for place in range(len(self.words)):
            if place not in self.numbers:
                self._add_words(place, rows, piece[place])
            elif place in numbers and not np.isinf(numbers[place]).any():
                self._add_numbers(place, rows, numbers[place])
            else:
                self._add_mixed(place, rows, piece[place])
        if sum(map(len, self.words)) > MOST_WORDS:
            raise ValueError(
                f"{self.name} has more than the limit of {MOST_WORDS:,} different texts. "
                "Use fewer rows, or remove its columns of names and free text."
            )

    def _add_numbers(self, place: int, rows: slice, numbers: Array) -> None:
        if self.numbers[place].dtype == np.float32 and (np.abs(numbers) >= FLOAT32_WHOLE).any():
            earlier, self.numbers[place] = self.numbers[place], np.empty(self.room)
            self.numbers[place][: rows.start] = earlier[: rows.start]
        self.numbers[place][rows] = numbers
        self.filled[rows] += ~np.isnan(numbers)

    def _add_words(self, place: int, rows: slice, cells: "Series") -> None:
        local, texts = cells.factorize()
        known = self.words[place]
        codes = [known.setdefault(tidy(str(text)), len(known)) for text in texts.tolist()]
        if place not in self.codes:
            self.codes[place] = np.zeros(self.room, np.int32)
        self.codes[place][rows] = np.array([*codes, 0])[local]  # pandas numbers a gap −1
        self.filled[rows] += self.codes[place][rows] > 0

    def _add_mixed(self, place: int, rows: slice, cells: "Series") -> None:
        import pandas as pd

        texts = cells.astype(str).where(cells.notna(), "")
        pointed = texts.str.translate(_SWAP_MARKS) if self.decimal == "," else texts
        numbers = pd.to_numeric(pointed, errors="coerce").to_numpy(float)
        self._add_numbers(place, rows, np.where(np.isfinite(numbers), numbers, np.nan))
        self._add_words(place, rows, texts.where(~np.isfinite(numbers), ""))

    def has_cell(self, place: int) -> Array:
        """For each row, whether this column holds something."""
        has: Array = self.codes.get(place, no_codes(self.room))[: self.rows] > 0
        return has | ~np.isnan(self.numbers.get(place, no_numbers(self.room))[: self.rows])

    def lone_words(self, row: int) -> list[str]:
        """The row's texts that are no numbers and that come nowhere else in their column."""
        own = [(place, codes) for place, codes in sorted(self.codes.items()) if codes[row]]
        lone = [(place, codes[row]) for place, codes in own if (codes == codes[row]).sum() == 1]
        texts = [list(self.words[place])[code] for place, code in lone]
        return [text for text in texts if np.isnan(readings(text)).all()]

    def columns(
        self,
        names: dict[int, str],
        kept: Array,
        row_numbers: Array,
        marks: Sequence[str],
        tick: Callable[[float], None],
    ) -> tuple[list[Cells], list[str]]:
        """The named columns in the `kept` rows, and notes on numbers that read in two ways.

        `marks` are the decimal marks that the file may use, the likeliest first.
        """
        both, units = {}, {}
        for done, place in enumerate(names):
            texts, own = list(self.words[place]), []
            for start in range(0, len(texts), WORDS_AT_ONCE):
                tick((done + start / len(texts)) / len(names) / 2)
                own.append(np.array([readings(t) for t in texts[start : start + WORDS_AT_ONCE]]))
            both[place] = np.concatenate(own)
            units[place] = _take_off_unit(texts, both[place], place in self.numbers)
            units[place] = units[place] or _common_sign(texts, both[place])
        point, comma = np.sum([_lone_readings(own) for own in both.values()], axis=0)
        usual = self.decimal if self.numbers else "," if comma > point else "." if point else ""
        usual = usual or self.likely_decimal
        columns, notes = [], []
        for position, (place, name) in enumerate(names.items(), 1):
            words = tuple(self.words[place])
            values, decimal, doubtful = _choose_readings(both.pop(place), words, usual, marks)
            codes = _keep(self.codes[place], kept) if len(words) > 1 else no_codes(len(kept))
            if place in self.numbers:
                numbers = _keep(self.numbers[place], kept)
                numbers[codes > 0] = values[codes[codes > 0]]
            else:
                numbers = no_numbers(len(kept)) if np.isnan(values).all() else values[codes]
            if doubtful and doubtful in codes:
                row = row_numbers[codes == doubtful][0]
                notes.append(
                    f"In {name}, {quoted(words[doubtful])} (row {row}) "
                    f"could mean two numbers, and is read as {values[doubtful]:.15g}. If that is "
                    "wrong, save the file with decimal points and no thousands separators."
                )
            columns.append(Cells(name, position, numbers, codes, words, units[place], decimal))
            columns[-1].facts  # noqa: B018 (cached here, on the reading thread)
            tick(0.5 + position / len(names) / 2)
        return columns, notes


def _keep(cells: Array, kept: Array) -> Array:
    """Moves the kept rows to the front, so that a large table never exists twice."""
    cells[: len(kept)] = cells[kept]
    return cells[: len(kept)]


def _take_off_unit(texts: Sequence[str], both: Array, has_numbers: bool) -> str:
    """Reads 306 km as 306 in `both`, where that is how most of a column's words are written."""
    unread = np.isnan(both).all(axis=1)
    words = np.flatnonzero(unread)
    sample = [
        texts[code] for code in spaced(words, WORDS_AT_ONCE // 100) if not is_gap(texts[code])
    ]
    counts = Counter(split_unit(text)[1] for text in sample)
    unit, count = counts.most_common(1)[0] if sample else ("", 0)
    bare = has_numbers or both[~unread].any()
    if not unit or count < max(2, len(sample) / 2) or (bare and _MULTIPLIER.fullmatch(unit)):
        return ""  # beside 900, the k of 1.2k is no unit
    for code in words.tolist():
        number, own = split_unit(texts[code])
        if own == unit:
            both[code] = readings(number)
    return unit


def _common_sign(texts: Sequence[str], both: Array) -> str:
    """% or the commonest currency. Amounts in another currency become words in `both`."""
    numbers = np.flatnonzero(~np.isnan(both).all(axis=1)).tolist()
    joined = "".join(texts if len(numbers) == len(texts) - 1 else [texts[code] for code in numbers])
    counts = Counter({sign: joined.count(sign) for sign in sorted({*CURRENCIES, "%"})})
    (sign, count), (_, others) = counts.most_common(2)
    if others and sign != "%":
        both[[code for code in numbers if CURRENCIES.intersection(texts[code]) - {sign}]] = np.nan
    return sign if count else ""


def _choose_readings(
    both: Array, words: Sequence[str], usual: str, marks: Sequence[str]
) -> tuple[Array, str, int]:
    """Each word's number, the decimal mark, and a word such as 1,234 that is in doubt, or 0."""
    point, comma = _lone_readings(both)
    twofold = np.flatnonzero(np.isfinite(both).all(axis=1) & (both[:, 0] != both[:, 1]))
    decimal = "," if comma > point else "."
    unsettled = point == comma or decimal not in marks
    doubtful = int(twofold[0]) if len(twofold) and unsettled else 0
    if doubtful and point == comma:
        written = "," if "," in words[doubtful] else "."
        decimal = usual if usual in marks else marks[0] if written == "," else "."
        # 1.234 is plainly a decimal, unless nothing but the separator tells, and tells otherwise.
        doubtful = 0 if written == decimal == "." and "." in (usual, marks[0]) else doubtful
    first, second = both.T if decimal == "." else both.T[::-1]
    return (
        np.where(np.isnan(first), second, first),
        decimal if point + comma + len(twofold) else usual or ".",
        doubtful,
    )
