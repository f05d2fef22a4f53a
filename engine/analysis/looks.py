"""Looks at the test score. Each makes it less of a test, so they are counted."""

from collections.abc import Set
from hashlib import sha256
from typing import NamedTuple

from engine.net.network import Network
from engine.phrases import counted
from engine.training.problem import Problem


class Look(NamedTuple):
    """Digests, which give nothing of the data away."""

    data: str
    split: str
    network: str


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def look_at(problem: Problem, network: Network) -> Look:
    data, rows = problem.data, problem.rows["test"]
    numbers = rows if data.row_numbers is None else data.row_numbers[rows]
    return Look(
        _digest(ascii([data.name, *(own.name for own in data.targets)]).encode()),
        _digest(ascii(numbers.tolist()).encode()),
        _digest(network.parameters.tobytes() + ascii(problem.target.threshold).encode()),
    )


def looks_in_words(look: Look, looks: Set[Look]) -> str:
    """This look, among all at the same data."""
    alike = {own for own in looks if own.data == look.data} | {look}
    runs, splits = counted(len(alike), "run"), counted(len({own.split for own in alike}), "split")
    flattery = " The best of several is partly luck." * (len(alike) > 1)
    return f"The test score was asked for {runs}, on {splits}.{flattery}"
