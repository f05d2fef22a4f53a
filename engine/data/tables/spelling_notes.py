"""Notes on how a column's cells are spelt: units, codes, and labels that look alike."""

from collections.abc import Iterator

import numpy as np

from engine.data.numerals import split_unit
from engine.data.tables.cells import Cells, Kind
from engine.phrases import quoted


def spelling_note(column: Cells, kind: Kind) -> str:
    """On a column whose every cell reads as a number."""
    name, facts = column.name, column.facts
    if kind == "number":
        example = (
            next((word for word in column.words if split_unit(word)[1]), "") if column.unit else ""
        )
        return f"{name} is read as numbers, without the unit in {quoted(example)}." * bool(example)
    if facts.padded or facts.long:
        return f"{name} is read as categories, since it holds codes such as 007, and not amounts."
    return ""


def look_alike_notes(column: Cells) -> Iterator[str]:
    labels = {column.key(label): label for label in column.categories[0]}
    alike: dict[object, str] = {}
    for label in labels.values():
        number = column.reader.number_in(label) if len(label) < 16 else np.nan
        other = alike.setdefault(label.lower().rstrip(".") if np.isnan(number) else number, label)
        if other != label and len(label) > 1:
            yield f"{column.name} has both {quoted(label)} and {quoted(other)}, kept apart."
            break
    pairs = ((word, labels.get(column.key(word), word)) for word in column.words)
    merged = [pair for pair in pairs if pair[0] != pair[1] and not column.is_blank(pair[0])]
    if merged:
        word, label = merged[0]
        yield f"In {column.name}, {quoted(word)} is taken to be {quoted(label)}."
