"""Giving a merged cell's value to the cells that it covers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from engine.data.numerals import is_number
from engine.data.tables.header import Row
from engine.data.tables.layout import HEAD_LINES, find_layout


@dataclass(frozen=True)
class Merge:
    rows: range
    columns: range


def fill_merges(read_rows: Callable[[], Iterator[Row]], merges: list[Merge]) -> Iterator[Row]:
    """Titles and group headings are not spread sideways, as their gaps tell them from names."""
    used: set[int] = set()
    header = 0
    if any(len(merge.columns) > 1 for merge in merges):
        # A column with no value of its own only makes its neighbour wider.
        used = {place for row in read_rows() for place, cell in enumerate(row) if cell}
        head = list(islice(filter(any, _fill(read_rows(), merges, set(), 0)), HEAD_LINES))
        header = find_layout(head, ",").start - 1 if head else 0
    return _fill(read_rows(), merges, used, header)


def _fill(rows: Iterable[Row], merges: list[Merge], used: set[int], header: int) -> Iterator[Row]:
    """Values spread to the `used` columns, once `header` rows with something in them are past."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.rows.start].append(merge)
    covering: list[tuple[Merge, str]] = []
    for index, row in enumerate(rows):
        covering = [(merge, value) for merge, value in covering if index in merge.rows]
        covering += [(m, row[m.columns[0]]) for m in starting.get(index, ()) if row[m.columns[0]]]
        # A row with no value of its own only makes the one above it taller.
        if any(row) or len({merge.rows.start for merge, _ in covering}) > 1:
            for merge, value in covering:
                row[merge.columns[0]] = value
            is_alone = sum(map(bool, row)) == 1  # a title or a remark, unless it is a number
            for merge, value in covering if header <= 0 else ():
                if not is_alone or is_number(value):
                    for place in used.intersection(merge.columns):
                        row[place] = value
            header -= 1
        yield row
