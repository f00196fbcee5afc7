"""The step from images to vectors. It has no word: the parser adds it where it is needed."""

import math

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.formulas import MOVED, Formulas
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape


class Flatten(Layer):
    """Reshapes images (H, C, W, N) to vectors (C·H·W, N), one channel after another."""

    only_moves = True

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape, (math.prod(input_shape),))
        self.word = "flatten"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        return x.swapaxes(0, 1).reshape(-1, x.shape[-1])

    def backward(self, dy: Floats) -> Floats:
        """Each gradient returns to the place that its value came from."""
        H, C, W = self.input_shape
        return np.ascontiguousarray(dy.reshape(C, H, W, -1).swapaxes(0, 1))

    def formulas(self) -> Formulas:
        return Formulas("y = x", "The maps are joined into one long vector.", *MOVED)

    def onnx(self) -> list[Operator]:
        return [Operator("Flatten")]
