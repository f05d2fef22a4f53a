"""Options as people write them: 8x8, relu/tanh, x1+x2, or a column's number."""

import re
from typing import Any

from engine.data.features import FEATURES


def read_sizes(name: str, value: Any) -> Any:
    if isinstance(value, int):
        return (value,)
    if not isinstance(value, str):
        return value
    if value.strip().lower() == "none":
        return ()
    if not re.fullmatch(r"\s*\d+(\s*[x×,]\s*\d+)*\s*", value):
        raise ValueError(f"{name} cannot be “{value}”. Write it as 4, 8x8 or none.")
    return re.findall(r"\d+", value)


def read_activation(value: Any) -> Any:
    names = value.split("/") if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return value
    return names[0] if len(names) == 1 else tuple(names)


def read_features(value: Any) -> Any:
    """In the table's order, so that the same features always make the same network."""
    if isinstance(value, str):
        value = re.findall(r"[^\s,/+]+", value)
    if not isinstance(value, list | tuple | set):
        return value
    known = [name for name in FEATURES if name in value]
    return (*known, *(name for name in value if name not in known))


def read_column(value: Any) -> Any:
    return str(value) if isinstance(value, int) else value


def read_columns(value: Any) -> Any:
    return [read_column(item) for item in (value if isinstance(value, list | tuple) else [value])]


def read_targets(value: Any) -> Any:
    names = read_columns(value)
    return names[0] if len(names) == 1 else names or None
