"""What a trainer hands out. None of it ever changes, so it can cross between threads."""

from dataclasses import dataclass
from math import inf
from typing import Any, Literal, NamedTuple

from engine.arrays import Array
from engine.settings import Settings

Stop = Literal["epochs", "target_loss", "patience", "diverged"]
Number = Any  # a float, or an array with one for each member of a stack


class Record(NamedTuple):
    """One point of the loss curve. A loss is NaN where its part is sealed or has no rows."""

    epoch: int
    updates: int
    seconds: float
    train: Number
    test: Number
    validation: Number


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Everything needed to go on exactly as if training had never stopped."""

    settings: Settings
    state: Array  # the parameters, then each of the optimizer's running averages
    record: Record  # of the last whole epoch
    row: int = 0  # the place in the next epoch
    updates: int = 0
    batch_rows: int = 0  # in force for the epoch under way
    best_loss: Number = inf
    best_epoch: Number = 0

    @property
    def epoch(self) -> int:
        return self.record.epoch

    @property
    def parameters(self) -> Array:
        parameters: Array = self.state[0]
        return parameters


@dataclass(frozen=True)
class Change:
    """Something done in mid-run, stamped with the number of updates made before it."""

    updates: int
    epoch: float
    words: str
    values: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Progress:
    """Where a trainer stands, and all that happened since its last report."""

    latest: Checkpoint
    records: Array  # a Record a row
    checkpoints: tuple[Checkpoint, ...]
    changes: tuple[Change, ...]
    stop: Stop | None
