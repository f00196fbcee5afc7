"""The convolution layer."""

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Integers
from inkprop.model.nn.fast import windows
from inkprop.model.nn.layer import Layer, Mode, Shape, register


@register("conv")
class Convolution(Layer):
    """y[i, f, j] = Σ W[f, c, u, v] · x[i + u, c, j + v] + b[f], summed over c, u and v."""

    example, takes = "conv8x5", "image"

    def __init__(
        self, input_shape: Shape, filters: int, rows: int, columns: int | None = None
    ) -> None:
        H, C, W = input_shape
        self.size = p, q = rows, rows if columns is None else columns
        super().__init__(input_shape, (H - p + 1, filters, W - q + 1))
        self.param_shapes = {"W": (filters, C, p, q), "b": (filters,)}

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        return start, stop + self.size - 1

    def forward(self, x: Floats, mode: Mode) -> Floats:
        W = self.params["W"]
        self.windows = windows.of(x, W)
        y = correlate(x, W) if mode.signal else self.windows.times_filters()
        y += self.params["b"][:, None, None]
        return y

    def backward(self, dy: Floats) -> Floats:
        """dx[i + u, c, j + v] = Σ W[f, c, u, v] · dy[i, f, j], over every y that saw this x."""
        return self.windows.scatter(dy)

    def backward_params(self, dy: Floats) -> None:
        """dW[f, c, u, v] = Σ dy[i, f, j] · x[i + u, c, j + v] and db[f] = Σ dy[i, f, j]."""
        self.grads["W"][...] = self.windows.times_gradient(dy)
        np.einsum("ifjn->f", dy, out=self.grads["b"])


def correlate(x: Floats, W: Floats) -> Floats:
    """The layer's sum by scipy.signal: each channel with each filter, added over the channels."""
    from scipy import signal  # half a second to import, and training never needs it

    images = x.transpose(3, 1, 0, 2)[:, None]  # (N, 1, C, H, W)
    flipped = W[None, :, :, ::-1, ::-1]  # a true convolution flips its kernel; a network doesn't

    def maps_for(filters: slice) -> Floats:
        each = signal.fftconvolve(images, flipped[:, filters], "valid", axes=(3, 4))
        return np.asarray(each.sum(axis=2))

    maps = np.hstack(cores.spread(maps_for, cores.split(len(W), 16)))  # (N, F, rows, columns)
    return np.ascontiguousarray(maps.transpose(2, 1, 3, 0))
