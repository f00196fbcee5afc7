"""Max pooling."""

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place
from inkprop.model.nn.layer import Mode, Operator, register
from inkprop.model.nn.layers.pooling import Pooling


@register("pool")
class MaxPooling(Pooling):
    """y = the largest x in each tile."""

    example, purpose = "pool2", "the largest of each 2×2 tile"

    def forward(self, x: Floats, mode: Mode) -> Floats:
        tiles = self.cut(x)
        y: Floats = tiles.max(axis=0)
        self.largest = only_first(tiles == y)
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx = dy for the largest x of each tile, and 0 for the others."""
        return self.join(self.largest * dy)

    def formulas(self) -> Formulas:
        return Formulas(
            f"y = the largest x in its {self.size[0]}×{self.size[1]} tile",
            "Only the strongest response in each tile is kept, so small shifts matter less.",
            "1 for the largest x of the tile, else 0",
            "Only the largest value was passed forward, so only it gets a gradient.",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        return f"max({', '.join(self.tile_numbers(x, at, lit))})"

    def onnx(self) -> list[Operator]:
        return [Operator("MaxPool", attributes={"kernel_shape": self.size, "strides": self.size})]


def only_first(largest: Mask) -> Mask:
    """In a tie, only the first counts. argmax would find it too, but much more slowly."""
    found = largest[0].copy()
    for place in largest[1:]:
        place &= ~found
        found |= place
    return largest
