"""The fully connected layer, and the reshaping that leads into it."""

import math

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.cores import product
from inkprop.model.nn.layer import Layer, Mode, Shape


class Dense(Layer):
    """y = W·x + b, with x (inputs, N), W (units, inputs), b (units,) and y (units, N)."""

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


class Flatten(Layer):
    """Lays images (H, C, W, N) out as vectors (C·H·W, N), one channel after another."""

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape, (math.prod(input_shape),))

    def forward(self, x: Floats, mode: Mode) -> Floats:
        return x.swapaxes(0, 1).reshape(-1, x.shape[-1])

    def backward(self, dy: Floats) -> Floats:
        """Each gradient returns to the place that its value came from."""
        H, C, W = self.input_shape
        return np.ascontiguousarray(dy.reshape(C, H, W, -1).swapaxes(0, 1))
