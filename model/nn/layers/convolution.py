"""The convolution layer: a dense layer that looks at one window at a time.

Three functions say what it computes for one image, with scipy.signal. Drawings and the Inspect
page run them. A batch gets the same three results from matrix products, which are much faster.
Here an image x is (C, H, W), the filters W are (F, C, p, q), and y is (F, H − p + 1, W − q + 1).
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.nn.fast.batch_convolution import BatchConvolution
from inkprop.model.nn.fast.signal_convolution import SignalConvolution
from inkprop.model.nn.formulas import Formulas, Place, factor, weighted_sum
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register


def output(x: Floats, W: Floats) -> Floats:
    """y[f] = Σ correlate(x[c], W[f, c]), summed over the channels c."""
    return np.asarray(correlate(x[None], W).sum(axis=1))


def filter_gradient(x: Floats, dy: Floats) -> Floats:
    """dW[f, c] = correlate(x[c], dy[f]): a weight is used at every place, so they all add up."""
    return correlate(x[None], dy[:, None])


def input_gradient(dy: Floats, W: Floats) -> Floats:
    """dx[c] = Σ convolve(dy[f], W[f, c]) over the filters f: each dy spreads over its window."""
    return np.asarray(convolve(dy[:, None], W, "full").sum(axis=0))


def correlate(images: Floats, kernels: Floats) -> Floats:
    """Slides each kernel over its image. A convolution flips its kernel, so flip it first."""
    return convolve(images, kernels[..., ::-1, ::-1], "valid")


def convolve(images: Floats, kernels: Floats, extent: Literal["valid", "full"]) -> Floats:
    """In the last two axes. The other axes pair every image with its kernel, by broadcasting."""
    from scipy import signal  # half a second to import, and training never needs it

    return np.asarray(signal.fftconvolve(images, kernels, extent, axes=(-2, -1)))


@register("conv")
class Convolution(Layer):
    """y[f, i, j] = Σ W[f, c, u, v] · x[c, i + u, j + v] + b[f], summed over c, u and v."""

    example, purpose, takes = "conv8x5", "8 filters of 5×5", "image"

    def __init__(
        self, input_shape: Shape, filters: int, rows: int, columns: int | None = None
    ) -> None:
        H, C, W = input_shape
        self.size = p, q = rows, rows if columns is None else columns
        super().__init__(input_shape, (H - p + 1, filters, W - q + 1))
        self.param_shapes = {"W": (filters, C, p, q), "b": (filters,)}

    def forward(self, x: Floats, mode: Mode) -> Floats:
        W = self.params["W"]
        self.products = (
            SignalConvolution(x, W, output, filter_gradient, input_gradient)
            if mode.signal
            else BatchConvolution(x, W)
        )
        y = self.products.output()
        y += self.params["b"][:, None, None]
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx[c, i, j] = Σ W[f, c, u, v] · dy[f, i − u, j − v]: see `input_gradient` above."""
        return self.products.input_gradient(dy)

    def backward_params(self, dy: Floats) -> None:
        """dW[f, c, u, v] = Σ dy[f, i, j] · x[c, i + u, j + v], and db[f] = Σ dy[f, i, j].

        Both are summed over all places i, j and all samples. See `filter_gradient` above.
        """
        self.grads["W"][...] = self.products.filter_gradient(dy)
        np.einsum("ifjn->f", dy, out=self.grads["b"])

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return start, stop + self.size - 1

    def patch(self, x: NDArray[Any], at: Place) -> NDArray[Any]:
        """The window of one sample's x that the output `at` looks at."""
        (_, i, j), (p, q) = at, self.size
        return x[:, i : i + p, j : j + q]

    def formulas(self) -> Formulas:
        return Formulas(
            "y_{i,j} = Σ_{c,u,v} W_{c,u,v} · x_{c,i+u,j+v} + b",
            "The filter W covers a patch of the input, at row i and column j. Each weight "
            "multiplies the value under it, in every channel c, and the bias b is added.",
            "the weight that multiplied x",
            "An input is part of many patches, and gets a gradient from each of them.",
            "the input under w",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        W, b = self.params["W"][at[0]], self.params["b"][at[0]]
        return f"{weighted_sum(W, self.patch(x, at), self.patch(lit, at))} + {factor(b)} [bias]"

    def onnx(self) -> list[Operator]:
        return [Operator("Conv", list(self.params.values()))]
