"""What a header says beyond its names, and the questions that tell its rows from data."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.data.numerals import is_gap, is_number
from engine.data.tables.cells import Kind, Role

Row = list[str]


@dataclass(frozen=True)
class Declared:
    kind: Kind | None = None
    role: Role | None = None


@dataclass(frozen=True)
class Header:
    names: Row
    skipped: Sequence[str] = ()  # for each row under the names, a note with a blank for its {row}
    declared: tuple[Declared, ...] = ()


class Below:
    """The rows under a row that may belong to the header."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows

    def values(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if place < len(row) and not is_gap(row[place])]

    def has_numbers(self, place: int) -> bool:
        values = self.values(place)[:15]
        return 2 * sum(map(is_number, values)) > len(values)

    def has_categories(self, place: int) -> bool:
        values = self.values(place)
        return 0 < 2 * len(set(values)) <= len(values)

    def repeats(self, place: int, cell: str) -> bool:
        return cell.casefold() in map(str.casefold, self.values(place))


def padded(rows: list[Row], count: int) -> list[Row]:
    """The first `count` rows, all of one length."""
    first = [*rows[:count], *[[]] * (count - len(rows))]
    width = max(map(len, first))
    return [row + [""] * (width - len(row)) for row in first]


def filled(row: Row) -> dict[int, str]:
    return {place: cell for place, cell in enumerate(row) if cell}
