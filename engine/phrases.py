"""Pieces that messages share."""

from collections.abc import Mapping, Sequence


def listed(items: Sequence[object], most: int = 30) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def tallied(counts: Mapping[str, int], most: int = 30) -> str:
    return listed([f"{name} ({count:,})" for name, count in counts.items()], most)


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= 50 else f"“{line[:50]}…”"
