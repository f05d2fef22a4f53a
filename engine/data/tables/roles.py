"""Saying why a table's columns have their roles, and making a Dataset of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.data.encoding import is_often_missing
from engine.data.series import with_lags
from engine.data.tables import guesses
from engine.data.tables.casting import Casting
from engine.data.tables.cells import Cells, Kind, Role
from engine.data.tables.gathering import FLOAT32_CELLS, FLOAT32_WHOLE
from engine.data.tables.spelling_notes import look_alike_notes, spelling_note
from engine.data.tables.table import Table
from engine.data.tables.target_check import IN_A_NOTE, TargetCheck, check_targets, too_many_classes
from engine.data.task import MOST_CLASSES
from engine.phrases import counted, listed, quoted

MOST_CATEGORIES = 2_000
CASTING_OPTIONS = ("target", "task", "ignore", "use", "categorical", "numeric")


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Role
    kind: Kind | Literal["date"]
    reason: str = ""
    undecided: bool = False  # numbers and words are mixed, and the user must choose the kind


@dataclass(frozen=True)
class Understanding:
    columns: tuple[ColumnRole, ...]
    targets: tuple[str, ...]
    target_guessed: bool
    task: str
    classes: dict[str, int] | None
    inputs: tuple[str, ...]
    rows: int  # before any is dropped
    notes: tuple[str, ...]
    problem: str  # why this cannot be trained on, if it cannot
    picture: tuple[int, int] | None = None

    @property
    def target(self) -> str:
        return ", ".join(self.targets)

    def is_pixel(self, column: ColumnRole) -> bool:
        return bool(self.picture) and column.role == "input"


class Outline(NamedTuple):
    """What a table's preset depends on."""

    rows: int  # that have a target
    is_truth_table: bool  # it lists each combination of two-valued inputs once
    lags: int  # the usual number, if it is a series
    picture: tuple[int, int] | None


def outline(table: Table, options: Mapping[str, Any]) -> Outline:
    chosen = {name: options[name] for name in CASTING_OPTIONS}
    key = ("outline", *chosen.values())
    if key not in table.memo:
        casting = Casting(table, chosen)
        rows = min(
            own.facts.numbers if casting.kinds[own] == "number" else len(table) - own.facts.blanks
            for own in casting.targets
        )
        lists_all = guesses.list_every_combination(casting.inputs)
        table.memo[key] = Outline(rows, lists_all, casting.time.lags, casting.picture)
    found: Outline = table.memo[key]
    return found


def understand(table: Table, options: Mapping[str, Any]) -> Understanding:
    """Raises ValueError only for options that name no column or contradict each other."""
    return _Explained(table, options).understanding()


def to_dataset(table: Table, options: Mapping[str, Any]) -> Dataset:
    casting = _Explained(table, options)
    understood = casting.understanding()
    if understood.problem:
        raise ValueError(understood.problem)
    targets, y = casting.target_values()
    kept = np.flatnonzero(~np.isnan(y).any(axis=1))
    large = (
        len(kept) * len(casting.inputs) > FLOAT32_CELLS
        and not casting.time.timing
        and not casting.dates
    )
    narrow = large and not any(
        max(-c.facts.low, c.facts.high) >= FLOAT32_WHOLE for c in casting.inputs
    )
    inputs, timing = casting.input_values(), casting.time.timing
    x = np.empty((len(kept), len(inputs)), np.float32 if narrow else float)
    step = 1 + 1_000_000 // max(1, len(inputs))  # in blocks, since x is laid out by row
    for start in range(0, len(kept), step):
        rows = kept[start : start + step]
        x[start : start + step] = (
            np.array([own[rows] for _, own in inputs], x.dtype).reshape(-1, len(rows)).T
        )
    data = Dataset(
        table.name,
        "table",
        tuple(column for column, _ in inputs),
        x,
        targets,
        y[kept],
        understood.notes,
        table.row_numbers[kept],
        understood.picture,
        every_combination=guesses.list_every_combination(casting.inputs),
        timing=timing and replace(timing, times=timing.times[kept]),
    )
    return with_lags(data, casting.time.lags) if casting.time.lags else data


