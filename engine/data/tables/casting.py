"""Which of a table's columns are targets, inputs or left out, and of what kind each is."""

from collections.abc import Mapping
from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Column
from engine.data.encoding import FEWEST_MISSING
from engine.data.tables import guesses
from engine.data.tables.cells import Cells, Kind
from engine.data.tables.clock import date_orders
from engine.data.tables.table import Table
from engine.data.tables.time_roles import TimeRoles
from engine.data.task import is_named_as_classes, why_classes
from engine.phrases import listed

GAP_LABEL = "(missing)"


class Casting:
    """The guesses about each column, with the user's choices laid over them."""

    def __init__(self, table: Table, options: Mapping[str, Any]) -> None:
        self.table = table
        self.asked_task: str = options.get("task") or "auto"
        ignore, use = self._chosen(options, "ignore", "use")
        categorical, numeric = self._chosen(options, "categorical", "numeric")
        self.set_kinds: dict[Cells, Kind] = dict.fromkeys(categorical, "category")
        self.set_kinds.update(dict.fromkeys(numeric, "number"))
        self.kinds = {c: self.set_kinds.get(c) or guesses.guess_kind(c) for c in table.columns}
        useless = {c: guesses.why_useless(c, self.kinds[c]) for c in table.columns if c not in use}
        if table.columns[0] in useless and guesses.is_unnamed_index(table.columns):
            useless[table.columns[0]] = guesses.IDENTIFIES
        for column in categorical:  # to ask for categories is to expect many values
            if useless.get(column) in (guesses.FREE_TEXT, guesses.MANY_VALUES):
                del useless[column]
        self.left_out = {column: why for column, why in useless.items() if why}
        self.left_out |= dict.fromkeys(ignore, "")
        self.left_out |= {column: guesses.WITHHELD for column in table.columns if column.withheld}

        asked = options.get("target")
        self.target_guessed = asked is None
        if asked is None:
            self.targets = self._suggest_targets()
        else:
            names = asked if isinstance(asked, list | tuple) else [asked]
            self.targets = list(dict.fromkeys(map(table.column, names)))
        for target in self.targets:
            self.left_out.pop(target, None)
            if target not in self.set_kinds and self._has_spelt_classes(target):
                self.kinds[target] = "category"
        self._give_time_its_roles(options, ignore, use)
        self.picture = self._keep_picture()
        self._keep_an_input()
        self.inputs = self._others()

    def _give_time_its_roles(
        self, options: Mapping[str, Any], ignore: set[Cells], use: set[Cells]
    ) -> None:
        free = [
            column
            for column in self.table.columns
            if not (
                column in ignore or column in self.targets or column.withheld or column.format_1
            )
            and column.declared_role != "ignored"
            and not (column in self.set_kinds and date_orders(column))
        ]
        self.time = time = TimeRoles(self.table, free, options)
        self.dates = {
            *time.dates,
            *(column for column in free if column in use and date_orders(column)),
        }
        for column in self.dates:
            self.left_out.pop(column, None)
        self.kinds |= {column: "category" for column in time.cycles if column not in self.set_kinds}
        self.time_problem = time.settle(
            self._others(), bool(time.timing) and self._has_one_amount()
        )
        if time.lags and not self.time_problem:  # even counts of 0 to 5
            self.asked_task = "regression"
        if time.is_series:
            self.dates = set(time.clock.values())
            self.left_out = {c: why for c, why in self.left_out.items() if c not in self.dates}

    def _has_one_amount(self) -> bool:
        target, *others = self.targets
        if others or self.kinds[target] != "number" or self.asked_task != "auto":
            return not others and self.kinds[target] == "number" and self.asked_task == "regression"
        numbers = target.numbers[~np.isnan(target.numbers)]
        return not is_named_as_classes(target.name) and len(np.unique(numbers)) > 2

    def _suggest_targets(self) -> list[Cells]:
        columns = [c for c in self.table.columns if self.left_out.get(c) != guesses.IDENTIFIES]
        if declared := [column for column in columns if column.declared_role == "target"]:
            return declared
        bits = len(self.table).bit_length() - 1
        answers = list(columns[bits:])
        yes_or_no = all(column.facts.labels == 2 for column in answers)
        if (
            answers
            and (len(answers) == 1 or yes_or_no)
            and guesses.list_every_combination(columns[:bits])
        ):
            return answers
        if label := guesses.label_beside_pixels(self.table.columns):
            return [label]
        useful = [column for column in columns if column not in self.left_out]
        return [guesses.suggest_target(useful or self.table.columns)]

    def _has_spelt_classes(self, target: Cells) -> bool:
        """Classes that their numbers alone would merge or rename: 3.1 and 3.10, or 4 stars."""
        if self.asked_task == "regression" or not (target.facts.respelt or target.unit):
            return False
        numbers = target.numbers[~np.isnan(target.numbers)]
        return self.asked_task == "classification" or (
            len(self.targets) == 1 and bool(why_classes(Column(target.name), numbers))
        )

    def _chosen(self, options: Mapping[str, Any], *pair: str) -> list[set[Cells]]:
        sets = [set(map(self.table.column, options.get(name) or ())) for name in pair]
        if both := sorted(column.name for column in set.intersection(*sets)):
            raise ValueError(f"{listed(both)} cannot be in both {' and '.join(pair)}.")
        return sets

    def _others(self, *also_if: str) -> list[Cells]:
        """The inputs, and the columns that are left out for these reasons."""
        others = [column for column in self.table.columns if column not in self.targets]
        return [column for column in others if self.left_out.get(column) in (None, *also_if)]

    def _keep_picture(self) -> tuple[int, int] | None:
        """A picture needs its corners, even if they are always blank."""
        numbers = [c for c in self._others(guesses.CONSTANT) if self.kinds[c] == "number"]
        pixels = guesses.find_pixels(numbers)
        if not pixels or not set(pixels) >= set(self._others()):
            return None
        for pixel in pixels:
            self.left_out.pop(pixel, None)
        return isqrt(len(pixels)), isqrt(len(pixels))

    def _keep_an_input(self) -> None:
        """With nothing else to go on, 1, 2, 3 and so on are the input and not row numbers."""
        counts = [c for c in self._others(guesses.IDENTIFIES) if self.kinds[c] == "number"]
        if counts and not self._others() and not self.time.lags:
            del self.left_out[counts[0]]

    def input_values(self) -> list[tuple[Column, Array]]:
        return (
            self.time.series_inputs()
            if self.time.is_series
            else list(map(self.values, self.inputs))
        )

    def values(self, cells: Cells) -> tuple[Column, Array]:
        if cells in self.dates:
            return self.time.date_input(cells)
        column = Column(
            cells.name, decimal=cells.decimal, format_1=cells.format_1, short_name=cells.short_name
        )
        if self.kinds[cells] == "number":
            return replace(column, unit=cells.unit), cells.numbers
        labels, places = cells.categories
        if not self.has_gap_category(cells):
            return replace(column, labels=labels), places
        spelling = cells.words[np.bincount(cells.codes[np.isnan(places)]).argmax()]
        column = replace(column, labels=(*labels, spelling or GAP_LABEL), gap=len(labels))
        return column, np.nan_to_num(places, nan=len(labels))

    def has_gap_category(self, column: Cells) -> bool:
        """It may. The training rows alone decide whether that becomes an input."""
        is_category = self.kinds[column] == "category" and column not in self.targets
        return is_category and column.facts.blanks >= FEWEST_MISSING and not column.format_1

    def target_values(self) -> tuple[tuple[Column, ...], Array]:
        columns, values = zip(*map(self.values, self.targets), strict=True)
        return columns, np.column_stack(values).astype(float)
