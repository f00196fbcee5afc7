"""Average pooling."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place
from inkprop.model.nn.layer import Mode, Operator, register
from inkprop.model.nn.layers.pooling import Pooling


@register("avgpool")
class AveragePooling(Pooling):
    """y = the mean of the p·q values x in each tile."""

    example, purpose = "avgpool2", "the mean of each 2×2 tile"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        return np.asarray(self.cut(x).mean(axis=0))

    def backward(self, dy: Floats) -> Floats:
        """dx = dy / (p·q), for every x of the tile."""
        return self.join(dy / self.area)

    def formulas(self) -> Formulas:
        return Formulas(
            f"y = the mean of x in its {self.size[0]}×{self.size[1]} tile",
            "Each tile is replaced by its mean, so small shifts matter less.",
            f"1 / {self.area}",
            "Every value of the tile gets an equal part of the gradient.",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        return f"({' + '.join(self.tile_numbers(x, at, lit))}) / {self.area}"

    def onnx(self) -> list[Operator]:
        return [
            Operator("AveragePool", attributes={"kernel_shape": self.size, "strides": self.size})
        ]
