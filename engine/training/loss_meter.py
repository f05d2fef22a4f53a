"""Measures a network's loss over a whole part of the data, a chunk at a time."""

from collections.abc import Callable
from math import nan

import numpy as np

from engine.arrays import Array
from engine.net.network import Network
from engine.net.passes import Pass
from engine.training.budgets import rows_at_once
from engine.training.checkpoint import Number

Interrupt = Callable[[], bool]


def never() -> bool:
    return False


class LossMeter:
    """Follows `network` as it trains. Call it under `np.errstate(all="ignore")`."""

    def __init__(self, network: Network, data: tuple[Array, Array]) -> None:
        x, y = data
        self._rows = len(x)
        self._chunks = []
        passes: dict[int, Pass] = {}
        step = rows_at_once(network.architecture)
        for start in range(0, len(x), step):
            count = min(step, len(x) - start)
            if count not in passes:
                passes[count] = Pass(network, count)
            part = slice(start, start + step)
            self._chunks.append((passes[count], x[part], y[part]))

    def __call__(
        self, interrupt: Interrupt = never, outputs: list[Array] | None = None
    ) -> Number | None:
        """The mean loss of a row; NaN without rows, None when interrupted.

        Each chunk's outputs are added to any list of `outputs`.
        """
        if not self._rows:
            return nan
        total = None
        for through, x, y in self._chunks:
            if total is not None and interrupt():
                return None
            loss = np.add.reduce(through.loss_terms(x, y), (-2, -1), float)
            total = loss if total is None else total + loss
            if outputs is not None:
                outputs.append(through.outputs().astype(float))
        return total / self._rows  # type: ignore[operator]
