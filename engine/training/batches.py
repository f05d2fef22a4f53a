"""Deals the training rows out in batches.

Rows are gathered a span at a time: many small batches in one go, or one chunk of a batch that
is too large to go through at once. Spans depend on the shape alone, never on the size of a
stack, so a member of a stack sees exactly what it would see by itself.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.net.network import Network
from engine.net.passes import Pass
from engine.training.model import chunk_rows
from engine.training.randomness import RowOrder, Seeds, draw_keep

SPAN_CELLS = 100_000  # so that gathered rows are still in the cache when they are used
SPAN_PARAMETERS = 2_000_000  # updated in one span, so that a span takes milliseconds
SPAN_BATCHES = 256


class Piece(NamedTuple):
    """A batch, or a chunk of one, and the room to send it through."""

    room: Pass
    x: Array
    y: Array
    keep: Array | None

    def backward(self) -> None:
        room, x, y, keep = self
        if keep is not None and room.keep is not None:
            room.keep[...] = keep
        room.backward(x, y)


class Span(NamedTuple):
    x: Array
    y: Array
    keep: Array | None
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
    ) -> None:
        self._x, self._y = data
        self._network, self._gradient = network, gradient
        self._seeds = seeds
        self._rows = len(self._x)
        self.batch_rows, self.dropout = batch_rows, dropout
        self._order = RowOrder(self._rows, seeds) if batch_rows < self._rows else None
        self._spans: dict[int, Span] = {}
        self._rooms: dict[int, Pass] = {}
        self._loaded = (-1, -1)

        shape = network.shape
        self.piece_rows = min(batch_rows, chunk_rows(shape))
        self.in_chunks = batch_rows > self.piece_rows
        batches = min(
            SPAN_BATCHES,
            SPAN_PARAMETERS // shape.parameter_count,
            SPAN_CELLS // (batch_rows * sum(shape.sizes)),
        )
        self._span_rows = self.piece_rows * (1 if self.in_chunks else max(1, batches))

    def order(self, epoch: int) -> Array:
        """The training rows as this epoch meets them. One whole batch needs no shuffling."""
        return np.arange(self._rows) if self._order is None else self._order(epoch)

    def pieces(self, epoch: int, row: int) -> list[Piece]:
        """What follows place `row` of this epoch, up to the end of its span."""
        start, end = row - row % self._span_rows, self._rows
        if self.in_chunks:
            start, end = row, min(end, row - row % self.batch_rows + self.batch_rows)
        end = min(end, start + self._span_rows)
        span = self._spans.get(end - start) or self._make_span(end - start)
        moment = (epoch if self._order or self.dropout else 0, start)
        if moment != self._loaded:
            rows = self.order(epoch)[..., start:end]
            self._x.take(rows, 0, span.x, "clip")  # "clip" writes straight into the buffer
            self._y.take(rows, 0, span.y, "clip")
            if span.keep is not None:
                draw_keep(span.keep, self._seeds, self.dropout, epoch, start)
            self._loaded = moment
        return span.pieces[(row - start) // self.piece_rows :]

    def _make_span(self, rows: int) -> Span:
        network = self._network
        stack = network.stack if self._order else ()
        x = np.empty((*stack, rows, self._x.shape[1]), network.dtype)
        y = np.empty((*stack, rows, self._y.shape[1]), network.dtype)
        neurons = sum(size + 1 for size in network.shape.sizes[1:-1])
        dropping = bool(self.dropout and neurons)
        keep = np.empty((*network.stack, rows, neurons), network.dtype) if dropping else None
        pieces = []
        for start in range(0, rows, self.piece_rows):
            part = (..., slice(start, start + self.piece_rows), slice(None))
            count = min(self.piece_rows, rows - start)
            if count not in self._rooms:
                self._rooms[count] = Pass(network, count, self._gradient, dropping)
            mask = None if keep is None else keep[part].mT
            pieces.append(Piece(self._rooms[count], x[part].mT, y[part].mT, mask))
        self._spans[rows] = Span(x, y, keep, pieces)
        return self._spans[rows]
