"""Batch normalisation."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.layer import Layer, Mode, Shape, register

EPSILON = 1e-5
_MEMORY = 0.95
_FEWEST = 8  # values; the spread of fewer means nothing, so the running averages stand in


@register("norm")
class BatchNormalisation(Layer):
    """y = γ·x̂ + β with x̂ = (x − μ) / σ, for each channel of an image or unit of a vector.

    In training, μ and σ are those of the samples in this pass. Later they are running averages.
    """

    initial = {"gamma": 1.0}  # noqa: RUF012

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        rows, channels = input_shape[:2] if len(input_shape) > 1 else (1, *input_shape)
        self.grouping = (rows, channels, -1)  # images and vectors alike, channels in the middle
        self.param_shapes = {"gamma": (channels,), "beta": (channels,)}
        self.statistics = {
            "mean": np.zeros(channels, np.float32),
            "variance": np.ones(channels, np.float32),
        }

    def forward(self, x: Floats, mode: Mode) -> Floats:
        grouped = x.reshape(self.grouping)
        self.count = count = grouped[:, 0].size
        self.training = mode.training and count >= _FEWEST
        mean, variance = self.statistics["mean"], self.statistics["variance"]
        if self.training:
            mean = np.einsum("hcn->c", grouped) / count
        self.centred = centred = grouped - mean[:, None]
        if self.training:
            variance = np.einsum("hcn,hcn->c", centred, centred) / count
            self._remember(mode.step, mean=mean, variance=variance)
        self.sigma = np.sqrt(variance + EPSILON)
        y: Floats = centred * (self.params["gamma"] / self.sigma)[:, None]
        y += self.params["beta"][:, None]
        return y.reshape(x.shape)

    def backward_params(self, dy: Floats) -> None:
        """dγ = Σ dy·x̂ and dβ = Σ dy."""
        grouped = dy.reshape(self.grouping)
        self.grads["gamma"][...] = np.einsum("hcn,hcn->c", grouped, self.centred) / self.sigma
        np.einsum("hcn->c", grouped, out=self.grads["beta"])

    def backward(self, dy: Floats) -> Floats:
        """dx = γ/σ · (dy − (dβ + x̂·dγ) / count). The inner term is x's effect on μ and σ."""
        dx: Floats = dy.reshape(self.grouping)
        if self.training:
            dx = dx - self.centred * (self.grads["gamma"] / self.sigma / self.count)[:, None]
            dx -= (self.grads["beta"] / self.count)[:, None]
        dx = dx * (self.params["gamma"] / self.sigma)[:, None]
        return np.reshape(dx, dy.shape)

    def _remember(self, step: int, **latest: Floats) -> None:
        weight = max(1 - _MEMORY, 2 / (step + 2))  # early on, the past says little
        for name, value in latest.items():
            self.statistics[name] += weight * (value - self.statistics[name])
