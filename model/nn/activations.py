"""Functions applied to each value by itself."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.layer import Layer, Mode


class ReLU(Layer):
    """y = max(x, 0)"""

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.active = x > 0
        return x * self.active

    def backward(self, dy: Floats) -> Floats:
        """dx = dy where x > 0, and 0 elsewhere."""
        return dy * self.active


class Sigmoid(Layer):
    """y = 1 / (1 + e⁻ˣ)"""

    def forward(self, x: Floats, mode: Mode) -> Floats:
        y: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)  # the same, and it cannot overflow
        self.y = y
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy · y · (1 − y)"""
        return dy * self.y * (1 - self.y)
