"""A fixed shuffle of the pixels, to show which networks depend on their order."""

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.nn.layer import Layer, Mode, Shape, register


@register("shuffle")
class Shuffle(Layer):
    """yᵢ = xⱼ with j = order[i], where the order is random but the same for every image."""

    takes = "image"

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
