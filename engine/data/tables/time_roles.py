"""What time makes of a table: an order for its rows, inputs from its dates, perhaps a series."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.calendar_inputs import YEAR
from engine.data.dataset import Column
from engine.data.series import usual_lags
from engine.data.tables.cells import Cells
from engine.data.tables.clock import Reading, date_orders, find_clock, read_dates
from engine.data.tables.table import Table
from engine.data.timing import Step, Timing, calendar_parts, find_step
from engine.phrases import counted, listed


class TimeRoles:
    def __init__(
        self, table: Table, candidates: Sequence[Cells], options: Mapping[str, Any]
    ) -> None:
        """Without `lags` among the options, a series gets the usual number."""
        self._table, self._asked_lags, key = table, options.get("lags"), ("clock", *candidates)
        if key not in table.memo:
            table.memo[key] = find_clock(candidates)
        self._found: Reading | None = table.memo[key]
        is_wanted = options.get("split") == "time" or self._asked_lags
        self.reading = (
            self._found if is_wanted or (self._found and self._found.is_regular) else None
        )
        self.clock = dict(self.reading.clock) if self.reading else {}
        self.lags = self._asked_lags or 0
        self.is_series = False  # its only inputs are its time and its past

    def settle(self, inputs: Sequence[Cells], has_one_amount: bool) -> str:
        """Once the roles are known. Gives what stands in the way of lags, if anything does."""
        reading, only_time = self.reading, set(inputs) <= set(self.clock.values())
        repeats = reading is not None and reading.rows_at_a_time > 1
        if self._asked_lags is None and reading and reading.is_regular:
            is_series = only_time and has_one_amount and not repeats
            self.lags = usual_lags(reading.timing.step, len(self._table)) * is_series
        self.is_series = only_time and self.lags > 0
        if self.lags and not has_one_amount:
            return (
                "lags need one target that is an amount. Set the task to regression, or lags to 0."
            )
        if self.lags and reading and repeats:
            return (
                f"lags need one row at a time, but {reading.rows_at_a_time} rows share each "
                f"{reading.timing.name}. Keep the rows of one series."
            )
        return ""

    @property
    def timing(self) -> Timing | None:
        if self.reading or not self.lags:
            return self.reading.timing if self.reading else None
        return Timing({}, "", Step("row", 1.0), np.arange(len(self._table), dtype=float))

    @property
    def dates(self) -> list[Cells]:
        return [self.clock[piece] for piece in ("date", "time") if piece in self.clock]

    @property
    def cycles(self) -> list[Cells]:
        """Columns such as Hour, whose numbers go round and so are better taken as categories."""
        parts = (
            calendar_parts(self.reading.timing.times, self.reading.timing.step)
            if self.reading
            else ()
        )
        cycles = {"hour": "hour", "month": "month", "quarter": "month"}
        return [own for piece, own in self.clock.items() if cycles.get(piece) in parts]

    def date_input(self, cells: Cells) -> tuple[Column, Array]:
        order = (
            self.reading.timing.order
            if self.reading and cells in self.dates
            else date_orders(cells)[0]
        )
        times = read_dates(cells, order)
        parts = calendar_parts(times, find_step(times)[0])
        if cells is self.clock.get("time"):
            parts = ("hour",)
        elif not parts or (np.nanmax(times) - np.nanmin(times) > 2 * YEAR and not self.lags):
            parts += ("year",)
        return Column(cells.name, dates=order, calendar=parts, short_name=cells.short_name), times

    def series_inputs(self) -> list[tuple[Column, Array]]:
        """One input for the time, in however many columns it is written, if it has any cycle."""
        timing = self.reading.timing if self.reading else None
        if timing is None or not (parts := calendar_parts(timing.times, timing.step)):
            return []
        return [(Column(timing.name, dates=timing.order, calendar=parts), timing.times)]

    def reason(self, cells: Cells) -> str:
        """For a column that is used as a date."""
        if self.is_series:
            return f"{cells.name} puts the rows in order of time."
        parts = self.date_input(cells)[0].calendar
        return f"{cells.name} gives inputs: {listed(parts)}."

    def notes(self, target: str) -> Iterator[str]:
        if self.lags:
            order = "" if self.reading else " The rows are taken to be in order of time."
            what = "This is a series: " * self.is_series
            yield f"{what}{target} is learnt from its last {counted(self.lags, 'value')}.{order}"
        if self.reading:
            yield from self.reading.notes()
        if self.lags and self.reading and self.reading.is_regular and self.reading.gaps.any():
            yield "Among the past values, a gap has the last value before it."
        if self._found and not self.reading and "date" in self._found.clock:
            yield (
                f"The times in {self._found.timing.name} are not regular, so they do not decide "
                "the split. To test on the latest rows, set split to time."
            )
