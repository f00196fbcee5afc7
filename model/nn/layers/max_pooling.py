"""Max pooling."""

from functools import reduce

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.nn.layer import Layer, Mode, Shape, register

_ROWS, _COLUMNS = 0, 2


@register("pool")
class MaxPooling(Layer):
    """y[i, c, j] = the largest x of channel c in the p×p tile at (p·i, p·j).

    x is (H, C, W, N) and y is (H // p, C, W // p, N); leftover rows and columns are dropped.
    A tile's maximum is found in two rounds: between its rows, and then between its columns.
    """

    example, takes = "pool2", "image"

    def __init__(self, input_shape: Shape, rows: int, columns: int | None = None) -> None:
        H, C, W = input_shape
        self.size = p, q = rows, rows if columns is None else columns
        super().__init__(input_shape, (H // p, C, W // q))

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return start * self.size, stop * self.size

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.x = x
        self.halfway: Floats = reduce(np.maximum, self._rivals(x, _ROWS))
        self.y: Floats = reduce(np.maximum, self._rivals(self.halfway, _COLUMNS))
        return self.y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy for the input that won its tile, and 0 for the others."""
        dhalfway = self._route(dy, self.halfway, self.y, _COLUMNS)
        return self._route(dhalfway, self.x, self.halfway, _ROWS)

    def _route(self, dy: Floats, x: Floats, y: Floats, axis: int) -> Floats:
        """Give each dy to the first rival that equals y. In a tie, only one may have it."""
        if self.size[axis // 2] == 1:
            return dy
        dx = np.zeros_like(x) if x.shape[axis] % self.size[axis // 2] else np.empty_like(x)
        *shares, unclaimed = self._rivals(dx, axis)
        for rival, share in zip(self._rivals(x, axis), shares, strict=False):
            np.multiply(dy, rival == y, out=share)
            dy = np.subtract(dy, share, out=unclaimed)
        return dx

    def _rivals(self, x: Floats, axis: int) -> list[Floats]:
        """p views of x: the first row (or column) of every tile, the second, and so on."""
        p = self.size[axis // 2]
        end = x.shape[axis] // p * p
        return [x[k:end:p] if axis == _ROWS else x[:, :, k:end:p] for k in range(p)]
