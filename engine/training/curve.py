"""The loss curve of a run, in bounded memory."""

import numpy as np

from engine.arrays import Array
from engine.training.checkpoint import Record

CURVE_POINTS = 20_000


def peak_rows(x: Array, series: list[Array], buckets: int) -> Array:
    """The rows that keep a curve's outline: its ends, and each bucket's highest and lowest.

    Buckets are a power of two wide, so thinning again later keeps the same peaks.
    """
    if len(x) <= 2 * buckets or x[-1] <= x[0]:
        return np.arange(len(x))
    width = 2.0 ** np.ceil(np.log2((x[-1] - x[0]) / buckets))
    starts = np.unique(np.searchsorted(x, np.arange(x[0] // width * width, x[-1], width)))
    sizes = np.diff(starts, append=len(x))
    kept = [np.array([0, len(x) - 1])]
    for values in series:
        for extreme in (np.maximum, np.minimum):
            hits = np.flatnonzero(values == np.repeat(extreme.reduceat(values, starts), sizes))
            first_hits = np.searchsorted(hits, starts)
            kept.append(hits[first_hits[first_hits < len(hits)]])
    return np.unique(np.concatenate(kept))


class Curve:
    """A Record for each epoch until there are `limit`; then it thins, but keeps its peaks."""

    def __init__(self, records: Array, limit: int | None = CURVE_POINTS) -> None:
        self.limit = limit
        self._buffer = np.empty((len(Record._fields), 0))
        self._count = 0
        self.extend(records)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, name: str) -> Array:
        """One field of every Record."""
        return self._buffer[Record._fields.index(name), : self._count]

    @property
    def records(self) -> Array:
        """Rows that are in it never change, so this view can go to another thread."""
        return self._buffer[:, : self._count].T

    def extend(self, records: Array) -> None:
        end = self._count + len(records)
        if end > self._buffer.shape[1]:
            self._move(self.records, 2 * end)
        self._buffer[:, self._count : end] = records.T
        self._count = end
        if self.limit and end > self.limit:
            losses = [self["train"], self["test"], self["validation"]]
            rows = peak_rows(self["epoch"], losses, self.limit // 10)
            self._move(self.records[rows], self.limit)

    def _move(self, records: Array, room: int) -> None:
        self._buffer = np.empty((len(Record._fields), room))
        self._buffer[:, : len(records)] = records.T
        self._count = len(records)
