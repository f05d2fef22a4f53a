"""Giving a table's columns their roles, saying why, and making a Dataset of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isqrt
from typing import Any, Literal

import numpy as np

from engine.arrays import Array
from engine.data import guesses
from engine.data.cells import Cells
from engine.data.dataset import Column, Dataset, label_key
from engine.data.gathering import FLOAT32_CELLS, FLOAT32_WHOLE
from engine.data.guesses import Kind
from engine.data.numerals import number_text
from engine.data.table import Table, counted, listed, quoted
from engine.data.target import MOST_CLASSES, looks_like_classes

Role = Literal["input", "target", "ignored"]
MOST_CATEGORIES = 2_000
NAMES_IN_A_NOTE = 8


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Role
    kind: Kind
    reason: str = ""
    undecided: bool = False  # numbers and words are mixed, and the user must choose the kind


@dataclass(frozen=True)
class Understanding:
    columns: tuple[ColumnRole, ...]
    target: str
    target_guessed: bool
    task: str
    classes: dict[str, int] | None
    inputs: tuple[str, ...]
    rows: int  # before any is dropped
    notes: tuple[str, ...]
    problem: str  # why this cannot be trained on, if it cannot
    picture: tuple[int, int] | None = None


def understand(table: Table, options: Mapping[str, Any]) -> Understanding:
    """Raises ValueError only for options that name no column or contradict each other."""
    return _Casting(table, options).understanding()


def to_dataset(table: Table, options: Mapping[str, Any]) -> Dataset:
    casting = _Casting(table, options)
    understood = casting.understanding()
    if understood.problem:
        raise ValueError(understood.problem)
    target, y = casting.values(casting.target)
    kept = np.flatnonzero(~np.isnan(y))
    large = len(kept) * len(casting.inputs) > FLOAT32_CELLS
    narrow = large and not any(
        max(-c.facts.low, c.facts.high) >= FLOAT32_WHOLE for c in casting.inputs
    )
    x = np.empty((len(kept), len(casting.inputs)), np.float32 if narrow else float)
    inputs, sources = zip(*map(casting.values, casting.inputs), strict=True)
    step = max(1, 1_000_000 // len(sources))  # in blocks, since x is laid out by row
    for start in range(0, len(kept), step):
        rows = kept[start : start + step]
        x[start : start + step] = np.array([source[rows] for source in sources], x.dtype).T
    return Dataset(
        table.name,
        "table",
        inputs,
        x,
        (target,),
        y[kept, None].astype(float),
        understood.notes,
        table.row_numbers[kept],
        understood.picture,
    )


class _Casting:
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
        for column in categorical:  # to ask for categories is to expect many values
            if useless.get(column) in (guesses.FREE_TEXT, guesses.MANY_VALUES):
                del useless[column]
        self.left_out = {column: why for column, why in useless.items() if why}
        self.left_out |= dict.fromkeys(ignore, "")

        self.target_guessed = options.get("target") is None
        if self.target_guessed:
            useful = [column for column in table.columns if column not in self.left_out]
            self.target = guesses.suggest_target(useful or table.columns)
        else:
            self.target = table.column(options["target"])
        self.left_out.pop(self.target, None)
        self.picture = self._keep_picture()
        self._keep_an_input()
        self.inputs = self._others()

    def _chosen(self, options: Mapping[str, Any], *pair: str) -> list[set[Cells]]:
        sets = [set(map(self.table.column, options.get(name) or ())) for name in pair]
        if both := sorted(column.name for column in set.intersection(*sets)):
            raise ValueError(f"{listed(both)} cannot be in both {' and '.join(pair)}.")
        return sets

    def _others(self, *also_if: str) -> list[Cells]:
        """The inputs, and the columns that are left out for these reasons."""
        others = [column for column in self.table.columns if column is not self.target]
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
        if counts and not self._others():
            del self.left_out[counts[0]]

    def values(self, column: Cells) -> tuple[Column, Array]:
        if self.kinds[column] == "number":
            return Column(column.name), column.numbers
        labels, places = column.categories
        return Column(column.name, labels), places

    def understanding(self) -> Understanding:
        roles = tuple(map(self._role, self.table.columns))
        task, classes, target_notes, target_problem = self._judge_target()
        problems = [*self._input_problems(), target_problem]
        problems += [role.reason for role in roles if role.undecided]
        notes = [
            *self.table.notes,
            *target_notes,
            *self._left_out_notes(),
            *(role.reason for role in roles if role.role != "ignored" and role.reason),
            *self._input_notes(),
        ]
        return Understanding(
            roles,
            self.target.name,
            self.target_guessed,
            task,
            classes,
            tuple(column.name for column in self.inputs),
            len(self.table),
            tuple(notes),
            next(filter(None, problems), ""),
            self.picture,
        )

    def _role(self, column: Cells) -> ColumnRole:
        name, kind, facts = column.name, self.kinds[column], column.facts
        if column in self.left_out:
            why = self.left_out[column]
            return ColumnRole(name, "ignored", kind, why and f"Left out: {why}.")
        role: Role = "target" if column is self.target else "input"
        guessed = column not in self.set_kinds
        if kind == "category" and not (guessed and guesses.mostly_numbers(column)):
            return ColumnRole(name, role, kind)
        if not facts.words:
            codes = f"{name} is read as categories, since codes like 007 are not amounts."
            return ColumnRole(name, role, kind, codes if kind == "category" else "")
        word, row = column.text(facts.first_word), self.table.row_numbers[facts.first_word]
        more = f", and words in {counted(facts.words - 1, 'more row')}" * (facts.words > 1)
        found = f"{name} holds numbers, but has {quoted(word)} in row {row}{more}."
        if kind == "category":
            return ColumnRole(name, role, kind, f"{found} It is read as categories.")
        if guessed and not guesses.has_few_words(column):
            advice = "Make it numeric to count the words as missing, or make it categorical."
            return ColumnRole(name, role, kind, f"{found} {advice}", undecided=True)
        return ColumnRole(name, role, kind, f"{found} A word there counts as missing.")

    def _judge_target(self) -> tuple[str, dict[str, int] | None, list[str], str]:
        """The task, the classes, notes, and any problem."""
        name, task, facts = self.target.name, self.asked_task, self.target.facts
        is_text = self.kinds[self.target] == "category"
        if is_text and task == "regression":
            return task, None, [], f"Regression needs numbers, but {name} holds categories."
        if is_text and facts.labels > MOST_CLASSES:
            return "classification", None, [], _too_many_classes(name, facts.labels)
        column, values = self.values(self.target)
        known = ~np.isnan(values)
        distinct, counts = np.unique(values[known], return_counts=True)
        notes = [f"{name} is suggested as the target."] * self.target_guessed
        if task == "auto":
            task = "classification" if looks_like_classes(column, values[known]) else "regression"
            if task == "classification" and not is_text and len(distinct) > 2:
                notes.append(
                    f"{name} has only {len(distinct)} different whole numbers, so they are guessed "
                    "to be classes. If they are amounts, set the task to regression."
                )
        if dropped := self.table.row_numbers[~known].tolist():
            rows = listed(dropped, NAMES_IN_A_NOTE)
            notes.append(f"Dropped {counted(len(dropped), 'row')} with no {name}: {rows}.")
        if not len(distinct):
            return task, None, notes, f"{name} has no values to learn. Choose another target."
        if task == "classification" and len(distinct) > MOST_CLASSES:
            return task, None, notes, _too_many_classes(name, len(distinct))
        show = column.show if is_text else number_text
        problem = ""
        if len(distinct) == 1:
            problem = (
                f"{name} has only one value, {quoted(show(distinct[0]))}, so there is nothing to "
                "learn. Choose another target."
            )
        if task == "regression":
            return task, None, notes, problem
        lone = [
            f"{quoted(show(value))} (row {self.table.row_numbers[np.argmax(values == value)]})"
            for value in distinct[counts == 1]
        ]
        if lone and len(values) >= 10:
            slips = listed(lone, NAMES_IN_A_NOTE)
            notes.append(f"In {name}, a class with a single row may be a slip: {slips}.")
        return task, dict(zip(map(show, distinct), counts.tolist(), strict=True)), notes, problem

    def _input_problems(self) -> Iterator[str]:
        if len(self.table.columns) == 1:
            yield (
                f"{self.table.name} has a single column. A table needs a target and at least one "
                "input, separated by commas, semicolons, tabs or blanks."
            )
        if not self.inputs:
            yield " ".join(["No column is left as an input.", *self._left_out_notes()])
        for column in self.inputs:
            is_text = self.kinds[column] == "category"
            if is_text and column.facts.labels > MOST_CATEGORIES:
                yield (
                    f"{column.name} has {column.facts.labels:,} different values, and the limit "
                    f"is {MOST_CATEGORIES:,} categories. Leave it out."
                )
            elif not (column.facts.labels if is_text else column.facts.numbers):
                yield f"{column.name} is empty, or has no values of its kind. Leave it out."

    def _left_out_notes(self) -> Iterator[str]:
        by_reason: dict[str, list[str]] = {}
        for column, why in self.left_out.items():
            by_reason.setdefault(why, []).append(column.name)
        for why, names in by_reason.items():
            if why and len(names) == 1:
                yield f"{names[0]} is left out: {why}."
            elif why:
                yield f"{listed(names)} are left out: {why.replace('it', 'each', 1)}."

    def _input_notes(self) -> Iterator[str]:
        gaps = []
        for column in (*self.inputs, self.target):
            missing = len(self.table) - column.facts.numbers
            if self.kinds[column] == "category" and column.facts.labels <= MOST_CATEGORIES:
                labels, places = column.categories
                missing = int(np.isnan(places).sum())
                keys = set(map(label_key, labels))
                for label in labels:
                    if label.endswith(".") and label_key(label[:-1]) in keys:
                        yield f"{column.name} has both {quoted(label)} and {quoted(label[:-1])}."
            if missing and column is not self.target:
                gaps.append(f"{missing:,} in {column.name}")
        if gaps:
            yield (
                "Missing cells are filled in with the training rows’ median or commonest "
                f"category: {listed(gaps, NAMES_IN_A_NOTE)}."
            )


def _too_many_classes(name: str, count: int) -> str:
    return (
        f"{name} has {count:,} different values, and the limit is {MOST_CLASSES} classes. "
        "Choose another target, or regression if it holds amounts."
    )
