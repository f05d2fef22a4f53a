"""Many seeds of one network, trained in the same numpy calls."""

import numpy as np

from engine.arrays import Array
from engine.net.network import Network
from engine.settings import Settings
from engine.training.checkpoint import Record
from engine.training.loss_meter import Interrupt
from engine.training.problem import Problem
from engine.training.trainer import RUNAWAY, Trainer, first_checkpoint, is_round

MEASURED_BITS = 4  # each of the first 16 epochs, then 8 for every doubling


class Stack(Trainer):
    """A member that diverges or meets a stop rule rests where a single run would have stopped."""

    def __init__(self, problem: Problem, settings: Settings, seeds: tuple[int, ...]) -> None:
        start = first_checkpoint(problem, settings, seeds=seeds)
        super().__init__(problem, start, seeds)
        self.diverged = np.zeros(len(seeds), bool)
        self.epochs = np.zeros(len(seeds), int)  # that each member has finished
        self._active = np.ones(len(seeds), bool)
        self._records.append(start.record)
        self._best = start.parameters.copy()
        self._out_of_patience = np.zeros(len(seeds), bool)

    @property
    def members(self) -> Network:
        """Every member after its last whole epoch or, if it stopped early, its best."""
        parameters = np.where(self._out_of_patience[:, None], self._best, self._safe_state[0])
        return Network(self.network.architecture, parameters)

    def take_records(self) -> list[Record]:
        """The epochs measured since the last call. A resting member's losses stay as they were."""
        records, self._records = self._records, []
        return records

    def _close_epoch(self, interrupt: Interrupt) -> bool:
        """The loss is a third of an epoch's work, so it is measured only where it is used."""
        epoch, settings = self.epoch + 1, self.settings
        watched = settings.patience or settings.target_loss is not None
        if watched or is_round(epoch, MEASURED_BITS) or epoch == settings.epochs:
            return super()._close_epoch(interrupt)
        self._judge(self._record._replace(epoch=epoch, updates=self.updates))
        self._records.pop()
        return True

    def _judge(self, record: Record) -> None:
        size = np.square(self.network.parameters).sum(axis=-1)
        self.diverged |= self._active & ~(record.train + size < RUNAWAY)
        self._active &= ~self.diverged
        moved: Array = self._active.copy()
        for reason, met in self._stop_rules(record):
            self._out_of_patience[moved & met] = reason == "patience"
            self._active &= ~met
        if self.settings.patience:
            better = moved & (self._best_epoch == record.epoch)
            self._best[better] = self._state[0, better]
        self.epochs += moved
        self._safe_state[:, moved] = self._state[:, moved]
        if not moved.all():
            self._state[...] = self._safe_state  # keeps NaN, which is slow, out of the stack
            losses = np.broadcast_arrays(*record[3:], *self._record[3:])
            record = Record(*record[:3], *np.where(moved, losses[:3], losses[3:]))
        self._accept(record)
        if not self._active.any():
            self._stop = "epochs"