class _Explained(Casting):
    """With its reasons, notes and problems in words."""

    def understanding(self) -> Understanding:
        roles, checked = tuple(map(self._role, self.table.columns)), self._check_targets()
        targets = tuple(column.name for column in self.targets)
        problems = [*self._input_problems(), checked.problem, self.time_problem]
        problems += [role.reason for role in roles if role.undecided]
        notes = [
            *self.table.notes,
            *(f"{name} is suggested as the target." for name in targets if self.target_guessed),
            *checked.notes,
            *self.time.notes(targets[0]),
            *self._left_out_notes(),
            *(role.reason for role in roles if role.role != "ignored" and role.reason),
            *self._input_notes(),
        ]
        return Understanding(
            roles,
            targets,
            self.target_guessed,
            checked.task,
            checked.classes,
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
        if column in self.dates:
            return ColumnRole(name, "input", "date", self.time.reason(column))
        role: Role = "target" if column in self.targets else "input"
        guessed = column not in self.set_kinds
        said = not guessed or column.declared_kind
        if kind == "category" and (said or not guesses.mostly_numbers(column)):
            return ColumnRole(name, role, kind)
        doubtful = guessed and kind == "number" and column.unit == "%"
        if doubtful and (at := guesses.plain_number_row(column)) is not None:
            reason = (
                f"{name} holds percentages, but {quoted(column.text(at))} in row "
                f"{self.table.row_numbers[at]} has no % sign. Write them all one way, or make the "
                "column numeric to take each as it is written."
            )
            return ColumnRole(name, role, kind, reason, undecided=True)
        if not facts.words:
            return ColumnRole(name, role, kind, spelling_note(column, kind))
        word, row = column.text(facts.first_word), self.table.row_numbers[facts.first_word]
        more = f", and words in {counted(facts.words - 1, 'more row')}" * (facts.words > 1)
        found = f"{name} holds numbers, but has {quoted(word)} in row {row}{more}."
        if kind == "category":
            return ColumnRole(name, role, kind, f"{found} It is read as categories.")
        if guessed and not guesses.has_few_words(column):
            advice = "Make it numeric to count the words as missing, or make it categorical."
            return ColumnRole(name, role, kind, f"{found} {advice}", undecided=True)
        return ColumnRole(name, role, kind, f"{found} A word there counts as missing.")

    def _check_targets(self) -> TargetCheck:
        for target in self.targets:  # sorting a million names into classes would take long
            many = self.kinds[target] == "category" and target.facts.labels > MOST_CLASSES
            if many and self.asked_task != "regression":
                problem = too_many_classes(target.name, target.facts.labels)
                return TargetCheck("classification", problem=problem)
        return check_targets(*self.target_values(), self.table.row_numbers, self.asked_task)

    def _input_problems(self) -> Iterator[str]:
        if len(self.table.columns) == 1 and not self.time.lags:
            yield (
                f"{self.table.name} has a single column. A table needs a target and at least one "
                "input, separated by commas, semicolons, tabs or blanks."
            )
        if not self.inputs and not self.time.lags:
            yield " ".join(["No column is left as an input.", *self._left_out_notes()])
        for column in (own for own in self.inputs if own not in self.dates):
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
        filled, kept = list[str](), list[str]()
        for column in (own for own in (*self.inputs, *self.targets) if own not in self.dates):
            missing = len(self.table) - column.facts.numbers
            if self.kinds[column] == "category" and column.facts.labels <= MOST_CATEGORIES:
                missing = column.facts.blanks
                yield from look_alike_notes(column)
            if missing and column not in self.targets:
                is_often = is_often_missing(missing, len(self.table))
                gaps = kept if is_often and self.has_gap_category(column) else filled
                gaps.append(f"{missing:,} in {column.name}")
        if kept:
            yield (
                "Where a category is often missing, that is a category of its own: "
                f"{listed(kept, IN_A_NOTE)}."
            )
        if filled:
            yield (
                "Missing cells are filled in with the training rows’ median or commonest "
                f"category: {listed(filled, IN_A_NOTE)}."
            )
