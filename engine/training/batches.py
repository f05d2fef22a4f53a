"""Deals the training rows out in batches.

Rows are gathered a span at a time: many small batches in one go, or one piece of a batch that
is too large to go through at once. Spans depend on the architecture alone, never on the size of
a stack, so a member of a stack adds up its gradients exactly as it would by itself.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.net.layers.dropout import fill_mask
from engine.net.network import Network
from engine.net.passes import Pass
from engine.net.steps import Steps, run
from engine.training.budgets import batches_at_once, rows_at_once
from engine.training.moves import Moves
from engine.training.randomness import DropoutDraws, RowOrder, Seeds, move_draws


class Piece(NamedTuple):
    """A batch, or a part of one, and the pass to send it through."""

    through: Pass
    rows: int
    x: Array
    y: Array
    masks: list[Array]  # for the pass's dropout layers
    backward: Callable[[], object]  # sends it forward and back

    @classmethod
    def bound(cls, through: Pass, x: Array, y: Array, masks: list[Array]) -> "Piece":
        steps: Steps = [
            partial(np.copyto, *pair) for pair in zip(through.masks, masks, strict=True)
        ]
        steps.append(partial(through.backward, x, y))
        return cls(through, through.rows, x, y, masks, partial(run, steps) if masks else steps[0])


class Span(NamedTuple):
    x: Array
    y: Array
    masks: list[Array]
    pieces: list[Piece]


class Batches:
    def __init__(
        self,
        data: tuple[Array, Array],
        network: Network,
        gradient: Network,
        seeds: Seeds,
        batch_rows: int,
        dropout: float,
        moves: Moves | None = None,
    ) -> None:
        self._x, self._y = data
        self._rows = len(self._x)
        self.batch_rows, self.dropout = batch_rows, dropout
        self.moves = moves
        self._move_draws = lru_cache(1)(partial(move_draws, self._rows, seeds))
        self._own_rows = batch_rows < self._rows or moves is not None  # for each member of a stack
        architecture = network.architecture
        self._order = RowOrder(self._rows, seeds) if batch_rows < self._rows else None
        self._draws = DropoutDraws(architecture, self._rows, batch_rows, seeds)
        trained = architecture.with_dropout() if dropout else architecture
        self._network = Network(trained, network.parameters)
        self._gradient = Network(trained, gradient.parameters)
        self._spans: dict[int, Span] = {}
        self._passes: dict[int, Pass] = {}
        self._loaded = (-1, -1)

        self.piece_rows = min(batch_rows, rows_at_once(architecture))
        self.in_pieces = batch_rows > self.piece_rows
        batches = 1 if self.in_pieces else batches_at_once(architecture, batch_rows)
        self._span_rows = self.piece_rows * batches

    def order(self, epoch: int) -> Array:
        """The training rows as this epoch meets them. One whole batch needs no shuffling."""
        return np.arange(self._rows) if self._order is None else self._order(epoch)

    def pieces(self, epoch: int, row: int) -> list[Piece]:
        """What follows place `row` of this epoch, up to the end of its span."""
        start, end = row - row % self._span_rows, self._rows
        if self.in_pieces:
            start, end = row, min(end, row - row % self.batch_rows + self.batch_rows)
        end = min(end, start + self._span_rows)
        span = self._spans.get(end - start) or self._make_span(end - start)
        moment = (epoch if self._own_rows or self.dropout else 0, start)
        if moment != self._loaded:
            rows = self.order(epoch)[..., start:end]
            rows = np.broadcast_to(rows, span.x.shape[:-1]) if self.moves else rows
            self._x.take(rows, 0, span.x, "clip")  # "clip" writes straight into the buffer
            self._y.take(rows, 0, span.y, "clip")
            if self.moves:
                self.moves.apply(span.x, self._move_draws(epoch)[..., start:end, :])
            if span.masks:
                for mask, draws in zip(span.masks, self._draws(epoch, start, end), strict=True):
                    fill_mask(mask, draws, self.dropout)
            self._loaded = moment
        return span.pieces[(row - start) // self.piece_rows :]

    def _pass_for(self, rows: int) -> Pass:
        if rows not in self._passes:
            self._passes[rows] = Pass(self._network, rows, self._gradient, self._own_rows)
        return self._passes[rows]

    def _make_span(self, rows: int) -> Span:
        stack, dtype = self._network.stack, self._network.dtype
        x, y = (
            np.empty((*(stack if self._own_rows else ()), rows, data.shape[1]), dtype)
            for data in (self._x, self._y)
        )
        like = self._pass_for(min(self.piece_rows, rows)).masks
        masks = [np.empty((*stack, rows, mask.shape[-2]), dtype) for mask in like]
        pieces = []
        for start in range(0, rows, self.piece_rows):
            count = min(self.piece_rows, rows - start)
            part = (..., slice(start, start + count), slice(None))
            own = [mask[part].mT for mask in masks]
            pieces.append(Piece.bound(self._pass_for(count), x[part], y[part], own))
        self._spans[rows] = Span(x, y, masks, pieces)
        return self._spans[rows]
