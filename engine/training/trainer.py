"""Gradient descent, update by update, from any checkpoint."""

from functools import cache
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from engine.arrays import Array, frozen, spaced
from engine.blas import Threads
from engine.net.initializers import first_parameters
from engine.net.losses import add_penalty_gradient
from engine.net.network import Network
from engine.net.optimizers import OPTIMIZERS
from engine.net.steps import constant
from engine.settings import Settings, in_words
from engine.training.batches import Batches
from engine.training.checkpoint import Change, Checkpoint, Progress, Record, Stop
from engine.training.loss_meter import Interrupt, LossMeter, never
from engine.training.moves import Moves
from engine.training.parts import PARTS
from engine.training.problem import Problem
from engine.training.randomness import START, Seeds, generator

RUNAWAY = 1e30  # a loss, or a sum of squared weights, past this has diverged
FEWEST_MEASURED, MEASURED_ONE_IN = 256, 16  # training pictures, for the loss after an epoch
KEPT_BITS = 8  # keep each of the first 256 epochs, then 128 for every doubling
KEPT_BYTES = 16_000_000  # in one report


def is_round(epoch: int, bits: int) -> bool:
    """Whether it has at most this many leading bits: true of ever fewer epochs as they grow."""
    return not epoch % (1 << max(0, epoch.bit_length() - bits))


