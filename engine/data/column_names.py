"""Comparing and making the names of columns."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize


def name_key(name: str) -> str:
    """Names with one key match: case, blanks and x₁ against x1 do not count."""
    return " ".join(normalize("NFKC", name).casefold().split())


def name_words(name: str) -> str:
    """PassengerId, passenger_id and Passenger ID are all "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def default_name(position: int) -> str:
    return f"column {position}"


def are_default_names(names: Iterable[str]) -> bool:
    return all(re.fullmatch(r"column \d+", name) for name in names)


def unique_names(names: Sequence[str]) -> list[str]:
    """Later columns of one name become "name (2)" and so on."""
    given, unique = set(names), dict[str, None]()
    for name in names:
        candidate, count = name, 1
        while candidate in unique or (count > 1 and candidate in given):
            count += 1
            candidate = f"{name} ({count})"
        unique[candidate] = None
    return list(unique)
