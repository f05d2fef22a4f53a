"""What a column seems to be, judged from its name and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt

import numpy as np

from engine.arrays import spaced
from engine.data.cell_reader import are_mostly_numbers
from engine.data.column_names import are_default_names, name_words
from engine.data.encoding import is_often_missing
from engine.data.tables.cells import Cells, Kind
from engine.data.tables.clock import DATE_NAME

FEW_VALUES = 20
MOST_GUESSED_CATEGORIES = 200
STRAY_SHARE = 0.05
IDENTIFIES = "it numbers or identifies the rows, which can give the answer away"
WITHHELD = (
    "it was not in use when this work was saved, and is blank because such columns are not saved "
    "unless you ask"
)
DATES = "it holds dates or times"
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
_CODE = re.compile(r"[^\W\d_].*\d|\d.*[^\W\d_].*\d")
_PIXEL_NAME = re.compile(r"(pixel|pix|px)[\W_#]*|#x#", re.IGNORECASE)


def mostly_numbers(column: Cells) -> bool:
    facts = column.facts
    return are_mostly_numbers(
        facts.numbers, facts.words, facts.distinct_numbers, facts.distinct_words
    )


def plain_number_row(column: Cells) -> int | None:
    """The first row with a number such as 55, which among percentages is 55% or 5500%."""
    signed = np.array(["%" in word for word in column.words])[column.codes]
    plain = np.flatnonzero(~signed & (np.abs(column.numbers) > 1))
    return int(plain[0]) if len(plain) else None


def has_few_words(column: Cells) -> bool:
    """Whether the words among its numbers are rare enough to be slips."""
    facts = column.facts
    return facts.words <= max(1, STRAY_SHARE * (facts.numbers + facts.words))


def _has_lettered_codes(column: Cells) -> bool:
    """Whether its words are like PC 17599, and so its whole numbers are codes too."""
    facts = column.facts
    if has_few_words(column) or not facts.whole or facts.distinct_words < max(2, facts.words / 4):
        return False
    codes = spaced(np.unique(column.codes[np.isnan(column.numbers)]), 100).tolist()
    words = [column.words[code] for code in codes if code]
    return 2 * sum(bool(_CODE.search(word)) for word in words) > len(words)


def guess_kind(column: Cells) -> Kind:
    facts = column.facts
    if column.declared_kind:
        return column.declared_kind
    if not mostly_numbers(column):
        return "category" if facts.labels else "number"
    filled = facts.numbers + facts.words
    repeats = facts.labels <= min(FEW_VALUES, filled / 2)
    codes = facts.padded and facts.whole and facts.labels <= MOST_GUESSED_CATEGORIES
    graded = repeats and facts.whole and not has_few_words(column)  # such as 2, 3, 4, "more"
    if not column.format_1:
        long = facts.long and facts.labels <= min(MOST_GUESSED_CATEGORIES, filled / 2)
        ticked = facts.labels == 1 and _often_blank(column)  # 1, or nothing
        codes = codes or long or ticked or _has_lettered_codes(column)
    return "category" if codes or graded else "number"


def _often_blank(column: Cells) -> bool:
    return is_often_missing(column.facts.blanks, len(column.codes)) and not column.format_1


def why_useless(column: Cells, kind: Kind) -> str:
    """Why the column is left out by default, or nothing."""
    facts, rows = column.facts, len(column.codes)
    distinct = facts.distinct_numbers if kind == "number" else facts.labels
    if column.declared_role == "ignored":
        return "it is marked in the file as no input"
    if kind == "number" and facts.constant and not column.format_1:
        return CONSTANT
    if distinct + (kind == "category" and _often_blank(column)) < 2:
        return CONSTANT if distinct else "it holds no numbers" if facts.words else "it is empty"
    name = name_words(column.name)
    serial_dates = kind == "number" and facts.low > 10_000 and DATE_NAME.fullmatch(name)
    if serial_dates or (facts.dates and facts.words > facts.numbers):
        return DATES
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


def is_unnamed_index(columns: Sequence[Cells]) -> bool:
    """Whether the first is the row numbers that pandas and R write under an empty name."""
    first, *others = columns
    unnamed = are_default_names([first.name]) and not are_default_names(c.name for c in others)
    return (
        unnamed
        and first.facts.whole
        and not first.format_1
        and bool((np.diff(first.numbers) > 0).all())
    )


def suggest_target(candidates: Sequence[Cells]) -> Cells:
    """A column with a telling name, or else the last."""
    named = {name_words(column.name): column for column in candidates}
    if {"x", "y"} <= named.keys():  # then y is as likely a coordinate
        del named["y"]
    return next((named[name] for name in TARGET_NAMES if name in named), candidates[-1])


def list_every_combination(columns: Sequence[Cells]) -> bool:
    """Whether each has two values, and the rows hold each combination of those once."""
    if not columns or len(columns[0].codes) != 2 ** len(columns) or columns[0].format_1:
        return False
    if any(column.facts.labels != 2 or column.facts.blanks for column in columns):
        return False
    bits = np.column_stack([column.categories[1] for column in columns])
    return len(np.unique(bits @ 2.0 ** np.arange(len(columns)))) == len(bits)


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


def label_beside_pixels(columns: Sequence[Cells]) -> Cells | None:
    """The first or the last, if the others are a picture. A corner hardly varies; a label does."""
    if not all(column.facts.numbers for column in columns[1:-1]):
        return None
    ends = [(columns[0], columns[1:]), (columns[-1], columns[:-1])]
    found = [
        label
        for label, rest in ends
        if isqrt(len(rest)) ** 2 == len(rest) > 0 and len(find_pixels(rest)) == len(rest)
    ]
    return min(
        found, key=lambda own: np.unique(own.codes, return_counts=True)[1].max(), default=None
    )


def _looks_drawn(pixels: list[Cells], side: int) -> bool:
    """In a picture, a pixel is more like the one below it than like one half a row away."""
    if not all(pixel.facts.low >= -1 and pixel.facts.high <= 255 for pixel in pixels):
        return False
    rows = spaced(np.arange(len(pixels[0].codes)), 100)
    values = np.nan_to_num([pixel.numbers[rows] for pixel in pixels])
    below, apart = (np.abs(values[gap:] - values[:-gap]).mean() for gap in (side, side // 2))
    return bool(below < 0.8 * apart)
