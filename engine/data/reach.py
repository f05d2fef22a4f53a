"""How far the training rows reach in each input. Far beyond that, an answer is a guess."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.dataset import PICTURES, Column, Dataset
from engine.phrases import listed

MARGIN = 0.5  # of the training rows' range: a value this far beyond either end is far outside
PAST_MARGIN = 6  # times that, for past values: their level is taken off, so a trend is no trouble


@dataclass(frozen=True, eq=False)
class Reach:
    columns: tuple[Column, ...]
    low: Array  # NaN for a column that has no range to leave
    high: Array
    lags: int = 0
    is_picture: bool = False

    @classmethod
    def of(cls, data: Dataset, rows: Array) -> "Reach":
        if data.origin in PICTURES:
            low, high = np.repeat([data.pixel_range], len(data.inputs), axis=0).T
            return cls(data.inputs, low, high, is_picture=True)
        chosen = np.zeros((len(data), 1), bool)
        chosen[rows] = True
        low = np.fmin.reduce(data.x, where=chosen, initial=np.nan).astype(float)
        high = np.fmax.reduce(data.x, where=chosen, initial=np.nan).astype(float)
        if data.picture:  # a corner that was always blank may still be inked
            low[:], high[:] = np.fmin.reduce(low), np.fmax.reduce(high)
        low[[own.labels is not None or _only_cycles(own) for own in data.inputs]] = np.nan
        return cls(data.inputs, low, high, data.lags, bool(data.picture))

    def is_far(self, x: Array) -> Array:
        """For each cell of parsed rows."""
        low, high = self._ends
        return np.asarray((x < low) | (x > high))

    @property
    def _ends(self) -> tuple[Array, Array]:
        margin = MARGIN * (self.high - self.low)
        margin[len(margin) - self.lags :] *= PAST_MARGIN
        return self.low - margin, self.high + margin

    @property
    def near(self) -> dict[int, list[float]]:
        """For each column that has them, the ends beyond which a value is far."""
        ends = np.column_stack(self._ends)
        return {index: own.tolist() for index, own in enumerate(ends) if np.isfinite(own).all()}

    def check_unit(self, x: Array) -> None:
        """Pixels from 0 to 1, given for ones up to 255, would all look black."""
        if self.is_picture and x.size and 0 < x.max() <= 1 < self.high[0] / 10:
            raise ValueError(
                f"These pixels are at most 1, but the network learnt from pixels of up to "
                f"{self.high[0]:g}. Give them in the same unit."
            )

    def warning(self, far_columns: Array) -> str:
        if self.is_picture:
            return (
                f"Pixels lie far outside the training pictures' {self.low[0]:g} to "
                f"{self.high[0]:g}, so the answer is a guess."
            )
        ranges = [
            f"{own.title} ({own.show(self.low[at])} to {own.show(self.high[at])})"
            for at, own in enumerate(self.columns)
            if far_columns[at]
        ]
        return f"Far outside the training rows, so the answer is a guess: {listed(ranges, 4)}."


def _only_cycles(column: Column) -> bool:
    return bool(column.dates) and "year" not in column.calendar
