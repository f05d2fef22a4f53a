"""Rows whose names are known, as comma-separated text for the one reader."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.data.tables.header import Declared, Row
from engine.data.tables.layout import Layout
from engine.data.tables.table import check_size

MOST_BYTES = 100_000_000  # of JSON or ARFF, which are held whole in memory


@dataclass(frozen=True)
class Records:
    text: bytes
    layout: Layout


def check_bytes(name: str, size: int, form: str) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{name} is larger than the limit of {MOST_BYTES // 10**6} MB for {form}. "
            "Save it as CSV."
        )


def as_records(
    name: str,
    names: Row,
    numbered_rows: Iterable[tuple[int, Row]],
    tick: Callable[[], None],
    declared: Sequence[Declared] = (),
) -> Records:
    text, numbers = io.StringIO(), list[int]()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for number, row in numbered_rows:
        if len(numbers) % 100 == 0:
            check_size(name, len(numbers), len(names))
            tick()
        numbers.append(number)
        writer.writerow(row)
    if not numbers:
        raise ValueError(f"{name} has a header, but no rows below it.")
    layout = Layout(names, 0, len(names), declared=tuple(declared), record_numbers=tuple(numbers))
    return Records(text.getvalue().encode(errors="replace"), layout)
