"""What a raw cell means to a trained network. Every way of predicting reads cells through this.

Exported scripts carry a copy of this module, so it imports only from the standard library.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isfinite, isnan, nan
from unicodedata import normalize

from engine.data.dates import seconds_in
from engine.data.numerals import CURRENCIES, GAP_WORDS, is_gap, readings, split_unit

Label = str | int | float | bool
UNSEEN = -1  # the place of a category that is not among a column's labels
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\ufeff]")
_FULL_WIDTH = re.compile(r"[\uff00-\uffef]+")
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
_CASE_MATTERS = re.compile(r".|(?:([a-z])\1)+", re.IGNORECASE)  # grades, and genotypes such as Aa
_LONG = re.compile(r"\d{16}")  # more digits than a float holds
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,' ]+")
_PADDED = {mark: re.compile(rf"^0\d|[{mark}]\d*[1-9]0+$") for mark in ".,"}


def tidy(cell: str) -> str:
    return normalize("NFC", cell if cell.isprintable() else _CONTROLS.sub("", cell)).strip()


def label_key(label: object, format_1: bool = False) -> str:
    """Labels with one key are one label: blanks, case and 1 against 1.0 do not count."""
    if format_1:  # which also took 007 for 7, and Aa for aa
        text = normalize("NFKC", str(label)).strip()
        try:
            number = float(text)
        except ValueError:
            return text if len(text) == 1 else text.casefold()
        return f"{number:.15g}" if isfinite(number) else text.casefold()
    text = " ".join(normalize("NFC", str(label)).split())
    if not text.isascii():
        text = _FULL_WIDTH.sub(lambda found: normalize("NFKC", found[0]), text)
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text if _CASE_MATTERS.fullmatch(text) else text.lower()


def are_mostly_numbers(
    numbers: int, words: int, distinct_numbers: int, distinct_words: int
) -> bool:
    """Whether a column with these counts of cells is one of numbers, with words among them."""
    return numbers > 0 and (numbers > words or distinct_numbers >= max(10, 3 * distinct_words))


@dataclass(frozen=True)
class CellReader:
    """A column holds numbers or, when it has `labels`, each row's place among them."""

    name: str
    labels: tuple[Label, ...] | None = None
    gap: int | None = None  # the label that stands for a missing cell, where many are
    unit: str = ""  # or currency, or %, that its numbers may have
    decimal: str = "."  # its decimal mark, which settles 1,234
    format_1: bool = False  # saved in that format, whose readings it keeps: 7% is 7
    dates: str = ""  # the order in which they are written, if it holds dates

    def number_in(self, text: str) -> float:
        """NaN for a gap or a word."""
        if self.dates:
            return seconds_in(text, self.dates)
        point, comma = self._readings(text)
        usual, other = (point, comma) if self.decimal == "." else (comma, point)
        return other if isnan(usual) else usual

    def _readings(self, text: str) -> tuple[float, float]:
        if self.format_1:
            text = re.sub(r"\s?%", "", text, count=1)
        if self.unit in CURRENCIES and CURRENCIES.intersection(text) - {self.unit}:
            return nan, nan
        number, unit = split_unit(text) if self.unit else (text, "")
        return readings(number if unit == self.unit else text)

    def key(self, text: str) -> str:
        """As `label_key`, and a number is one label unless it is spelt like a code: 007, 3.10."""
        is_code = _PADDED[self.decimal].search(text) or _LONG.search(text)
        if not self.format_1 and not is_code and _PLAIN_NUMBER.fullmatch(text):
            number = self.number_in(text)
            text = text if isnan(number) else f"{number + 0.0:.15g}"
        return label_key(text, self.format_1)

    def place_of(self, text: str) -> float:
        """Its place among the labels, UNSEEN, or NaN for a gap that is to be filled in."""
        if text in GAP_WORDS and text not in (self.labels or ()):
            return nan if self.gap is None else self.gap
        for key in (text, self.key(text)):
            if key in self._places:
                return self._places[key]
        # A spreadsheet saves 007 again as 7. That is the same label, if only one can be meant.
        if _PADDED[self.decimal].search(text) and not self.format_1:
            return UNSEEN
        places = self._places_by_number.get(self.number_in(text), [])
        return places[0] if len(places) == 1 else UNSEEN

    @cached_property
    def _places(self) -> dict[str, int]:
        labels = list(enumerate(map(str, self.labels or ())))
        keys = {self.key(label): place for place, label in labels}
        return keys | {label: place for place, label in labels}

    @cached_property
    def _places_by_number(self) -> dict[float, list[int]]:
        places: dict[float, list[int]] = {}
        for place, label in enumerate(map(str, self.labels or ())):
            if not _LONG.search(label) and not isnan(number := self.number_in(label)):
                places.setdefault(number, []).append(place)
        return places

    def read(self, cells: Iterable[object]) -> tuple[list[float], list[str]]:
        """Each cell's number or place, and notes on those that could not be taken as they are."""
        values: list[float] = []
        known: dict[str, float] = {}
        words: dict[int, str] = {}
        notes: list[str] = []
        given = list(cells)
        for row, cell in enumerate(given, 1):
            is_number = isinstance(cell, int | float) and abs(cell) < 1e308
            if is_number and self.labels is None and not self.dates:
                values.append(float(cell))  # type: ignore[arg-type]
                continue
            text = "" if cell is None else tidy(str(cell))
            if text not in known:
                known[text] = self.number_in(text) if self.labels is None else self.place_of(text)
                if self.labels is None and not notes and self._is_doubtful(text):
                    notes.append(
                        f"In {self.name}, “{text}” could mean two numbers, and is read as "
                        f"{known[text]:.15g}."
                    )
            if self.labels is None and isnan(known[text]) and not is_gap(text):
                words[row] = text
            values.append(known[text])
        if self.unit == "%" and (plain := next(filter(self._lacks_percent, given), None)):
            notes.append(self.percent_note(str(plain)))
        if words:
            numbers = [value for value in values if not isnan(value)]
            counts = len(numbers), len(words), len(set(numbers)), len(set(words.values()))
            notes.append(self.stray_word(*min(words.items()), are_mostly_numbers(*counts)))
        return values, notes

    def _lacks_percent(self, cell: object) -> bool:
        return "%" not in str(cell) and abs(self.number_in(str(cell))) > 1

    def percent_note(self, text: str) -> str:
        return (
            f"{self.name} was learnt from percentages, so “{text}” without a % sign is "
            f"{100 * self.number_in(text):.15g}%."
        )

    def _is_doubtful(self, text: str) -> bool:
        point, comma = self._readings(text)
        return (
            not self.dates
            and self.decimal not in text
            and isfinite(point + comma)
            and point != comma
        )

    def stray_word(self, row: int, text: str, among_numbers: bool) -> str:
        """The note on a word among numbers. A word that is not among numbers is a ValueError."""
        word = f"“{text[:50]}”" if text else "nothing"
        found = (
            f"{self.name} needs a {'date' if self.dates else 'number'}, but row {row} has {word}."
        )
        if not among_numbers:
            raise ValueError(found)
        return f"{found} A word there counts as missing."
