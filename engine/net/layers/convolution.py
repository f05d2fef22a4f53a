"""A convolution: one small neuron, a filter, is tried at every place of a picture.

    y[f, i, j] = Σ W[u, v, c, f] x[c, i + u, j + v] + b[f]      over u, v and the channels c

    ∂L/∂W[u, v, c, f] = Σ x[c, i + u, j + v] δ[f, i, j]         over i, j and the batch's rows
    ∂L/∂b[f] = Σ δ[f, i, j]
    ∂L/∂x[c, i, j] = Σ W[u, v, c, f] δ[f, i − u, j − v]         over u, v and the filters f

The kernel stays inside the picture, so each map is smaller by the kernel's side less one.

With each patch of x written out as a column, these sums are a dense layer's matrix products. To
copy less, x is written out only for each shift v, line after line. The patches for one line of y
then lie together in memory, and those of the next line overlap them.
"""

from dataclasses import dataclass
from functools import partial
from math import prod

import numpy as np
from numpy.lib.stride_tricks import as_strided

from engine.arrays import Array
from engine.net.layers.layer import Dims, Layer, Signal, as_maps
from engine.net.steps import Steps, aligned


@dataclass(frozen=True)
class Convolution(Layer):
    filters: int = 4
    kernel: int = 3
    size: tuple[int, int] | None = None  # of its maps, where their last lines would go unused

    def output(self, x: Dims) -> Dims:
        _, height, width = x
        return self.filters, *(self.size or (height - self.kernel + 1, width - self.kernel + 1))

    def parameters(self, x: Dims) -> Dims:
        return self.kernel**2 * x[0] + 1, self.filters

    def cost(self, x: Dims) -> int:
        return prod(self.parameters(x)) * prod(self.output(x)[1:])

    def scratch(self, x: Dims) -> int:
        return self.kernel * prod(x)

    def kernels(self, W: Array) -> Array:
        """A view of the weights as W[u, v, c, f]."""
        return W[..., :-1, :].reshape(*W.shape[:-2], self.kernel, self.kernel, -1, self.filters)

    def bind(self, W: Array, dW: Array, x: Signal, y: Signal) -> tuple[Steps, Steps]:
        _, height, width = np.add(y.dims, self.kernel - 1)
        used = as_maps(x.value, x.dims)[..., :height, :width, :]
        shifted = _shifts(used, self.kernel)  # [i, v, c, j, row]
        written_out = aligned(shifted.shape, W.dtype)
        patches = _bands(written_out, self.kernel)  # [i, (u, v, c), (j, row)]
        z, delta = (_lines(as_maps(own, y.dims)) for own in (y.value, y.gradient))
        whole_z, whole_delta = (
            own.reshape(*W.shape[:-2], self.filters, -1) for own in (y.value, y.gradient)
        )
        of_each_line = aligned((*delta.shape[:-2], *W[..., :-1, :].shape[-2:]), W.dtype)
        ones = np.ones(whole_delta.shape[-1], W.dtype)
        forward: Steps = [
            partial(np.copyto, written_out, shifted),
            partial(np.matmul, W[..., None, :-1, :].mT, patches, z),
            partial(np.add, whole_z, W[..., -1, :, None], whole_z),
        ]
        backward: Steps = [
            partial(np.matmul, patches, delta.mT, of_each_line),
            partial(np.add.reduce, of_each_line, axis=-3, out=dW[..., :-1, :]),
            partial(np.matmul, whole_delta, ones, dW[..., -1, :]),
        ]
        return forward, backward + (self._to_inputs(W, x, y) if x.needs_gradient else [])

    def _to_inputs(self, W: Array, x: Signal, y: Signal) -> Steps:
        """∂L/∂x. For each line, the sum over u and f is a product again. The shifts then add up."""
        side, stack = self.kernel, W.shape[:-2]
        (filters, lines, width), channels, rows = y.dims, x.dims[0], x.value.shape[-1]
        height = lines + side - 1
        by_line = aligned((*stack, lines, 1, filters, width, rows), W.dtype)
        upside_down = np.moveaxis(self.kernels(W)[..., ::-1, :, :, :], -4, -2)  # [v, c, u, f]
        turned = aligned((*stack, 1, side * channels, side * filters), W.dtype)
        shares = aligned((*stack, side, channels, height, width, rows), W.dtype)
        of_line = _lines(shares.reshape(*stack, -1, height, width, rows))
        steps: Steps = [
            partial(
                np.copyto, by_line[..., 0, :, :, :], as_maps(y.gradient, y.dims).swapaxes(-4, -3)
            ),
            partial(np.copyto, turned.reshape(upside_down.shape), upside_down),
            partial(x.gradient.fill, 0),
        ]
        for i in range(height):  # near the top and the bottom, fewer lines of δ reach it
            first, end = max(0, i - side + 1), min(lines, i + 1)
            weights = turned[..., (first + side - 1 - i) * filters : (end + side - 1 - i) * filters]
            band = _bands(by_line[..., first:end, :, :, :, :], end - first)
            steps.append(partial(np.matmul, weights, band, of_line[..., i : i + 1, :, :]))
        for v in range(side):
            dx = as_maps(x.gradient, x.dims)[..., :height, v : v + width, :]
            steps.append(partial(np.add, dx, shares[..., v, :, :, :, :], dx))
        return steps


def _lines(maps: Array) -> Array:
    """A view of [f, i, j, row] as a matrix for each line: [i, f, (j, row)]."""
    return maps.reshape(*maps.shape[:-2], -1).swapaxes(-3, -2)


def _shifts(maps: Array, side: int) -> Array:
    """A view of x[c, i, j + v, row] as [i, v, c, j, row]."""
    *stack, channels, height, width, rows = maps.shape
    *outer, c, i, j, row = maps.strides
    shape = (*stack, height, side, channels, width - side + 1, rows)
    return as_strided(maps, shape, (*outer, i, j, c, j, row), writeable=False)


def _bands(lines: Array, side: int) -> Array:
    """A view of each `side` neighbouring lines of [i, v, c, j, row] as one matrix."""
    *stack, height, shifts, channels, width, rows = lines.shape
    across, size = width * rows, lines.itemsize
    shape = (*stack, height - side + 1, side * shifts * channels, across)
    strides = (*lines.strides[:-5], shifts * channels * across * size, across * size, size)
    return as_strided(lines, shape, strides, writeable=False)
