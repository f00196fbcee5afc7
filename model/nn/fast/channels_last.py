"""Convolution for scoring, on images that are laid out as (H, W, N, C).

With the channels last, a few images are enough for large matrix products, so the work stays in
the processor's cache. Winograd's transforms read the tiles in place and add the padding, so the
images are not copied. There is no backward pass.
"""

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import winograd
from inkprop.model.nn.fast.strides import empty, view


class ChannelsLastConvolution:
    """The filters W (F, C, p, q), applied after adding a border of zero rows and columns."""

    def __init__(self, W: Floats, border: tuple[int, int]) -> None:
        self._W, self._border = W, border
        self._transformed: dict[tuple[int, int], Floats] = {}  # the filters, for each tile size

    def __call__(self, x: Floats) -> Floats:
        (H, width, N, C), (F, _, p, q), (top, left) = x.shape, self._W.shape, self._border
        y = empty((H + 2 * top - p + 1, width + 2 * left - q + 1, N, F), x)
        if C == 1 or p == q == 1:
            self._by_im2col(x, y)
        else:
            self._by_winograd(x, y)
        return y

    def _by_im2col(self, x: Floats, y: Floats) -> None:
        """Copy every window out, and multiply the copies by the filters."""
        (H, width, N, C), (F, _, p, q), (top, left) = x.shape, self._W.shape, self._border
        padded = np.zeros((H + 2 * top, width + 2 * left, N, C), x.dtype)
        padded[top : top + H, left : left + width] = x
        row, column, sample, channel = padded.strides
        windows = view(
            padded, (len(y), y[0].size // F, C, p, q), (row, sample, channel, row, column)
        )
        copies = windows.transpose(0, 2, 3, 4, 1).reshape(len(y), C * p * q, -1)
        filters = np.ascontiguousarray(self._W.reshape(F, -1).T)
        np.matmul(copies.swapaxes(1, 2), filters, out=y.reshape(len(y), -1, F))

    def _by_winograd(self, x: Floats, y: Floats) -> None:
        """One row of tiles at a time: transform its rows and columns, multiply, transform back."""
        (H, width, N, C), (F, _, p, q), (top, left) = x.shape, self._W.shape, self._border
        tile_height, (tiles, tile_width) = (
            winograd.tiling(len(y), p)[1],
            winograd.tiling(y.shape[1], q),
        )
        row_A, row_G, row_B = winograd.transforms(tile_height + p - 1, p, x.dtype)
        A, G, B = winograd.transforms(tile_width + q - 1, q, x.dtype)
        if (size := (len(row_B), len(B))) not in self._transformed:
            filters = np.kron(row_G, G) @ self._W.transpose(2, 3, 1, 0).reshape(p * q, -1)
            self._transformed[size] = filters.reshape(*size, C, F)

        rows = empty((len(row_B), tiles * tile_width + q - 1, N * C), x)
        rows[:, :left] = rows[:, left + width :] = 0
        inside = rows[:, left : left + width].reshape(len(rows), -1)
        row, column, item = rows.strides
        cut = view(
            rows, (len(rows), tiles, len(B), N * C), (row, tile_width * column, column, item)
        )
        points, products = empty((*size, tiles, N * C), x), empty((*size, tiles, N * F), x)
        joined = empty((len(rows), tiles, tile_width, N * F), x)
        x, y = x.reshape(H, -1), y.reshape(len(y), -1)
        for part in cores.chunks(len(y), tile_height):
            first = part.start - top  # rows outside x are padding, and add nothing
            start, stop = (min(max(end - first, 0), len(rows)) for end in (0, H))
            np.matmul(row_B[:, start:stop], x[first + start : first + stop], out=inside)
            np.matmul(B, cut, out=points.swapaxes(1, 2))
            np.matmul(
                points.reshape(*size, -1, C),
                self._transformed[size],
                out=products.reshape(*size, -1, F),
            )
            np.matmul(A, products.swapaxes(1, 2), out=joined)
            used = joined.reshape(len(rows), -1)[:, : y.shape[1]]
            np.matmul(row_A[: len(y[part])], used, out=y[part])
