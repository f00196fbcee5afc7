"""The logistic sigmoid."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.layer import Layer, Mode, register


@register("sigmoid")
class Sigmoid(Layer):
    """y = 1 / (1 + e⁻ˣ)"""

    def forward(self, x: Floats, mode: Mode) -> Floats:
        y: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)  # the same, and it cannot overflow
        self.y = y
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy · y · (1 − y)"""
        return dy * self.y * (1 - self.y)
