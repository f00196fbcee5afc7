"""The fully connected layer."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.fast.products import product
from inkprop.model.nn.formulas import Formulas, Place, factor, weighted_sum
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


@register("dense")
class Dense(Layer):
    """y = W·x + b, with x (inputs, N), W (units, inputs), b (units,) and y (units, N)."""

    example, purpose, takes = "dense128", "128 fully connected units", "vector"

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
        np.einsum("un->u", dy, out=self.grads["b"])  # dy.sum(axis=1), but faster

    def formulas(self) -> Formulas:
        return Formulas(
            "y = Σ_{i} W_{i} · x_{i} + b",
            "The unit multiplies each input by a weight W, and adds them up with its bias b.",
            "the weight between them",
            "The gradient goes back along each connection, multiplied by its weight.",
            "the input that w multiplies",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        W, b = self.params["W"][at], self.params["b"][at]
        return f"{weighted_sum(W, x, lit)} + {factor(b)} [bias]"

    def onnx(self) -> list[Operator]:
        return [Operator("Gemm", list(self.params.values()), {"transB": 1})]
