"""The hyperbolic tangent."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.formulas import Formulas, Place, factor
from inkprop.model.nn.layer import Layer, Mode, Operator, register


@register("tanh")
class Tanh(Layer):
    """y = tanh x = (eˣ − e⁻ˣ) / (eˣ + e⁻ˣ)"""

    purpose = "maps values to between −1 and 1"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.y: Floats = np.tanh(x)
        return self.y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy · (1 − y²)"""
        return dy * (1 - self.y**2)

    def formulas(self) -> Formulas:
        return Formulas(
            "y = tanh x",
            "Each value is mapped to a number between −1 and 1.",
            "1 − y^{2}",
            "The slope is 1 in the middle, and nearly 0 where y is near −1 or 1.",
        )

    def slope_with_numbers(self, x: Floats, at: Place) -> str:
        return f"(1 − {factor(np.tanh(x[at]))}^{{2}})"

    def onnx(self) -> list[Operator]:
        return [Operator("Tanh")]
