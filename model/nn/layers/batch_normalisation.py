"""Batch normalisation."""

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.nn.formulas import Formulas, Place, factor, marked, number
from inkprop.model.nn.layer import Layer, Mode, Operator, Shape, register

EPSILON = 1e-5
_USUAL_WEIGHT, _LATE_WEIGHT, _WEIGHT_PER_RATE = 0.05, 60, 10  # of a batch in the running averages
_FEWEST = 8  # values; with fewer, σ is unreliable, so the running averages are used


@register("norm")
class BatchNormalisation(Layer):
    """y = γ·x̂ + β with x̂ = (x − μ) / σ, for each channel of an image or unit of a vector.

    In training, μ and σ are those of the samples in this pass. Later they are running averages.
    Sums are written with einsum, which needs no temporary array: "hcn->c" adds up over h and n.
    """

    purpose = "batch normalisation"

    def __init__(self, input_shape: Shape) -> None:
        super().__init__(input_shape)
        rows, channels = input_shape[:2] if len(input_shape) > 1 else (1, *input_shape)
        self.grouping = (rows, channels, -1)  # images and vectors alike, channels in the middle
        self.param_shapes = {"gamma": (channels,), "beta": (channels,)}
        self.initial = {"gamma": 1}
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
            self._remember(mode, mean=mean, variance=variance)
        self.sigma = np.sqrt(variance + EPSILON)
        y: Floats = centred * (self.params["gamma"] / self.sigma)[:, None]
        y += self.params["beta"][:, None]
        return y.reshape(x.shape)

    def backward(self, dy: Floats) -> Floats:
        """dx = γ/σ · (dy − (dβ + x̂·dγ) / count). The inner term is x's effect on μ and σ."""
        gain = (self.params["gamma"] / self.sigma)[:, None]
        if not self.training:
            return np.reshape(gain * dy.reshape(self.grouping), dy.shape)
        dgamma, dbeta = self._sums(dy)
        dx = self.centred * (-dgamma / self.sigma / self.count)[:, None]
        dx -= (dbeta / self.count)[:, None]
        dx += dy.reshape(self.grouping)
        dx *= gain
        return np.reshape(dx, dy.shape)

    def backward_params(self, dy: Floats) -> None:
        self.grads["gamma"][...], self.grads["beta"][...] = self._sums(dy)

    def _sums(self, dy: Floats) -> tuple[Floats, Floats]:
        """dγ = Σ dy·x̂ and dβ = Σ dy."""
        grouped = dy.reshape(self.grouping)
        dgamma = np.einsum("hcn,hcn->c", grouped, self.centred) / self.sigma
        return dgamma, np.einsum("hcn->c", grouped)

    def _remember(self, mode: Mode, **latest: Floats) -> None:
        # Early in a run, old batches are out of date. Many are averaged only late in a long run,
        # once the learning rate is low.
        late = max(_LATE_WEIGHT / (mode.step + 1), _WEIGHT_PER_RATE * mode.rate)
        weight = max(2 / (mode.step + 2), min(_USUAL_WEIGHT, late))
        for name, value in latest.items():
            self.statistics[name] += weight * (value - self.statistics[name])

    def formulas(self) -> Formulas:
        return Formulas(
            "y = γ · (x − μ) / σ + β",
            "μ and σ are the mean and standard deviation in training. γ and β are learned.",
            "γ / σ",
            "The gradient is scaled as the value was. For one sample, μ and σ are constants.",
            "(x − μ) / σ",
        )

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        arrays = self.params["gamma"], self.statistics["mean"], self.sigma, self.params["beta"]
        gamma, mean, sigma, beta = (factor(array[at[0]]) for array in arrays)
        return f"{gamma} × ({marked(x[at], lit[at])} − {mean}) / {sigma} + {beta}"

    def slope_with_numbers(self, x: Floats, at: Place) -> str:
        return f"{number(self.params['gamma'][at[0]])} / {number(self.sigma[at[0]])}"

    def onnx(self) -> list[Operator]:
        tensors = list((self.params | self.statistics).values())
        return [Operator("BatchNormalization", tensors, {"epsilon": EPSILON})]
