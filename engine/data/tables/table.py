"""A table as it was read: named columns of cells, with no roles given to them yet."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from engine.arrays import Array
from engine.data.column_names import name_key
from engine.data.dataset import ShortName
from engine.data.tables.cells import Cells, Kind, Role, is_stored, no_codes, no_numbers
from engine.phrases import listed

MOST_ROWS = 1_100_000
MOST_COLUMNS = 5_000
MOST_CELLS = 60_000_000
STORES = ("float32", "float64", "int32")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    columns: tuple[Cells, ...]
    row_numbers: Array  # as a spreadsheet would number the file's rows
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    encoding: str = ""  # the codec that was guessed or asked for; none for Unicode that says so
    path: Path | None = None  # where it was read from; never saved

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __repr__(self) -> str:
        return f"<Table {self.name}, {len(self):,} rows by {len(self.columns):,} columns>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def nbytes(self) -> int:
        return self.row_numbers.nbytes + sum(column.nbytes for column in self.columns)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """For slow findings about it, which then go when it does."""
        return {}

    def cell(self, row: int, column: int) -> str:
        return self.columns[column].text(row)

    @cached_property
    def _references(self) -> tuple[dict[str, Cells], dict[str, Cells]]:
        """Columns by exact name or number, and by loosely written name."""
        numbers = {str(column.position): column for column in self.columns}
        loose = {name_key(column.name): column for column in reversed(self.columns)}
        return numbers | dict(zip(self.names, self.columns, strict=True)), loose

    def column(self, reference: str | int) -> Cells:
        """The column with this name or, failing that, this number from 1."""
        exact, loose = self._references
        found = exact.get(str(reference).strip()) or loose.get(name_key(str(reference)))
        if found is None:
            raise ValueError(
                f"{self.name} has no column “{reference}”. Its columns are: {listed(self.names)}."
            )
        return found

    def only(self, names: Iterable[str]) -> "Table":
        """The same table with every other column emptied. Options can still name those."""
        kept = {self.column(name) for name in names}
        numbers, codes = no_numbers(len(self)), no_codes(len(self))
        columns = (
            own
            if own in kept
            else replace(own, numbers=numbers, codes=codes, words=("",), withheld=True)
            for own in self.columns
        )
        return replace(self, columns=tuple(columns))

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Metadata for JSON, and five arrays of numbers."""
        stores: dict[str, list[Array]] = {store: [] for store in STORES}
        columns = []
        for column in self.columns:
            stored = [array for array in (column.numbers, column.codes) if is_stored(array)]
            for array in stored:
                stores[array.dtype.name].append(array)
            kinds = [array.dtype.name for array in stored]
            described = _SavedColumn.model_fields.keys() - {"stores", "short_name"}
            columns.append(
                {key: getattr(column, key) for key in sorted(described)}
                | {"stores": kinds, "short_name": column.short_name.text}
            )
        arrays = {name: np.array(own, name).reshape(-1, len(self)) for name, own in stores.items()}
        words = json.dumps([column.words for column in self.columns]).encode()
        meta = {"name": self.name, "columns": columns, "notes": list(self.notes)}
        meta |= {"sheets": list(self.sheets), "sheet": self.sheet, "encoding": self.encoding}
        return meta, {**arrays, "words": np.frombuffer(words, np.uint8), "rows": self.row_numbers}

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> "Table":
        try:
            saved, rows = _SavedTable.model_validate(meta), arrays["rows"]
            columns = _saved_columns(saved, arrays, len(rows))
            names = {column.name for column in columns}
            _require(rows.ndim == 1 and rows.dtype.kind in "iu" and len(names) == len(columns) > 0)
        except (KeyError, IndexError, TypeError, ValueError, RecursionError):
            raise ValueError("The saved table is damaged: its parts do not fit together.") from None
        notes, sheets = tuple(saved.notes), tuple(saved.sheets)
        return cls(saved.name, columns, rows, notes, sheets, saved.sheet, saved.encoding)


class _SavedColumn(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)
    name: str
    position: int
    stores: list[str]
    unit: str
    decimal: Literal[".", ","]
    format_1: bool
    declared_kind: Kind | None
    declared_role: Role | None
    withheld: bool
    short_name: str


class _SavedTable(BaseModel):
    model_config = ConfigDict(defer_build=True)
    name: str
    columns: list[_SavedColumn]
    notes: list[str]
    sheets: list[str]
    sheet: str
    encoding: str


def _saved_columns(saved: _SavedTable, arrays: Mapping[str, Array], rows: int) -> tuple[Cells, ...]:
    _require(rows > 0)
    check_size(saved.name, rows, len(saved.columns))
    stores = {name: arrays[name] for name in STORES}
    _require(all(own.dtype == name and own.shape[1:] == (rows,) for name, own in stores.items()))
    waiting = {name: list(own)[::-1] for name, own in stores.items()}
    columns = []
    for column, words in zip(saved.columns, json.loads(arrays["words"].tobytes()), strict=True):
        own = {name: waiting[name].pop() for name in column.stores}
        numbers = own.get("float64", own.get("float32", no_numbers(rows)))
        codes = own.get("int32", no_codes(rows))
        _require(words[:1] == [""] and all(isinstance(word, str) for word in words))
        _require(codes.min() >= 0 and codes.max() < len(words) and not np.isinf(numbers).any())
        described = column.model_dump(exclude={"stores"})
        described["short_name"] = ShortName(column.short_name)
        columns.append(Cells(numbers=numbers, codes=codes, words=tuple(words), **described))
    _require(not any(waiting.values()))
    return tuple(columns)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def check_size(name: str, rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise ValueError(f"{name} has more than the limit of {most:,} {what}. Use part of it.")
