"""Dropout."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError
from inkprop.model.nn.formulas import MOVED, Formulas
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("drop")
class Dropout(Layer):
    """In training, y = x · m / (1 − p), where m is 0 with probability p and else 1. Later y = x."""

    example, purpose = "drop25", "dropout: 25% of the values become 0 in training"
    only_moves = True

    def __init__(self, input_shape: Shape, percent: int) -> None:
        if percent >= 100:
            raise InkpropError("dropout takes a percentage below 100")
        super().__init__(input_shape)
        self.p = percent / 100

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.gain: Floats | float = 1.0
        if mode.training:
            kept = mode.rng.random(x.shape, np.float32) >= self.p
            self.gain = kept * x.dtype.type(1 / (1 - self.p))
        return x * self.gain

    def backward(self, dy: Floats) -> Floats:
        """dx = dy · m / (1 − p)"""
        return dy * self.gain

    def formulas(self) -> Formulas:
        return Formulas(
            "y = x",
            "Dropout turns random units off in training only. Now all of them pass.",
            *MOVED,
        )

    def onnx(self) -> list[Operator]:
        return [Operator("Identity")]
