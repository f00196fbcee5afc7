"""Backpropagation as a list of steps: forward to the loss, backward to each ΔW, and the update."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.inspection import workings
from inkprop.model.inspection.trace import Trace
from inkprop.model.inspection.workings import Working, number
from inkprop.model.nn.losses import HalfSquaredError


class Quantity(Enum):
    OUTPUT = "Outputs y"
    DELTA = "Errors δy"
    WEIGHTS = "Weights W"
    GRADIENT = "Gradients ΔW"

    @property
    def is_of_weights(self) -> bool:
        return self in (Quantity.WEIGHTS, Quantity.GRADIENT)


class Step(NamedTuple):
    title: str
    working: Working
    layer: int  # what to look at meanwhile; −1 is the input
    quantity: Quantity
    element: int


def array_of(trace: Trace, layer: int, quantity: Quantity) -> Floats:
    if not quantity.is_of_weights:
        return (trace.values if quantity is Quantity.OUTPUT else trace.deltas)[layer + 1]
    owner = trace.network.layers[layer]
    arrays = owner.params if quantity is Quantity.WEIGHTS else owner.grads
    return arrays[workings.weights_name(trace, layer)]


def strongest(array: Floats) -> int:
    return int(np.abs(array).argmax())


def explain(trace: Trace, layer: int, quantity: Quantity, element: int) -> Working:
    """Where any one number comes from."""
    if quantity.is_of_weights:
        working = workings.weight_gradient(trace, layer, element)
        weight = number(array_of(trace, layer, Quantity.WEIGHTS).flat[element])
        return working._replace(numbers=f"{working.numbers}   (the weight itself is {weight})")
    if quantity is Quantity.DELTA:
        last = layer == len(trace.network.layers) - 1
        return (
            _output_error(trace, element) if last else workings.backward(trace, layer + 1, element)
        )
    if layer >= 0:
        return workings.forward(trace, layer, element)
    numbers = f"x = {trace.image.flat[element]}/255 = {number(trace.values[0].flat[element])}"
    return Working("x = grey level / 255", numbers, "Paper is 0, and full ink is 1.")


def walk(trace: Trace, classes: tuple[str, ...], rate: float) -> list[Step]:
    layers = trace.network.layers
    last = len(layers) - 1

    def step(title: str, layer: int, quantity: Quantity, element: int | None = None) -> Step:
        if element is None:
            element = strongest(array_of(trace, layer, quantity))
        return Step(title, explain(trace, layer, quantity, element), layer, quantity, element)

    steps = [step("The input", -1, Quantity.OUTPUT)]
    for index, layer in enumerate(layers):
        telling = strongest(trace.values[index + 1] * trace.deltas[index + 1])
        steps.append(step(f"Forward through {layer.word}", index, Quantity.OUTPUT, telling))
    steps.append(Step("The loss", _loss(trace, classes), last, Quantity.OUTPUT, trace.label))
    steps.append(step("The error at the output", last, Quantity.DELTA, trace.label))
    for index, layer in reversed(list(enumerate(layers))):
        if layer.params:
            steps.append(step(f"The gradient of {layer.word}", index, Quantity.GRADIENT))
        if any(earlier.params for earlier in layers[:index]):
            steps.append(step(f"Backward through {layer.word}", index - 1, Quantity.DELTA))
    return [*steps, _update(trace, classes, rate)]


def _loss(trace: Trace, classes: tuple[str, ...]) -> Working:
    z, truth, loss = trace.values[-1], f"“{classes[trace.label]}”", number(trace.loss)
    if isinstance(trace.network.loss, HalfSquaredError):
        return Working(
            "loss = ½ Σ (y − t)²",
            f"loss = ½ × (({number(z[trace.label])} − 1)² + the other outputs, squared) = {loss}",
            f"The target t is 1 for {truth} and 0 for the rest; the loss is how far off y is.",
        )
    y = number(trace.probabilities[trace.label])
    return Working(
        "y = e^z / Σ e^z,   loss = −log y[right answer]",
        f"y[{trace.label}] = e^{number(z[trace.label])} / Σ e^z = {y},   loss = −log {y} = {loss}",
        f"Softmax turns the last layer's scores z into probabilities. The less {truth} gets, "
        "the higher the loss.",
    )


def _output_error(trace: Trace, unit: int) -> Working:
    squared = isinstance(trace.network.loss, HalfSquaredError)
    y = (trace.values[-1] if squared else trace.probabilities)[unit]
    t, delta = trace.target[unit], trace.deltas[-1][unit]
    return Working(
        "δ = y − t",
        f"δ[{unit}] = {number(y)} − {number(t)} = {number(delta)}",
        "δ says how fast the loss grows with a value. Here it is what the network said, "
        "less what it should have said.",
    )


def _update(trace: Trace, classes: tuple[str, ...], rate: float) -> Step:
    after = trace.after_step(rate)
    layer = max(index for index, layer in enumerate(trace.network.layers) if layer.params)
    element = strongest(array_of(trace, layer, Quantity.GRADIENT))
    W, dW, moved = (
        number(array_of(source, layer, quantity).flat[element])
        for source, quantity in (
            (trace, Quantity.WEIGHTS),
            (trace, Quantity.GRADIENT),
            (after, Quantity.WEIGHTS),
        )
    )
    shifts = [
        f"“{classes[k]}” {trace.probabilities[k]:.2%} → {after.probabilities[k]:.2%}"
        for k in np.argsort(-np.abs(after.probabilities - trace.probabilities))[:3]
    ]
    working = Working(
        "W ← W − η·ΔW",
        f"W ← {W} − {rate:g}×({dW}) = {moved}, likewise all {after.network.parameters.size:,}\n"
        f"loss {number(trace.loss)} → {number(after.loss)};   {',  '.join(shifts)}",
        "In a copy of the model, every weight takes a small step against its gradient"
        + (
            ", and the loss falls."
            if after.loss <= trace.loss
            else ". This step overshot: lower η."
        ),
    )
    return Step("The update", working, layer, Quantity.WEIGHTS, element)
