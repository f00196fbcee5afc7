"""A border of zeros."""

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.nn.formulas import MOVED, Formulas
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("pad")
class Padding(Layer):
    """Surrounds each image with zeros, so that a convolution need not shrink it."""

    example, purpose, takes = "pad1", "a border of zeros", "image"
    smallest_size = 0
    only_moves = True

    def __init__(self, input_shape: Shape, rows: int, columns: int | None = None) -> None:
        H, C, W = input_shape
        self.border = p, q = rows, rows if columns is None else columns
        super().__init__(input_shape, (H + 2 * p, C, W + 2 * q))

    def forward(self, x: Floats, mode: Mode) -> Floats:
        (H, C, W, N), (p, q) = x.shape, self.border
        self.inside = np.s_[p : p + H, :, q : q + W]
        y = np.zeros((H + 2 * p, C, W + 2 * q, N), x.dtype)
        y[self.inside] = x
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx is dy without its border."""
        return np.ascontiguousarray(dy[self.inside])

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return start - self.border, stop - self.border

    def formulas(self) -> Formulas:
        return Formulas("y = x, inside a border of 0", "A blank border is added.", *MOVED)

    def onnx(self) -> list[Operator]:
        return [Operator("Pad", [np.array([0, 0, *self.border] * 2, np.int64)])]
