"""What an option's entry in settings.py can say about it."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, get_args

from engine.data.dataset import PICTURES, Origin

Effect = Literal["live", "restart", "data"]
ANY_DATA: frozenset[str] = frozenset(get_args(Origin))
WITH_PIXELS = frozenset({"table", "arrays", *PICTURES})  # the kinds that may hold pictures
GENERATED, TABLES = frozenset({"generated"}), frozenset({"table"})


class Group(Enum):
    """Where the window offers an option. The value is the heading."""

    MAIN = "Top bar"
    NETWORK = "Network"  # on the graph
    TABLE = "Table"  # in the preview
    ANSWERS = "Answers"  # beside the scores
    DATA = "Data"
    TRAINING = "Training"
    LEARNING = "Learning"
    OVERFITTING = "Against overfitting"
    STOPPING = "Stopping early"
    ENDS = "Inputs and outputs"


@dataclass(frozen=True)
class Pick:
    """One of a list."""

    choices: Mapping[str, str]  # value -> label


@dataclass(frozen=True)
class Number:
    """Any number, typed or picked from the usual ones."""

    usual: tuple[float | None, ...] = ()


@dataclass(frozen=True)
class Whole:
    step: int = 1


@dataclass(frozen=True)
class Share:
    """A slider from 0."""

    most: float = 1.0
    step: float = 0.05


@dataclass(frozen=True)
class Switch:
    """On or off; and automatic too, if the option can be unset."""


@dataclass(frozen=True)
class Columns:
    """Some of a table's columns. Its flag may be repeated."""


@dataclass(frozen=True)
class Text:
    pass


Control = Pick | Number | Whole | Share | Switch | Columns | Text


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    effect: Effect  # a change applies in mid-run, starts the run again, or remakes the data
    group: Group
    control: Control
    data: frozenset[str] = ANY_DATA  # the kinds of data to which it applies
    needs: Callable[[Any, str], object] | None = None  # whether settings and data give it a use
    unset: str = ""  # the word that stands for None
    short: str = ""  # its name in a phrase, where that is not its label
    read: Callable[[Any], Any] | None = None  # from the ways that people write it
    joiner: str = "+"  # between the items of a list
    of_one_data_set: bool = False  # it would be wrong or meaningless for the next
    suits: str = ""  # the trait that a problem must have for it
    redraws_start: bool = False  # a change drops any weights that were set by hand

    @property
    def choices(self) -> Mapping[str, str]:
        return self.control.choices if isinstance(self.control, Pick) else {}

    def applies(
        self, kind_of_data: str, settings: Any, traits: Container[str] | None = None
    ) -> bool:
        """`traits` are those of the problem, where one has been prepared."""
        if self.suits and traits is not None and self.suits not in traits:
            return False
        return kind_of_data in self.data and bool(
            self.needs is None or self.needs(settings, kind_of_data)
        )
