"""Which of a table's columns tell when its rows happened."""

import re
from collections.abc import Iterator, Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Array, spaced
from engine.data.calendar_inputs import DAY
from engine.data.column_names import name_words
from engine.data.dates import seconds_in
from engine.data.tables.cells import Cells
from engine.data.timing import Timing, as_dates, as_times, date_text, find_step
from engine.phrases import counted, quoted

READ_SHARE = 0.95  # of the rows must have a time
ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
# Where a date is a number: its range, and how it is read.
NUMBERED = {
    "serial": (10_000, 80_000),
    "ymd": (15e6, 22e6),
    "unix": (1e8, 5e9),
    "unix_ms": (1e11, 5e12),
}
DATE_NAME = re.compile(r"(.* )?(date|datum|timestamp|born|birthday|dob)( .*)?")
# A part of the time that has a column of its own: its names, and its least and greatest value.
PIECES = {
    "year": ("year|yr|jahr|année|año|anno", 1500, 2200),
    "quarter": ("quarter|qtr|quartal", 1, 4),
    "month": ("month|mon|mnth|monat|mois|mes", 1, 12),
    "day": ("day|day of month|tag|jour", 1, 31),
    "hour": ("hour|hr|stunde|heure|hora", 0, 24),
    "minute": ("minute|min", 0, 59),
}
Clock = Mapping[str, Cells]  # by what each column tells: "date", "time", or one of PIECES
_read: WeakKeyDictionary[Cells, dict[str, Array]] = WeakKeyDictionary()


def read_dates(column: Cells, order: str) -> Array:
    """Each row's seconds, or NaN."""
    known = _read.setdefault(column, {})
    if order not in known:
        words, codes = column.spellings()
        known[order] = np.array([seconds_in(word, order) for word in words])[codes]
    return known[order]


def date_orders(column: Cells) -> list[str]:
    """The different ways in which its cells can be dates."""
    facts = column.facts
    if facts.numbers > facts.words:
        is_named = DATE_NAME.fullmatch(name_words(column.name))
        ranges = NUMBERED.items() if is_named else ()
        return [order for order, (low, high) in ranges if low <= facts.low <= facts.high <= high]
    if not facts.dates:
        return []
    words = [column.words[code] for code in np.unique(spaced(column.codes, 400))]
    readings = {
        tuple(np.nan_to_num([seconds_in(word, order) for word in words], nan=np.inf)): order
        for order in reversed(ORDERS)
    }
    fewest = min(own.count(np.inf) for own in readings)
    return [order for own, order in readings.items() if own.count(np.inf) == fewest][::-1]


