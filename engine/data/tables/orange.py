"""Orange's headers: rows of types and flags under the names, or prefixes as in cD#name."""

import re
from collections.abc import Sequence

from engine.data.column_names import name_key
from engine.data.tables.cells import Kind
from engine.data.tables.header import Below, Declared, Header, Row, filled, padded

TYPES = {
    **dict.fromkeys(("d", "discrete", "categorical"), "d"),
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "c"),
    **dict.fromkeys(("s", "string", "text"), "s"),
    **dict.fromkeys(("t", "time"), "t"),
}
KINDS: dict[str, Kind] = {"d": "category", "c": "number"}
FLAGS = ("class", "meta", "ignore", "weight")
_FLAG = re.compile(rf"{'|'.join(FLAGS)}|[cmiw]|[^=]+=.*")
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(\S.*)", re.DOTALL)
_TYPES_NOTE = "Row {row} is skipped, as it holds Orange's column types."
_FLAGS_NOTE = "Row {row} is skipped, as it holds Orange's column roles."


def three_rows(rows: list[Row]) -> Header | None:
    """`rows` start at the names. Data can be single letters too, so the columns must agree."""
    names, types, flags = padded(rows, 3)
    typed = filled(types)
    if not all(names[place] and (c in TYPES or len(_words(c)) > 1) for place, c in typed.items()):
        return None
    below = Below(rows[3:])
    has_flags = len(rows) > 2 and _holds_flags(flags, below)
    if not has_flags:
        flags, below = [""] * len(names), Below(rows[2:])
    flagged = any(word in FLAGS for cell in flags for word in _words(cell))
    if not typed and not (flagged and all(names) and not all(flags)):
        return None  # a title and an empty row can stand over columns called weight and class
    if not flagged and not _holds_types(typed, below, has_flags):
        return None
    declared = (
        _declared(TYPES.get(cell, "d" if cell else ""), [w[0] for w in _words(own) if "=" not in w])
        for cell, own in zip(types, flags, strict=True)
    )
    return Header(names, [_TYPES_NOTE, _FLAGS_NOTE][: 1 + has_flags], tuple(declared))


def prefixed(rows: list[Row], expected: Sequence[str]) -> Header | None:
    names, declared = list(rows[0]), [Declared()] * len(rows[0])
    below, known = Below(rows[1:]), set(map(name_key, expected))
    for place, name in enumerate(rows[0]):
        if (found := _PREFIXED.fullmatch(name)) and name_key(name) not in known:
            letter = "".join(filter(str.isupper, found[1])).lower()
            if letter == "c" and below.values(place) and not below.has_numbers(place):
                continue  # as in C#skills
            names[place], declared[place] = found[2], _declared(letter, list(found[1]))
    return Header(names, (), tuple(declared)) if names != rows[0] else None


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell) if word]


def _holds_flags(row: Row, below: Below) -> bool:
    cells = filled(row).items()
    if not all(_FLAG.fullmatch(word) for _, cell in cells for word in _words(cell)):
        return False
    return not cells or not all(below.repeats(place, cell) for place, cell in cells)


def _holds_types(typed: dict[int, str], below: Below, has_flags: bool) -> bool:
    certain, likely = False, has_flags
    for place, cell in typed.items():
        values, numeric = below.values(place), below.has_numbers(place)
        if cell not in TYPES:
            if not set(values) <= set(_words(cell)):
                return False
            certain |= len(set(values)) > 1
        elif TYPES[cell] == "c" and values and not numeric:
            return False
        elif below.repeats(place, cell) or (numeric and TYPES[cell] in "st"):
            likely = False  # a value like any other, or seconds and tonnes in a row of units
        else:
            certain |= cell in ("discrete", "continuous") or (cell == "c" and numeric)
    return certain or likely


def _declared(letter: str, flags: list[str]) -> Declared:
    if "c" in flags and "i" not in flags:
        return Declared(KINDS.get(letter), "target")
    ignored = letter == "s" or not {"m", "i", "w"}.isdisjoint(flags)
    return Declared(KINDS.get(letter), "ignored" if ignored else None)
