"""Runs one sample forward and backward through the real layers, and keeps what they produce."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.nn.layer import BATCH
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.padding import Padding
from inkprop.model.nn.losses import targets
from inkprop.model.nn.network import Network

NUDGE = 1e-6


class GradientCheck(NamedTuple):
    backpropagated: float
    loss_above: float  # with the weight nudged up
    loss_below: float
    backward_seconds: float  # for every parameter at once
    numerical_seconds: float  # estimated: two forward passes for each parameter

    @property
    def numerical(self) -> float:
        return (self.loss_above - self.loss_below) / (2 * NUDGE)


class Trace:
    """`values[i]` goes into layer i and `values[i + 1]` comes out; `deltas` are their gradients.

    They are in the usual order, (channels, rows, columns), with no batch axis. The network is a
    private float64 copy, so that a numerical derivative has digits to spare.
    """

    @np.errstate(all="ignore")
    def __init__(self, network: Network, image: Pixels, label: int | None = None) -> None:
        """Without a label, the network's own answer is taken as the right one."""
        self.network = network = network.copy(np.float64)
        self.image = image
        values = [network.input_for(image[None])]
        for layer in network.layers:
            values.append(layer.forward(values[-1], BATCH))
        z = values[-1]
        self.probabilities = network.loss.probabilities(z)[:, 0]
        self.answer = int(self.probabilities.argmax())
        self.label = self.answer if label is None else label
        self._t = targets(np.array([self.label]), network.classes).astype(float)
        self.target = self._t[:, 0]
        self.loss = network.loss.forward(z, self._t)
        # How much each pixel's ink raises the answer's score above the others' mean.
        lead = targets(np.array([self.answer]), network.classes) - 1 / network.classes
        self.evidence = _usual(self._backward(lead.astype(float))[0] * values[0])[0]
        self.values = list(map(_usual, values))
        self.deltas = list(map(_usual, self._backward(network.loss.backward(z, self._t))))

    def _backward(self, dz: Floats) -> list[Floats]:
        deltas = [dz]
        for layer in reversed(self.network.layers):
            layer.backward_params(deltas[0])
            deltas.insert(0, layer.backward(deltas[0]))
        return deltas

    def receptive_field(self, layer: int, unit: int) -> tuple[int, int, int, int]:
        """The pixels that a unit of a layer's output depends on: top, left, bottom, right."""
        side, shape = self.network.side, self.values[layer + 1].shape
        while len(shape) == 1:
            if layer < 0 or "W" in self.network.layers[layer].params:
                return 0, 0, side, side
            layer -= 1
            shape = self.values[layer + 1].shape
        start = np.array(np.unravel_index(unit, shape)[1:])
        stop = start + 1
        for earlier in reversed(self.network.layers[: layer + 1]):
            if isinstance(earlier, Convolution):
                stop = stop + earlier.size[0] - 1
            elif isinstance(earlier, MaxPooling):
                start, stop = start * earlier.size[0], stop * earlier.size[0]
            elif isinstance(earlier, Padding):
                start, stop = start - earlier.border[0], stop - earlier.border[0]
        top, left, bottom, right = np.r_[start, stop].clip(0, side).tolist()
        return top, left, bottom, right

    def gentle_rate(self) -> float:
        """A round rate at which one step should remove at most half of the loss."""
        steepness = float(np.square(self.network.gradients).sum())
        rate = 0.5 * self.loss / steepness if 0 < steepness < np.inf else 0.1
        return float(f"{np.clip(rate, 1e-9, 0.1):.0e}")

    def after_step(self, rate: float) -> "Trace":
        """The same sample, on a copy of the network that has taken one step of plain descent."""
        stepped = self.network.copy(np.float64)
        stepped.parameters -= rate * self.network.gradients
        return Trace(stepped, self.image, self.label)

    @np.errstate(all="ignore")
    def check(self, layer: int, name: str, index: int) -> GradientCheck:
        """Backpropagation's gradient for one weight, beside the slope found by nudging it."""
        network = self.network.copy(np.float64)
        weights = network.layers[layer].params[name].reshape(-1)
        x, original = network.input_for(self.image[None]), weights[index]
        losses, forwards, backwards = [], [], []
        for nudge in (NUDGE, -NUDGE, 0, 0):
            weights[index] = original + nudge
            began = perf_counter()
            z = network.forward(x)
            losses.append(network.loss.forward(z, self._t))
            turned = perf_counter()
            network.backward(network.loss.backward(z, self._t), first=0)
            forwards.append(turned - began)
            backwards.append(perf_counter() - turned)
        gradient = float(network.layers[layer].grads[name].flat[index])
        estimate = 2 * min(forwards) * network.parameters.size
        return GradientCheck(gradient, losses[0], losses[1], min(backwards), estimate)


def _usual(array: Floats) -> Floats:
    return array[..., 0].swapaxes(0, 1).copy() if array.ndim == 4 else array[:, 0]
