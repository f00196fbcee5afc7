"""What max pooling and average pooling have in common."""

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.errors import InkpropError
from inkprop.model.nn.fast import tiles
from inkprop.model.nn.formulas import Place, marked
from inkprop.model.nn.layer import Layer, Shape

_MOST_SHOWN = 9  # values of a tile


class Pooling(Layer):
    """Cuts each channel into tiles of p rows and q columns, and makes one value of each tile.

    x is (H, C, W, N) and y is (H // p, C, W // q, N); leftover rows and columns are dropped.
    """

    takes = "image"

    def __init__(self, input_shape: Shape, rows: int, columns: int | None = None) -> None:
        H, C, W = input_shape
        self.size = p, q = rows, rows if columns is None else columns
        self.area = p * q
        if self.area == 1:
            raise InkpropError("pooling needs a size of at least 2")
        super().__init__(input_shape, (H // p, C, W // q))

    def cut(self, x: Floats) -> Floats:
        """An array of p·q times y's shape, with the values of each tile along its first axis."""
        self.shape = x.shape
        return tiles.cut(x, *self.size)

    def join(self, dtiles: Floats) -> Floats:
        """The reverse of `cut`. Given one value for each tile, it fills the tile with it."""
        return tiles.join(dtiles, *self.size, self.shape)

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return start * self.size, stop * self.size

    def tile_numbers(self, x: Floats, at: Place, lit: Mask) -> list[str]:
        (c, i, j), (p, q) = at, self.size
        tile = np.s_[c, i * p : (i + 1) * p, j * q : (j + 1) * q]
        numbers = list(map(marked, x[tile].flat[:_MOST_SHOWN], lit[tile].ravel().tolist()))
        return numbers + ["…"] * (self.area > _MOST_SHOWN)