def _piece(column: Cells, piece: str) -> Array:
    if piece == "year":  # it is often written only in its first row
        known = np.where(np.isnan(column.numbers), 0, np.arange(len(column.numbers)))
        return np.asarray(column.numbers[np.maximum.accumulate(known)], float)
    if piece not in ("month", "quarter") or column.facts.numbers > column.facts.words:
        return column.numbers.astype(float)
    seconds = np.array([seconds_in(f"{word} 1970", "dmy") for word in column.words])
    months = np.where(np.isnan(seconds), np.nan, as_dates(np.nan_to_num(seconds), "M").astype(int))
    return np.asarray(months[column.codes] // (1 if piece == "month" else 3) + 1)


def read_clock(clock: Clock, order: str) -> Array:
    """Each row's seconds, or NaN."""
    pieces = {piece: _piece(clock[piece], piece) for piece in PIECES if piece in clock}
    if "date" in clock:
        times = read_dates(clock["date"], order).copy()
    else:
        month = pieces.get("month", 3 * pieces.get("quarter", 1) - 2)
        months = 12 * (pieces["year"] - 1970) + month - 1
        starts = np.nan_to_num(months).clip(-1e5, 1e5).astype(np.int64).astype("datetime64[M]")
        times = (
            np.where(np.isnan(months), np.nan, as_times(starts)) + (pieces.get("day", 1) - 1) * DAY
        )
    if "time" in clock:
        times += read_dates(clock["time"], order)
    return np.asarray(times + 3600 * pieces.get("hour", 0) + 60 * pieces.get("minute", 0))


def _clocks(columns: Sequence[Cells]) -> Iterator[Clock]:
    """Each way to tell the time from these columns, the finest first."""
    found: dict[str, Cells] = {}
    dates = []
    for column in columns:
        name, orders = name_words(column.name), date_orders(column)
        for piece, (names, low, high) in PIECES.items():
            if not orders and re.fullmatch(names, name):
                values = _piece(column, piece)
                if np.mean((values >= low) & (values <= high) & (values % 1 == 0)) >= READ_SHARE:
                    found.setdefault(piece, column)
        if orders and re.fullmatch(r"\d\d?:.*", column.text(column.facts.first_word)):
            found.setdefault("time", column)
        elif orders:
            dates.append({"date": column})
    if "year" in found:
        pieces = ("year", "month", "day") if "month" in found else ("year", "quarter")
        dates.append({piece: found[piece] for piece in pieces if piece in found})
    for date in dates:
        for pieces_of_day in (("time",), ("hour", "minute"), ("hour",), ()):
            if all(piece in found for piece in pieces_of_day):
                yield date | {piece: found[piece] for piece in pieces_of_day}
    if "time" in found and not dates:
        yield {"date": found["time"]}


class Reading:
    """One way to tell each row's time."""

    def __init__(self, clock: Clock, order: str) -> None:
        self.clock, times = clock, read_clock(clock, order)
        step, self.evenness, self.rows_at_a_time = find_step(times)
        self.timing = Timing({piece: own.name for piece, own in clock.items()}, order, step, times)
        self.is_whole = bool(np.mean(~np.isnan(times)) >= READ_SHARE)
        # A year, or a time of day, that repeats is a fact about each row and no order of them.
        is_vague = (
            list(clock) == ["year"]
            or np.nanmax(times, initial=0) - np.nanmin(times, initial=0) <= DAY
        )
        self.is_regular = step.unit != "row" and not (is_vague and self.rows_at_a_time > 1)
        self.is_doubtful = False  # another order of day and month fits too

    @property
    def gaps(self) -> Array:
        """The steps that are missing after each time."""
        times = np.unique(self.timing.times[~np.isnan(self.timing.times)])
        return np.asarray((np.diff(self.timing.step.places(times)) - 1).clip(0))

    def notes(self) -> Iterator[str]:
        timing, name = self.timing, self.timing.name
        known = timing.times[~np.isnan(timing.times)]
        if self.is_doubtful:
            yield self._doubt()
        if (np.diff(known) < 0).any():
            how = "are not sorted by" if (np.diff(known) > 0).any() else "run newest first in"
            yield f"The rows {how} {name}, so they are put in order of time."
        if undated := len(timing.times) - len(known):
            yield f"{name} has no time for {counted(undated, 'row')}, which cannot be held out."
        if not self.is_regular:
            yield f"The times in {name} are not evenly spaced."
        elif (missing := self.gaps).any():
            gaps = counted(int((missing > 0).sum()), "gap")
            steps = counted(int(missing.sum()), "step")
            yield f"{name} has a row each {timing.step}, but for {gaps} of {steps} in all."

    def _doubt(self) -> str:
        column, order = self.clock["date"], self.timing.order
        other = next(own for own in date_orders(column) if own != order)
        times = read_dates(column, order)
        row = int(np.argmax((times != read_dates(column, other)) & ~np.isnan(times)))
        return (
            f"The order of day and month in {column.name} is ambiguous. It is read as "
            f"{ORDERS[order]}, so {quoted(column.text(row))} is {date_text(times[row])}."
        )


def find_clock(columns: Sequence[Cells]) -> Reading | None:
    """The first way that puts the rows at regular times; failing that, the first way at all."""
    irregular = None
    for clock in _clocks(columns):
        orders = date_orders(clock["date"]) if "date" in clock else ["dmy"]
        readings = [own for order in orders if (own := Reading(clock, order)).is_whole]
        if readings:
            best = max(readings, key=lambda own: (own.is_regular, own.evenness))
            best.is_doubtful = sum(own.is_regular == best.is_regular for own in readings) > 1
            if best.is_regular:
                return best
            irregular = irregular or best
    return irregular
