"""The rectified linear unit."""

from inkprop.model.arrays import Floats
from inkprop.model.nn.layer import Layer, Mode, register


@register("relu")
class ReLU(Layer):
    """y = max(x, 0)"""

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.active = x > 0
        return x * self.active

    def backward(self, dy: Floats) -> Floats:
        """dx = dy where x > 0, and 0 elsewhere."""
        return dy * self.active
