"""Two ways to lay out an image's columns, so that sliding a filter along them is a matrix product.

`spread` turns (H, C, W, N) into (points, H, K, places, N), and `gather` turns the products
(points, H, F, places, N) into (H, F, columns, N). Each has its transpose, for the backward pass.
"""

from functools import cache
from typing import Any

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import winograd
from inkprop.model.nn.fast.strides import batches, empty, mix, view

_NARROW = 32  # columns; up to here, one product adds up the shifts faster than a loop does


class Shifts:
    """Copies the q horizontal shifts of each row: spread[0, h, (c, v), j] = x[h, c, j + v]."""

    G: Floats | None = None  # the filters are used as they are

    def __init__(self, width: int, q: int) -> None:
        self.width, self.q, self.columns = width, q, width - q + 1

    def spread(self, x: Floats) -> Floats:
        x = np.ascontiguousarray(x)
        (H, C, W, N), q = x.shape, self.q
        if q == 1:
            return x[None]
        shifts = empty((1, H, C * q, self.columns, N), x)
        steps = tuple(x.itemsize * count for count in (C * W * N, W * N, N, 1))
        shifts.reshape(H, C, q, -1)[...] = view(x, (H, C, q, self.columns * N), steps)
        return shifts

    def spread_transposed(self, shifts: Floats) -> Floats:
        (_, H, K, columns, N), q = shifts.shape, self.q
        if columns <= _NARROW:
            return _origins(q, columns, shifts.dtype) @ shifts.reshape(H, K // q, q * columns, N)
        x = np.zeros((H, K // q, self.width, N), shifts.dtype)
        for v in range(q):
            x[:, :, v : v + columns] += shifts[0, :, v::q]
        return x

    def gather(self, products: Floats) -> Floats:
        return products.squeeze(axis=0)

    def gather_transposed(self, dy: Floats) -> Floats:
        return dy[None]


class WinogradTiles(Shifts):
    """Cuts each row into overlapping tiles, and applies Winograd's transform to each."""

    def __init__(self, width: int, q: int, dtype: np.dtype[Any]) -> None:
        super().__init__(width, q)
        self.count, self.stride = winograd.tiling(self.columns, q)
        self.A, self.G, self.B = winograd.transforms(self.stride + q - 1, q, dtype)

    def spread(self, x: Floats) -> Floats:
        return mix(self.B, self._cut(x, len(self.B)))

    def spread_transposed(self, shifts: Floats) -> Floats:
        return self._join(mix(self.B.T, shifts), self.width)

    def gather(self, products: Floats) -> Floats:
        return self._join(mix(self.A, products), self.columns)

    def gather_transposed(self, dy: Floats) -> Floats:
        return mix(self.A.T, self._cut(dy, self.stride))

    def _cut(self, x: Floats, length: int) -> Floats:
        """tiles[k, h, c, t] = x[h, c, t·stride + k], or 0 past the end of the row."""
        H, C, _, N = x.shape
        tiles = empty((length, H, C, self.count, N), x)
        tiles[:, :, :, -1] = 0
        source = batches(x)
        for k, target in enumerate(batches(tiles)):
            present = source[:, :, k :: self.stride][:, :, : self.count]
            target[:, :, : present.shape[2]] = present
        return tiles

    def _join(self, tiles: Floats, width: int) -> Floats:
        """The transpose of `_cut`: where tiles overlap, they are added. It changes `tiles`."""
        length, H, C, _, N = tiles.shape
        for k in reversed(range(self.stride, length)):
            tiles[k - self.stride, :, :, 1:] += tiles[k, :, :, :-1]
        x = empty((H, C, width, N), tiles)
        target = batches(x)
        for k, source in reversed(list(enumerate(batches(tiles)))):  # the sums are written last
            present = target[:, :, k :: self.stride][:, :, : self.count]
            present[...] = source[:, :, : present.shape[2]]
        return x


@cache
def _origins(q: int, columns: int, dtype: np.dtype[Any]) -> Floats:
    """A 1 wherever column j + v of the image meets column j of shift v."""
    return np.hstack([np.eye(columns + q - 1, columns, -v, dtype) for v in range(q)])
