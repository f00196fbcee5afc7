"""The logistic sigmoid."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place, factor, number
from inkprop.model.nn.layer import Layer, Mode, Operator, register


def sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))  # the same, and it cannot overflow


@register("sigmoid")
class Sigmoid(Layer):
    """y = 1 / (1 + e⁻ˣ)"""

    purpose = "maps values to between 0 and 1"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.y = sigmoid(x)
        return self.y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy · y · (1 − y)"""
        return dy * self.y * (1 - self.y)

    def formulas(self) -> Formulas:
        return Formulas(
            "y = 1 / (1 + e^{−x})",
            "The sigmoid maps each value to a number between 0 and 1.",
            "y · (1 − y)",
            "The sigmoid's slope is at most ¼, so the gradient always shrinks here.",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        return f"1 / (1 + e^{{−{factor(x[at], lit[at])}}})"

    def slope_with_numbers(self, x: Floats, at: Place) -> str:
        y = number(sigmoid(x[at]))
        return f"{y} × (1 − {y})"

    def onnx(self) -> list[Operator]:
        return [Operator("Sigmoid")]
