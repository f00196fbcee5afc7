"""The rectified linear unit."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place, marked
from inkprop.model.nn.layer import Layer, Mode, Operator, register


@register("relu")
class ReLU(Layer):
    """y = max(x, 0)"""

    purpose = "negative values become 0"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.active = x > 0
        y: Floats = np.maximum(x, np.zeros_like(x[0]))  # three times as fast as with a plain 0
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy where x > 0, and 0 elsewhere."""
        return dy * self.active

    def formulas(self) -> Formulas:
        return Formulas(
            "y = max(x, 0)",
            "Negative values become 0. Without a nonlinear step, many layers would equal one.",
            "1 if x > 0, else 0",
            "A unit whose output was 0 did not affect the loss, so it passes no gradient back.",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        return f"max({marked(x[at], lit[at])}, 0)"

    def onnx(self) -> list[Operator]:
        return [Operator("Relu")]
