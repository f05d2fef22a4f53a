"""What a column seems to be, judged from its name and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt
from typing import Literal

import numpy as np

from engine.arrays import spaced
from engine.data.cells import Cells

Kind = Literal["number", "category"]
FEW_VALUES = 20
MOST_GUESSED_CATEGORIES = 200
STRAY_SHARE = 0.05
IDENTIFIES = "it numbers or identifies the rows, which can give the answer away"
CONSTANT = "it is the same in every row"
FREE_TEXT = "it holds names or free text, which seldom repeat"
MANY_VALUES = f"it has more than {MOST_GUESSED_CATEGORIES} categories"
TARGET_NAMES = (
    *("target", "label", "class", "y", "outcome", "species", "diagnosis", "survived"),
    *("digit", "output", "result", "quality", "price"),
)
_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|(row|index|idx|no|nr|#|unnamed 0|rownames|number)"
    r"|(row|roll|serial|sl|s|sr|sample|case|record|student|code|.* code) ?(no|nr|num|number)"
)
_DATE_NAME = re.compile(r"(.* )?(date|datum|timestamp|born|birthday|dob)( .*)?")
_PIXEL_NAME = re.compile(r"(pixel|pix|px)[\W_#]*|#x#", re.IGNORECASE)


def _name_words(name: str) -> str:
    """PassengerId, passenger_id and Passenger ID are all "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def mostly_numbers(column: Cells) -> bool:
    facts = column.facts
    varied = facts.distinct_numbers >= max(10, 3 * facts.distinct_words)
    return facts.numbers > 0 and (facts.numbers > facts.words or varied)


def has_few_words(column: Cells) -> bool:
    """Whether the words among its numbers are rare enough to be slips."""
    facts = column.facts
    return facts.words <= max(1, STRAY_SHARE * (facts.numbers + facts.words))


def guess_kind(column: Cells) -> Kind:
    facts = column.facts
    if not mostly_numbers(column):
        return "category" if facts.labels else "number"
    repeats = facts.labels <= min(FEW_VALUES, (facts.numbers + facts.words) / 2)
    codes = facts.padded and facts.whole and facts.labels <= MOST_GUESSED_CATEGORIES
    graded = repeats and facts.whole and not has_few_words(column)  # such as 2, 3, 4, "more"
    return "category" if codes or graded else "number"


def why_useless(column: Cells, kind: Kind) -> str:
    """Why the column is left out by default, or nothing."""
    facts, rows = column.facts, len(column.codes)
    distinct = facts.distinct_numbers if kind == "number" else facts.labels
    if distinct < 2:
        return (
            CONSTANT
            if distinct
            else "it holds no numbers"
            if facts.words
            else "it is empty, or was saved without its cells"
        )
    name = _name_words(column.name)
    serial_dates = kind == "number" and facts.low > 10_000 and _DATE_NAME.fullmatch(name)
    if serial_dates or (facts.dates and facts.words > facts.numbers):
        return "it holds dates or times"
    if facts.whole and distinct > min(FEW_VALUES, rows / 2) and _ID_NAME.fullmatch(name):
        return IDENTIFIES
    counts_rows = facts.whole and facts.low in (0, 1) and facts.high - facts.low + 1 == rows
    if counts_rows and distinct == rows >= 10:
        return IDENTIFIES
    filled = facts.numbers + facts.words
    if kind == "category" and (distinct == filled > 3 or distinct > max(FEW_VALUES, filled / 2)):
        return FREE_TEXT
    if kind == "category" and distinct > MOST_GUESSED_CATEGORIES:
        return MANY_VALUES
    return ""


def suggest_target(candidates: Sequence[Cells]) -> Cells:
    """A column with a telling name, or else the last."""
    named = {_name_words(column.name): column for column in candidates}
    if {"x", "y"} <= named.keys():  # then y is as likely a coordinate
        del named["y"]
    return next((named[name] for name in TARGET_NAMES if name in named), candidates[-1])


def find_pixels(columns: Sequence[Cells]) -> list[Cells]:
    """The columns of numbers that plainly are a square picture, row by row, or none."""
    patterns = [re.sub(r"\d+", "#", column.name) for column in columns]
    for pattern, count in Counter(patterns).most_common(1):
        side = isqrt(count)
        pixels = [column for column, own in zip(columns, patterns, strict=True) if own == pattern]
        named = side >= 3 and _PIXEL_NAME.fullmatch(pattern)
        if side**2 == count and (named or (side >= 8 and _looks_drawn(pixels, side))):
            return pixels
    return []


def _looks_drawn(pixels: list[Cells], side: int) -> bool:
    """In a picture, a pixel is more like the one below it than like one half a row away."""
    if not all(pixel.facts.low >= -1 and pixel.facts.high <= 255 for pixel in pixels):
        return False
    rows = spaced(np.arange(len(pixels[0].codes)), 100)
    values = np.nan_to_num([pixel.numbers[rows] for pixel in pixels])
    below, apart = (np.abs(values[gap:] - values[:-gap]).mean() for gap in (side, side // 2))
    return bool(below < 0.8 * apart)