def _meters(problem: Problem, network: Network) -> list[LossMeter]:
    """One for each loss of a Record. Sealed test rows are never even encoded."""
    meters = []
    for part in PARTS:
        x = y = np.empty(0)
        if part in problem.open_parts:
            x, y = problem.encoded(part, network.dtype)
        if part == "train" and network.architecture.convolutions.filters:
            most = max(FEWEST_MEASURED, len(x) // MEASURED_ONE_IN)
            x, y = spaced(x, most), spaced(y, most)
        meters.append(LossMeter(network, (x, y)))
    return meters


def first_checkpoint(
    problem: Problem, settings: Settings, start: Array | None = None, seeds: Seeds | None = None
) -> Checkpoint:
    """Epoch 0: from the parameters `start`, else drawn from `seeds` or the settings' seed."""
    architecture, dtype = problem.architecture(settings), problem.dtype(settings)
    if start is None:
        drawn = [
            first_parameters(
                architecture, settings.init, settings.init_scale, generator(seed, START)
            )
            for seed in np.atleast_1d(settings.seed if seeds is None else seeds)
        ]
        start = np.stack(drawn) if isinstance(seeds, tuple) else drawn[0]
    state = np.zeros((1 + len(OPTIMIZERS[settings.optimizer].memory), *start.shape), dtype)
    with np.errstate(all="ignore"), Threads(architecture.shared_cost):
        state[0] = start
        network = Network(architecture, state[0])
        losses = [meter() for meter in _meters(problem, network)]
    record = Record(0, 0, 0.0, *losses)
    if not np.all(record.train < RUNAWAY) and seeds is None:
        raise ValueError(
            "The loss overflows before training starts: the inputs, targets or starting weights "
            "are too large. Switch scaling on, or start with smaller weights."
        )
    state.flags.writeable = False
    return Checkpoint(settings, state, record)


class Trainer:
    def __init__(self, problem: Problem, start: Checkpoint, seeds: Seeds | None = None) -> None:
        self.settings = start.settings
        self._seeds = start.settings.seed if seeds is None else seeds
        self._state = start.state.copy()
        self._memory = list(self._state[1:])
        self.network = Network(problem.architecture(start.settings), self._state[0])
        self.gradient = self.network.zeros_like()
        self._to_step = OPTIMIZERS[start.settings.optimizer].to_step
        self._data = problem.encoded("train", self.network.dtype)
        self.rows = len(self._data[0])
        self._picture = problem.data.shape if problem.data.picture else None
        self._meters = _meters(problem, self.network)
        self._batches: Batches | None = None
        self._constant = cache(lambda value: constant(value, start.state))

        self._record, self._row, self.updates = start.record, start.row, start.updates
        self._batch_rows = start.batch_rows
        self._best_loss, self._best_epoch = start.best_loss, start.best_epoch
        self._clock_zero = self._seconds = start.record.seconds
        self._safe_state = start.state.copy()
        self._safe_place = (start.row, start.updates)

        self._stop: Stop | None = None
        self._records: list[Record] = []
        self._kept: list[Checkpoint] = []
        self._kept_as_best: Checkpoint | None = None  # and for no other reason
        self._changes: list[Change] = []

    @property
    def stop(self) -> Stop | None:
        return self._stop

    @property
    def epoch(self) -> int:
        return self._record.epoch

    @property
    def rate(self) -> float:
        """Of the next update."""
        return self.settings.rate_at(self._record.epoch + self._row / self.rows)

    @property
    def batches(self) -> Batches:
        """The batches of the epoch under way. A new mode or size waits for the next epoch."""
        if not self._row:
            self._batch_rows = self.settings.batch_rows(self.rows)
        batches, settings = self._batches, self.settings
        moves = None
        if self._picture and (settings.shift or settings.flip):
            moves = Moves(self._picture, settings.shift, settings.flip)
        wanted = self._batch_rows, settings.dropout, moves
        if batches is None or (batches.batch_rows, batches.dropout, batches.moves) != wanted:
            batches = Batches(self._data, self.network, self.gradient, self._seeds, *wanted)
            self._batches = batches
        return batches

    def change(self, settings: Settings) -> None:
        """Go on with other live settings."""
        values = settings.changes_from(self.settings)
        self.settings = settings
        unfelt = {"target_loss", "threshold", *["epochs"] * (settings.schedule == "constant")}
        values = {name: value for name, value in values.items() if name not in unfelt}
        if values and self.updates:
            self._log(", ".join(in_words(*item) for item in values.items()), values)

    def train(
        self,
        until_epoch: float = inf,
        updates: float = inf,
        interrupt: Interrupt = never,
        epochs: float = inf,
    ) -> Stop | None:
        """Train until the run's goal, or rest sooner: after some `updates` or `epochs`, or when
        `interrupt`, which is asked every few milliseconds, says so. A rest is no Stop."""
        self._stop = None
        last_update, last_epoch = self.updates + updates, self.epoch + epochs
        self._clock_zero = perf_counter() - self._seconds
        try:
            with (
                np.errstate(all="ignore"),
                Threads(self.network.architecture.shared_cost) as threads,
            ):
                while self._stop is None:
                    threads.give_way()
                    if self._row == self.rows:
                        if not self._close_epoch(interrupt):
                            break
                    elif self._record.epoch >= until_epoch:
                        self._stop = "epochs"
                    elif (
                        self.updates >= last_update
                        or self._record.epoch >= last_epoch
                        or interrupt()
                        or not self._train_span(last_update - self.updates, interrupt)
                    ):
                        break
        except KeyboardInterrupt:  # it may have come half-way through an update
            self._go_back()
            raise
        self._seconds = perf_counter() - self._clock_zero
        self._check_weights()
        return self._stop

    def leave_out(self, seconds: float) -> None:
        """Do not count this much time as training: `interrupt` spent it on something else."""
        self._clock_zero += seconds

    def place_of(self, row: int) -> int:
        """Where in this epoch the batch with this training row begins."""
        batches = self.batches
        place = int(np.argmax(batches.order(self.epoch) == row))
        return place - place % batches.batch_rows

    def train_batch(self, place: int) -> None:
        """Make the update of the batch at `place`, out of turn if it is not the next one."""
        if place == self._row:
            self.train(updates=1)
            return
        self._stop = None
        self._log("an update out of turn", {})
        with np.errstate(all="ignore"):
            self._update(self.sum_gradients(place))
        self._check_weights()

    def sum_gradients(self, place: int, interrupt: Interrupt = never) -> int:
        """Sum the gradients of the batch at `place`. Gives its rows, or 0 if interrupted."""
        batches, gradient = self.batches, self.gradient.parameters
        row, end = place, min(self.rows, place + batches.batch_rows)
        total = np.zeros_like(gradient)
        while row < end:
            if row > place and interrupt():
                return 0
            piece = batches.pieces(self.epoch, row)[0]
            piece.backward()
            total += gradient
            row += piece.rows
        gradient[...] = total
        return end - place

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self.settings,
            frozen(self._state),
            self._record,
            self._row,
            self.updates,
            self._batch_rows,
            self._best_loss,
            self._best_epoch,
        )

    def report(self) -> Progress:
        self._check_weights()
        records = frozen(np.array(self._records, float).reshape(-1, len(Record._fields)))
        kept, changes = tuple(self._kept), tuple(self._changes)
        self._records, self._kept, self._changes = [], [], []
        return Progress(self.checkpoint(), records, kept, changes, self._stop)

    def _train_span(self, most: float, interrupt: Interrupt) -> bool:
        batches = self.batches
        if batches.in_pieces:
            rows = self.sum_gradients(self._row, interrupt)
            if rows and self._stop is None:
                self._update(rows)
                self._row += rows
            return bool(rows)
        pieces = batches.pieces(self._record.epoch, self._row)
        for piece in pieces if most >= len(pieces) else pieces[: int(most)]:
            piece.backward()
            self._update(piece.rows)
            self._row += piece.rows
        return True

    def _update(self, rows: int) -> None:
        """From the summed gradient of a batch to new parameters."""
        settings, gradient = self.settings, self.gradient.parameters
        if rows > 1:
            gradient *= self._constant(1 / rows)
        if settings.l1 or settings.l2:
            for own, weights in zip(self.gradient.weights, self.network.weights, strict=True):
                add_penalty_gradient(own, weights, settings.l1, settings.l2)
        self.updates += 1
        rate = settings.lr if settings.schedule == "constant" else self.rate
        self._to_step(gradient, self._memory, rate, self.updates)
        if not settings.train_biases:
            for step in self.gradient.biases:
                step.fill(0)
        self.network.parameters -= gradient

    def _close_epoch(self, interrupt: Interrupt) -> bool:
        losses = []
        for meter in self._meters:
            loss = meter(interrupt)
            if loss is None or self._stop:
                return False
            losses.append(loss)
        seconds = perf_counter() - self._clock_zero
        self._judge(Record(self._record.epoch + 1, self.updates, seconds, *losses))
        return True

    def _judge(self, record: Record) -> None:
        """Accept an epoch or, if it diverged, go back to the one before."""
        parameters = self.network.parameters
        if not record.train + parameters.dot(parameters) < RUNAWAY:
            self._go_back()
            self._stop = "diverged"
            return
        for reason, met in self._stop_rules(record):
            if met:
                self._stop = reason
        self._safe_state[...] = self._state
        self._accept(record)
        is_best = record.epoch == self._best_epoch
        if is_round(record.epoch, KEPT_BITS) and len(self._kept) * self._state.nbytes < KEPT_BYTES:
            self._kept.append(self.checkpoint())
        elif is_best:
            self._kept = [own for own in self._kept if own is not self._kept_as_best]
            self._kept.append(self.checkpoint())
            self._kept_as_best = self._kept[-1]

    def _accept(self, record: Record) -> None:
        self._record, self._row = record, 0
        self._safe_place = (0, self.updates)
        self._records.append(record)

    def _stop_rules(self, record: Record) -> list[tuple[Stop, Any]]:
        """Each rule in use, and whether it is met. It is met once, so training can go on."""
        rules: list[tuple[Stop, Any]] = []
        goal, patience = self.settings.target_loss, self.settings.patience
        if patience:
            better = record.validation < self._best_loss
            self._best_loss = np.where(better, record.validation, self._best_loss)
            self._best_epoch = np.where(better, record.epoch, self._best_epoch)
            rules.append(("patience", record.epoch - self._best_epoch == patience))
        if goal is not None:
            fresh = (self._record.train > goal) | (record.epoch == 1)
            rules.append(("target_loss", fresh & (record.train <= goal)))
        return rules

    def _check_weights(self) -> None:
        """No runaway weight gets out, even in mid-epoch."""
        parameters = self.network.parameters
        with np.errstate(all="ignore"):
            if not self.network.stack and not parameters.dot(parameters) < RUNAWAY:
                self._go_back()
                self._stop = "diverged"

    def _go_back(self) -> None:
        self._state[...] = self._safe_state
        self._row, self.updates = self._safe_place

    def _log(self, words: str, values: dict[str, Any]) -> None:
        epoch = self.epoch + self._row / self.rows
        self._changes.append(Change(self.updates, epoch, words, values))
