"""The end of a line network, whose scores go to the CTC loss."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("ctc")
class Frames(Layer):
    """Takes images of one row (1, classes, frames, N) as scores (classes, frames, N)."""

    purpose, takes = "ends a network that reads whole lines", "image"

    def __init__(self, input_shape: Shape) -> None:
        rows, classes, frames = input_shape
        if rows != 1:
            raise InkpropError(f"its input must be one row high, not {rows}")
        super().__init__(input_shape, (classes, frames))

    def forward(self, x: Floats, mode: Mode) -> Floats:
        return x.squeeze(axis=0)

    def backward(self, dy: Floats) -> Floats:
        """dx = dy"""
        return dy[None]

    def onnx(self) -> list[Operator]:
        return [Operator("Squeeze", [np.array([2], np.int64)])]
