"""Runs one sample forward and backward through the real layers, and keeps what they produce."""

import copy
from enum import Enum
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.nn.formulas import Place
from inkprop.model.nn.gradient_check import NUDGE
from inkprop.model.nn.layer import BATCH, DRAWING
from inkprop.model.nn.losses import targets
from inkprop.model.nn.network import Network

_NOISE = 1e-14  # of an array's largest value: what a Fourier transform leaves in place of 0


class Quantity(Enum):
    OUTPUT = "Outputs y"
    OUTPUT_GRADIENT = "Gradients ∂L/∂y"
    WEIGHTS = "Weights w"
    WEIGHT_GRADIENT = "Gradients ∂L/∂w"

    @property
    def is_of_weights(self) -> bool:
        return self in (Quantity.WEIGHTS, Quantity.WEIGHT_GRADIENT)


class Weight(NamedTuple):
    layer: int
    position: int  # in the layer's first array of parameters, flattened


class NumericalDerivative(NamedTuple):
    loss_above: float  # with the weight a little larger
    loss_below: float

    @property
    def slope(self) -> float:
        return (self.loss_above - self.loss_below) / (2 * NUDGE)


class Trace:
    """`values[i]` goes into layer i and `values[i + 1]` comes out; `gradients` are ∂L/∂ of each.

    They are in the usual order, (channels, rows, columns), with no batch axis. The network is a
    private float64 copy, so that a numerical derivative is accurate. A unit is a position
    in such an array, flattened. Nothing changes a trace once it is made.
    """

    @np.errstate(all="ignore")
    def __init__(self, network: Network, image: Pixels, label: int | None = None) -> None:
        """Without a label, the network's own answer is taken as the right one."""
        self.network = network = network.copy(np.float64)
        self.layers, self.image = network.layers, image
        values = [network.input_for(image[None])]
        for layer in self.layers:
            values.append(layer.forward(values[-1], DRAWING))
        z = values[-1]
        self.values = list(map(_shown, values))
        self.probabilities = network.loss.probabilities(z)[:, 0]
        likeliest = np.argsort(-self.probabilities, kind="stable")
        self.answer, self.runner_up = likeliest.take([0, 1], mode="clip").tolist()
        self.label = self.answer if label is None else label
        self.loss, dz = network.loss.compare(z, np.array([self.label]))
        gradients = [dz]
        for layer in reversed(self.layers):
            layer.backward_params(gradients[0])
            gradients.insert(0, layer.backward(gradients[0]))
        self.gradients = list(map(_shown, gradients))
        # How much each pixel's ink raises the answer's score above the mean of all scores.
        d_score = targets(np.array([self.answer]), network.classes) - 1 / network.classes
        self.evidence = _shown(network.input_gradient(d_score.astype(float)) * values[0])[0]

    def array(self, layer: int, quantity: Quantity) -> Floats:
        """The input counts as layer −1."""
        if not quantity.is_of_weights:
            return (self.values if quantity is Quantity.OUTPUT else self.gradients)[layer + 1]
        owner = self.layers[layer]
        return next(iter((owner.params if quantity is Quantity.WEIGHTS else owner.grads).values()))

    def value_and_gradient(self, weight: Weight) -> tuple[float, float]:
        w, dw = (self.array(weight.layer, q) for q in (Quantity.WEIGHTS, Quantity.WEIGHT_GRADIENT))
        return float(w.flat[weight.position]), float(dw.flat[weight.position])

    def receptive_field(self, layer: int, unit: int) -> tuple[int, int, int, int]:
        """The pixels that a unit of a layer's output depends on: top, left, bottom, right."""
        side = self.network.side
        while self.values[layer + 1].ndim == 1:
            if self.layers[layer].takes == "vector":
                return 0, 0, side, side
            layer -= 1
        _, row, column = place_of(unit, self.values[layer + 1])
        field = self.network.receptive_field(layer, row, column)
        top, left, bottom, right = field.clip(0, side).tolist()
        return top, left, bottom, right

    def safe_rate(self) -> float:
        """A rounded learning rate at which one step should remove at most half of the loss."""
        steepness = float(np.square(self.network.gradients).sum())
        rate = 0.5 * self.loss / steepness if 0 < steepness < np.inf else 0.1
        return float(f"{np.clip(rate, 1e-9, 0.1):.0e}")

    @np.errstate(all="ignore")
    def after_step(self, rate: float) -> tuple[float, Floats]:
        """The loss and the probabilities after one step of plain gradient descent, on a copy."""
        stepped = self.network.copy(np.float64)
        stepped.parameters -= rate * self.network.gradients
        z = stepped.outputs(self.image[None])
        return self._loss(z), stepped.loss.probabilities(z)[:, 0]

    @np.errstate(all="ignore")
    def numerical_derivative(self, weight: Weight) -> NumericalDerivative:
        """It changes the weight a little, and uses nothing but the forward pass."""
        losses = []
        for nudge in (NUDGE, -NUDGE):
            y = self.output_with(weight, nudge)
            for layer in self.layers[weight.layer + 1 :]:
                y = copy.copy(layer).forward(y, BATCH)
            losses.append(self._loss(y))
        return NumericalDerivative(*losses)

    def output_with(self, weight: Weight, change: float) -> Floats:
        """What the weight's layer would give, as a batch of one, if the weight were changed."""
        layer = copy.copy(self.layers[weight.layer])
        name, array = next(iter(layer.params.items()))
        layer.params = layer.params | {name: array.copy()}
        layer.params[name].flat[weight.position] += change
        return layer.forward(as_batch(self.values[weight.layer]), BATCH)

    def _loss(self, z: Floats) -> float:
        return self.network.loss.compare(z, np.array([self.label]))[0]


def place_of(unit: int, array: Floats) -> Place:
    return tuple(map(int, np.unravel_index(unit, array.shape)))


def strongest(array: Floats) -> int:
    return int(np.abs(array).argmax())


def as_sample(batch: Floats) -> Floats:
    """A batch of one, in the usual order."""
    return batch[..., 0].swapaxes(0, 1).copy() if batch.ndim == 4 else batch[:, 0].copy()


def as_batch(sample: Floats) -> Floats:
    return (sample.swapaxes(0, 1) if sample.ndim == 3 else sample)[..., None].copy()


def _shown(batch: Floats) -> Floats:
    sample = as_sample(batch)
    if sample.ndim == 3:
        sample[np.abs(sample) < _NOISE * np.abs(sample).max()] = 0
    return sample
