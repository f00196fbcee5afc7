"""The index work that turns a batch's convolution into matrix products.

The usual way, im2col, copies every k×k window out, which writes each value k² times. Here only
the k sideways shifts of each row are copied. Everything is linear, so each way of multiplying
comes with its two transposes: one towards the filters and one towards the images.
"""

import math
from functools import cache, cached_property
from typing import Any

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import winograd

_CACHE_LINE = 64


class Windows:
    """Every k×k window of the images x (H, C, W, N), for filters W (F, C, k, k).

    The windows of output row i are rows i to i + k of the shifted copy, just as they lie: a
    matrix with a row for each (u, c, v) of a filter, and a column for each column and sample.
    """

    def __init__(self, x: Floats, W: Floats) -> None:
        self.x, self.W = x, W
        self.F, self.C, self.k, self.q = W.shape

    @cached_property
    def _matrices(self) -> Floats:
        shifts = _shifts(self.x, self.q)
        H, height, *rest = shifts.shape
        return _view(shifts, (H - self.k + 1, self.k * height, *rest), shifts.strides)

    @cached_property
    def _filters(self) -> Floats:
        return self.W.swapaxes(1, 2).reshape(self.F, -1)

    def times_filters(self) -> Floats:
        """Each filter times each window: (rows, F, columns, N)."""
        return _multiply(self._filters, self._matrices)

    def times_gradient(self, dy: Floats) -> Floats:
        """Each window times its dy, all added up: (F, C, k, k)."""
        total: Floats = _outer(self._matrices, dy).sum(axis=0)
        return total.reshape(self.k, self.C, self.q, self.F).transpose(3, 1, 0, 2)

    def scatter(self, dy: Floats) -> Floats:
        """Each filter times its dy, laid over its window, with overlaps added: (H, C, W, N)."""
        rows, _, columns, N = dy.shape
        windows = _multiply(self._filters.T, dy).reshape(rows, self.k, -1, columns, N)
        shifts = np.zeros((len(self.x), *windows.shape[2:]), dy.dtype)
        for u in range(self.k):
            shifts[u : u + rows] += windows[:, u]
        return _unshift(shifts, self.q)


class MixedWindows(Windows):
    """The same three results in about half the multiplications, by `winograd.mixers`."""

    def __init__(self, x: Floats, W: Floats) -> None:
        super().__init__(x, W)
        self.A, self.G, self.B = winograd.mixers(len(x), self.k, x.dtype)

    @cached_property
    def _matrices(self) -> Floats:
        return _shifts(_mix(self.B, self.x), self.q)

    @cached_property
    def _filters(self) -> Floats:
        return _mix(self.G, self.W.transpose(2, 0, 1, 3)).reshape(len(self.G), self.F, -1)

    def times_filters(self) -> Floats:
        return _mix(self.A, super().times_filters())

    def times_gradient(self, dy: Floats) -> Floats:
        mixed = _mix(self.G.T, _outer(self._matrices, self._mixed(dy)))
        return mixed.reshape(self.k, self.C, self.q, self.F).transpose(3, 1, 0, 2)

    def scatter(self, dy: Floats) -> Floats:
        shifts = _multiply(self._filters.swapaxes(1, 2), self._mixed(dy))
        return _mix(self.B.T, _unshift(shifts, self.q))

    def _mixed(self, dy: Floats) -> Floats:
        if getattr(self, "_dy", None) is not dy:
            self._dy, self._mixed_dy = dy, _mix(self.A.T, dy)
        return self._mixed_dy


def of(x: Floats, W: Floats) -> Windows:
    """Mixing rows pays only where there are many channels to multiply."""
    _, C, k, q = W.shape
    return (MixedWindows if C * q >= 24 and 1 < k <= min(7, len(x) - 1) else Windows)(x, W)


def _shifts(x: Floats, k: int) -> Floats:
    """shifts[h, (c, v), j] = x[h, c, j + v], as (H, C·k, columns, N)."""
    x = np.ascontiguousarray(x)
    H, C, W, N = x.shape
    shifts = _empty((H, C * k, W - k + 1, N), x)
    steps = tuple(x.itemsize * count for count in (C * W * N, W * N, N, 1))
    shifts.reshape(H, C, k, -1)[...] = _view(x, (H, C, k, (W - k + 1) * N), steps)
    return shifts


def _unshift(shifts: Floats, k: int) -> Floats:
    """The transpose of `_shifts`: each value is added back where it would have come from."""
    H, height, columns, N = shifts.shape
    if columns > 32:
        x = np.zeros((H, height // k, columns + k - 1, N), shifts.dtype)
        for v in range(k):
            x[:, :, v : v + columns] += shifts[:, v::k]
        return x
    return _origins(k, columns, shifts.dtype) @ shifts.reshape(H, height // k, k * columns, N)


@cache
def _origins(k: int, columns: int, dtype: np.dtype[Any]) -> Floats:
    """A 1 wherever column j + v of the image meets column j of shift v."""
    return np.hstack([np.eye(columns + k - 1, columns, -v, dtype) for v in range(k)])


def _multiply(weights: Floats, matrices: Floats) -> Floats:
    """weights ([rows,] M, K) · matrices (rows, K, columns, N), as (rows, M, columns, N)."""
    rows, K, columns, N = matrices.shape
    out = _empty((rows, weights.shape[-2], columns, N), matrices)
    if N % 32:
        np.matmul(weights, matrices.reshape(rows, K, -1), out=out.reshape(rows, -1, columns * N))
    else:  # column by column, the products are small enough for BLAS not to repack them
        np.matmul(weights[..., None, :, :], matrices.swapaxes(1, 2), out=out.swapaxes(1, 2))
    return out


def _outer(matrices: Floats, dy: Floats) -> Floats:
    """matrices (rows, K, columns, N) · dyᵀ (rows, F, columns, N), as (rows, K, F)."""
    rows, F, columns, N = dy.shape
    return matrices.reshape(rows, -1, columns * N) @ dy.reshape(rows, F, -1).swapaxes(1, 2)


def _mix(mixer: Floats, x: Floats) -> Floats:
    """out[r] = Σ mixer[r, h] · x[h]"""
    width = math.gcd(x[0].size, 1024)
    width = width if width >= 32 else x[0].size
    return _multiply(mixer, x.reshape(1, len(x), -1, width)).reshape(len(mixer), *x.shape[1:])


def _view(array: Floats, shape: tuple[int, ...], strides: tuple[int, ...]) -> Floats:
    """Like `as_strided`, but it refuses an array with gaps, or a view that reaches outside it."""
    return np.ndarray(shape, array.dtype, array, strides=strides)


def _empty(shape: tuple[int, ...], like: Floats) -> Floats:
    """An array that starts on a cache line, so that no vector load straddles two."""
    block = np.empty(math.prod(shape) * like.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, like.dtype, block, offset=-block.ctypes.data % _CACHE_LINE)
