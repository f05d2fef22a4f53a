"""One column of a table as it was read, and the facts about it that decide its role."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Array, only_rounding, spaced
from engine.data.cell_reader import CellReader
from engine.data.dataset import ShortName
from engine.data.numerals import GAP_WORDS, is_gap, number_text

Kind = Literal["number", "category"]
Role = Literal["input", "target", "ignored"]
WORDS_LOOKED_AT = 200
WORDS_MERGED = 20_000  # more are too many for categories however they are spelt
_SYMBOL = re.compile(r"(?!No$|On$|Ok$|Ja$|Si$)[\d. ]*(?:[A-Z][a-z]|[a-z][A-Z])")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}|(?:19|20)\d\d[-/]\d\d"
    r"|\d\d?/(?:19|20)\d\d|(?:19|20)\d\d[- ]?q[1-4]|q[1-4][- ]?(?:19|20)\d\d"
    rf"|(?:19|20)\d\d[- ]{_MONTH}"
    rf"|(?:\d\d?\.?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d{{1,4}}|\d\d?[- ]{_MONTH})"
    rf"(?:(?:T|,? +){_TIME})?|{_TIME}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Facts:
    numbers: int  # cells that hold a number
    distinct_numbers: int
    low: float
    high: float
    whole: bool
    words: int  # cells that hold something else, gaps aside
    distinct_words: int
    first_word: int  # the row of the first such cell
    labels: int  # distinct values, were the column read as categories
    dates: bool
    padded: bool  # some whole numbers start with a zero, as codes do
    long: bool  # some whole numbers have more digits than a float holds
    respelt: bool  # one number is written in ways that would be different labels: 3.1 and 3.10
    constant: bool  # its numbers are one number, but for rounding
    blanks: int  # cells that would be missing, were the column read as categories


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    position: int  # from 1, in the table as first read
    numbers: Array  # each cell's number, or NaN
    codes: Array  # each cell's place in `words`
    words: tuple[str, ...]  # the first is "": such a cell is empty, or kept only as its number
    unit: str = ""  # that was taken off its numbers
    decimal: str = "."
    format_1: bool = False  # saved in that format, whose readings and guesses it keeps
    # What the file itself says of the column, as ARFF and Orange's files do.
    declared_kind: Kind | None = None
    declared_role: Role | None = None
    withheld: bool = False  # it was left out, and so saved without its cells
    short_name: ShortName = field(default_factory=ShortName)

    def __post_init__(self) -> None:
        self.numbers.flags.writeable = self.codes.flags.writeable = False

    def text(self, row: int) -> str:
        return self.words[self.codes[row]] or number_text(self.numbers[row])

    def texts(self, rows: slice) -> list[str]:
        cells = zip(self.codes[rows].tolist(), self.numbers[rows], strict=True)
        return [self.words[code] or number_text(number) for code, number in cells]

    @cached_property
    def nbytes(self) -> int:
        stored = sum(array.nbytes for array in (self.numbers, self.codes) if is_stored(array))
        return stored + sum(len(word) + 57 for word in self.words)  # with Python's overhead

    @cached_property
    def facts(self) -> Facts:
        unread = np.isnan(self.numbers)
        distinct = np.unique(self.numbers[~unread])
        others = np.unique(self.codes[unread]).tolist()
        is_word = np.zeros(len(self.words), bool)
        is_word[[code for code in others if not is_gap(self.words[code])]] = True
        word_cells = is_word[self.codes]
        words = [self.words[code] for code in spaced(np.flatnonzero(is_word), WORDS_LOOKED_AT)]
        labels = [self.words[code] for code in others if not self.is_blank(self.words[code])]
        keys = set(map(self.key, labels)) if len(labels) <= WORDS_MERGED else labels
        spelt = len(distinct)
        if len(distinct) < len(self.words) - len(others) <= WORDS_MERGED:
            used = np.unique(self.codes[~unread]).tolist()
            spelt = max(spelt, len({self.key(self.words[code]) for code in used if code}))
        low, high = (float(distinct[0]), float(distinct[-1])) if len(distinct) else (np.nan, np.nan)
        is_blank = np.zeros(len(self.words), bool)
        is_blank[[code for code in others if self.is_blank(self.words[code])]] = True
        return Facts(
            numbers=int((~unread).sum()),
            distinct_numbers=len(distinct),
            low=low,
            high=high,
            whole=bool((distinct == np.floor(distinct)).all()),
            words=int(word_cells.sum()),
            distinct_words=int(is_word.sum()),
            first_word=int(word_cells.argmax()),
            labels=len(keys) + spelt,
            dates=sum(bool(_DATE.fullmatch(word)) for word in words) > 0.7 * len(words),
            padded=any(word[:1] == "0" and word[1:].isdigit() for word in self.words),
            long=max(-low, high) >= 1e15 and any(word[15:].isdigit() for word in self.words),
            respelt=spelt > len(distinct),
            constant=bool(only_rounding(high - low, high, np.dtype(float))),
            blanks=int(is_blank[self.codes[unread]].sum()),
        )

    def key(self, word: str) -> str:
        return word if word in self._cased else self.reader.key(word)

    def is_blank(self, word: str) -> bool:
        """A file that declares its categories may have NA among them."""
        return word in (("", "?") if self.declared_kind == "category" else GAP_WORDS)

    @cached_property
    def reader(self) -> CellReader:
        return CellReader(self.name, decimal=self.decimal, format_1=self.format_1)

    @cached_property
    def _cased(self) -> frozenset[str]:
        """Words whose case tells them apart: declared ones, and common pairs such as Co and CO."""
        if self.declared_kind == "category":
            return frozenset(word for word in self.words if word.lower() != word.upper())
        symbols = [word for word in self.words[:WORDS_MERGED] if _SYMBOL.fullmatch(word)]
        pairs = [
            (word, word.upper()) for word in symbols[:WORDS_LOOKED_AT] if word.upper() in self.words
        ]
        counts = dict(zip(self.words, np.bincount(self.codes), strict=False)) if pairs else {}
        rows = [sorted(counts.get(word, 0) for word in pair) for pair in pairs]
        common = (
            pair for pair, (few, many) in zip(pairs, rows, strict=True) if few >= max(3, many / 4)
        )
        return frozenset(() if self.format_1 else (word for pair in common for word in pair))

    def spellings(self) -> tuple[list[str], Array]:
        """Like `words` and `codes`, but with a text also for cells kept only as their number."""
        bare = (self.codes == 0) & ~np.isnan(self.numbers)
        bare_numbers, places = np.unique(self.numbers[bare], return_inverse=True)
        codes = self.codes.astype(int)
        codes[bare] = len(self.words) + places
        return [*self.words, *map(number_text, bare_numbers)], codes

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Array]:
        """The labels, each in its commonest spelling, and every row's place among them or NaN.

        Numbers come first and in order of size, then words by alphabet.
        """
        words, codes = self.spellings()
        sizes = np.full(len(words), np.inf)
        sizes[codes] = np.nan_to_num(self.numbers.astype(float), nan=np.inf)
        counts = np.bincount(codes, minlength=len(words))
        spellings: dict[str, list[int]] = {}
        for code in np.argsort(-counts, kind="stable").tolist():
            if counts[code] and not self.is_blank(words[code]):
                spellings.setdefault(self.key(words[code]), []).append(code)
        keys = sorted(spellings, key=lambda key: (sizes[spellings[key][0]], key))
        place_of = np.full(len(words), np.nan, np.float32)
        for place, key in enumerate(keys):
            place_of[spellings[key]] = place
        return tuple(words[spellings[key][0]] for key in keys), place_of[codes]


def no_numbers(rows: int) -> Array:
    return np.broadcast_to(np.nan, rows)


def no_codes(rows: int) -> Array:
    return np.broadcast_to(np.int32(0), rows)


def is_stored(array: Array) -> bool:
    """False for `no_numbers` and `no_codes`, which take no memory."""
    return len(array) == 1 or array.strides != (0,)
