"""Training pictures, shifted and mirrored at random, so that no place is learnt by heart."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Array


class Moves(NamedTuple):
    shape: tuple[int, int, int]  # height, width and colours
    shift: int
    flip: bool

    def apply(self, x: Array, draws: Array) -> None:
        """In place, for (..., rows, pixels). What comes in at an edge is that edge, drawn out."""
        pictures, draws, shift = x.reshape(-1, *self.shape), draws.reshape(-1, 3), self.shift
        if shift:
            height, width, colours = self.shape
            wide = np.empty(
                (len(pictures), height + 2 * shift, width + 2 * shift, colours), x.dtype
            )
            middle = wide[:, shift:-shift]
            middle[:, :, shift:-shift] = pictures
            middle[:, :, :shift], middle[:, :, -shift:] = pictures[:, :, :1], pictures[:, :, -1:]
            wide[:, :shift], wide[:, -shift:] = middle[:, :1], middle[:, -1:]
            down, across = (draws[:, :2] * (2 * shift + 1)).astype(int).T
            windows = sliding_window_view(wide, (1, *self.shape))
            pictures[...] = windows[np.arange(len(pictures)), down, across, 0, 0]
        if self.flip:
            mirrored = draws[:, 2] < 0.5
            pictures[mirrored] = pictures[mirrored, :, ::-1]
