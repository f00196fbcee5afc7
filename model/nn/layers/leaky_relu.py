"""The leaky rectified linear unit."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place, factor
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("leaky")
class LeakyReLU(Layer):
    """y = x where x > 0, and α·x elsewhere. `leaky10` has α = 10%, and `leaky` has 1%."""

    example, purpose = "leaky10", "leaky ReLU: negative values shrink to 10%"

    def __init__(self, input_shape: Shape, percent: int = 1) -> None:
        super().__init__(input_shape)
        self.alpha = percent / 100

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.slope: Floats = np.where(x > 0, 1, x.dtype.type(self.alpha))
        return x * self.slope

    def backward(self, dy: Floats) -> Floats:
        """dx = dy where x > 0, and α·dy elsewhere."""
        return dy * self.slope

    def formulas(self) -> Formulas:
        return Formulas(
            f"y = x if x > 0, else {self.alpha:g} · x",
            "Negative values shrink, but do not become 0.",
            f"1 if x > 0, else {self.alpha:g}",
            "Some gradient always passes back, so a unit never stops learning.",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        return f"{1 if x[at] > 0 else self.alpha:g} × {factor(x[at], lit[at])}"

    def onnx(self) -> list[Operator]:
        return [Operator("LeakyRelu", attributes={"alpha": self.alpha})]
