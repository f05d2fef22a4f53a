"""Dates and times as people write them, as seconds since 1970 on the clock on the wall.

Exported scripts carry a copy of this module, so it imports only from the standard library.
"""

import re
from datetime import datetime, timedelta
from math import nan

FIRST_DAY = datetime(1970, 1, 1)
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
LAST_SHORT_YEAR = 40  # 40 is 2040, and 41 is 1941
# Dates that are a number: the seconds in one, and the number of 1970's first day.
COUNTS = {"serial": (86_400, 25_569), "unix": (1, 0), "unix_ms": (0.001, 0)}
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?(?: ?[-+][\d:]{4,5})?")
_QUARTER = re.compile(r"q([1-4])")


def seconds_in(text: str, order: str) -> float:
    """NaN if it is no date. `order` is dmy, mdy or ymd, which settles 1/2/03, or one of COUNTS."""
    try:
        if order in COUNTS and text.replace(".", "", 1).isdigit():
            return round((float(text) - COUNTS[order][1]) * COUNTS[order][0], 0)
        try:
            moment = datetime.fromisoformat(text).replace(tzinfo=None)
        except ValueError:
            moment = _spelt_out(text.lower(), order)
    except (ValueError, OverflowError):
        return nan
    return (moment - FIRST_DAY).total_seconds()


def _spelt_out(text: str, order: str) -> datetime:
    since_midnight = timedelta()
    if found := _TIME_OF_DAY.search(text):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        hour = hour % 12 + 12 * (found[4] == "pm") if found[4] else hour
        since_midnight = timedelta(hours=hour, minutes=minute, seconds=second)
        text = text.replace(found[0], " ")
        if not text.strip():
            return FIRST_DAY + since_midnight
    named = [str(at) for at, name in enumerate(MONTHS, 1) if name.lower() in text]
    named += [str(3 * int(quarter) - 2) for quarter in _QUARTER.findall(text)]
    numbers = re.findall(r"\d+", _QUARTER.sub(" ", text))
    if len(named + numbers) not in (2, 3) or len(named) > 1:
        raise ValueError
    if len(named + numbers) == 2:  # a year and a month
        year, month, day = sorted(numbers, key=len, reverse=True) + named + ["1"]
    elif len(numbers[0]) == 4 or order == "ymd":
        year, month, day = numbers[:1] + named + numbers[1:]
    else:
        month, day, year = named + numbers
        month, day = (day, month) if order == "dmy" and not named else (month, day)
    century = 0 if len(year) > 2 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    return datetime(century + int(year), int(month), int(day)) + since_midnight
