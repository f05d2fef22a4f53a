"""JSON that is a table: a list of records, a record on each line, or one object around a list."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import IO, Any

from engine.data.column_names import name_key
from engine.data.tables import records
from engine.data.tables.records import Records, as_records, check_bytes
from engine.data.tables.table import check_size
from engine.phrases import listed, quoted

# Between values there may also be comments, and the fences of text copied from a chat or a page.
_BLANKS = re.compile(r"(?:\s+|```\w*|//.*)*+")
_SURELY_JSON = re.compile(_BLANKS.pattern + r"""[\s\[]*\{\s*["'}]""")
_EXAMPLE = 'Heni reads a list of records, such as [{"size": 1.5, "kind": "a"}, …].'

Keys = tuple[str, ...]  # the way to a value through nested objects


def read_json(
    text: IO[str], name: str, size: int, expected: Sequence[str], tick: Callable[[], None]
) -> Records | None:
    """None for text that is no JSON, though it may start like it, as a header [cm],[kg] does."""
    start = text.read(10_000)
    is_json = bool(_SURELY_JSON.match(start))
    if not is_json and not (start.lstrip().startswith("[") and size <= records.MOST_BYTES):
        return None
    check_bytes(name, size, "JSON")
    try:
        found = _find_records(list(_values(start + text.read(), name, tick)), name, expected)
        return _tabulate(found, name, tick)
    except json.JSONDecodeError as error:
        if not is_json:
            return None
        raise ValueError(
            f"{name} is JSON with a fault in line {error.lineno}, column {error.colno} "
            f"({error.msg.removesuffix(' at')})."
        ) from None
    except RecursionError:
        raise ValueError(f"{name} is JSON that is nested too deeply. {_EXAMPLE}") from None


def _values(text: str, name: str, tick: Callable[[], None]) -> Iterator[Any]:
    objects = 0

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal objects
        if (objects := objects + 1) % 1000 == 0:
            tick()
        if len(fields := dict(pairs)) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            twice = next(key for key, following in pairwise(keys) if key == following)
            raise ValueError(f"{name} has the field {quoted(twice)} twice in one JSON object.")
        return fields

    # Numbers stay text, so that they keep their spelling and all their digits.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=as_object
    )
    place = 0
    while (blanks := _BLANKS.match(text, place)) and blanks.end() < len(text):
        value, place = decoder.raw_decode(text, blanks.end())
        yield value


def _find_records(values: list[Any], name: str, expected: Sequence[str]) -> list[Any]:
    if len(values) > 1:
        return values
    (value,) = values
    if isinstance(value, list):
        return value
    fields = {name_key(".".join(keys)) for keys, own in _flatten(value) if type(own) is not list}
    if not fields.isdisjoint(map(name_key, expected)):
        return values  # a single record to predict
    lists = {
        keys: own
        for keys, own in _flatten(value)
        if isinstance(own, list) and any(isinstance(item, dict) for item in own)
    }
    if not lists:
        raise ValueError(f"{name} is one JSON object with no list of records in it. {_EXAMPLE}")
    depth = min(map(len, lists))  # deeper lists describe the data, as a schema's fields do
    outermost = [keys for keys in lists if len(keys) == depth]
    if len(outermost) > 1:
        names = listed([".".join(keys) for keys in outermost])
        raise ValueError(f"{name} is JSON with several lists of records: {names}. Keep only one.")
    return lists[outermost[0]]


def _flatten(record: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, (*above, key))
        else:
            yield (*above, key), value


def _tabulate(found: list[Any], name: str, tick: Callable[[], None]) -> Records:
    has_value: dict[Keys, bool] = {}
    for number, record in enumerate(found, 1):
        if not isinstance(record, dict):
            raise ValueError(f"{name} is JSON whose item {number} is not a record. {_EXAMPLE}")
        for keys, value in _flatten(record):
            if isinstance(value, list):
                raise ValueError(
                    f"{name} has a JSON list in the field {quoted('.'.join(keys))} of record "
                    f"{number}, and a cell holds one value. Remove the field, or give each of its "
                    "values a field of its own."
                )
            has_value[keys] = has_value.get(keys) or value is not None
        if number % 100 == 1:
            check_size(name, len(found), len(has_value))
            tick()
    # A null in place of a nested object is a gap in that object's columns, and none of its own.
    nests = {keys[:depth] for keys in has_value for depth in range(1, len(keys))}
    columns = [keys for keys in has_value if has_value[keys] or keys not in nests]
    if not columns:
        raise ValueError(f"{name} is JSON with no records, or only empty ones. {_EXAMPLE}")
    flat = (dict(_flatten(record)) for record in found)
    rows = ([_cell(record.get(keys)) for keys in columns] for record in flat)
    return as_records(name, [".".join(keys) for keys in columns], enumerate(rows, 1), tick)


def _cell(value: str | bool | None) -> str:
    return str(value).lower() if isinstance(value, bool) else value or ""
