"""A fixed shuffle of the pixels, to show which networks depend on their order."""

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.nn.formulas import MOVED, Formulas
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("shuffle")
class Shuffle(Layer):
    """yᵢ = xⱼ with j = order[i], where the order is random but the same for every image."""

    purpose, takes = "the pixels in a fixed, random order", "image"
    only_moves, any_width = True, False

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        # Unlike numpy's newer generators, RandomState gives the same numbers in every version.
        self.order = np.random.RandomState(0).permutation(int(np.prod(input_shape)))

    def forward(self, x: Floats, mode: Mode) -> Floats:
        return x.reshape(len(self.order), -1)[self.order].reshape(x.shape)

    def backward(self, dy: Floats) -> Floats:
        """Each gradient returns to the place that its value came from."""
        return dy.reshape(len(self.order), -1)[np.argsort(self.order)].reshape(dy.shape)

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return np.zeros(2, int), np.array(self.input_shape[::2])

    def formulas(self) -> Formulas:
        return Formulas(
            "y = x, at another place", "Every image is shuffled in the same way.", *MOVED
        )

    def onnx(self) -> list[Operator]:
        H, C, W = self.input_shape
        places = np.arange(C * H * W).reshape(C, H, W).swapaxes(0, 1)  # ONNX has channels first
        sources = places.ravel()[self.order].reshape(H, C, W).swapaxes(0, 1)
        return [Operator("Flatten"), Operator("Gather", [sources.astype(np.int64)], {"axis": 1})]
