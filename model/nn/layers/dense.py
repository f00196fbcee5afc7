"""The fully connected layer."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.cores import product
from inkprop.model.nn.layer import Layer, Mode, Shape, register


@register("dense")
class Dense(Layer):
    """y = W·x + b, with x (inputs, N), W (units, inputs), b (units,) and y (units, N)."""

    example, takes = "dense128", "vector"

    def __init__(self, input_shape: Shape, units: int) -> None:
        super().__init__(input_shape, (units,))
        self.param_shapes = {"W": (units, *input_shape), "b": (units,)}

    def forward(self, x: Floats, mode: Mode) -> Floats:
        self.x = x
        y = product(self.params["W"], x)
        y += self.params["b"][:, None]
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx = Wᵀ·dy"""
        return product(self.params["W"].T, dy)

    def backward_params(self, dy: Floats) -> None:
        """dW = dy·xᵀ and db = dy, each summed over the batch."""
        product(dy, self.x.T, out=self.grads["W"])
        np.einsum("un->u", dy, out=self.grads["b"])
