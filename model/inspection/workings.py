"""Where one number of a trace comes from: its layer's formula, and the same with numbers."""

from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.inspection.slopes import Edges, edges_from_input, edges_from_weight
from inkprop.model.inspection.trace import Quantity, Trace, Weight, place_of
from inkprop.model.nn.formulas import factor, number, result, weighted_sum
from inkprop.model.nn.losses import HalfSquaredError


class Working(NamedTuple):
    """The texts are marked up as `nn.formulas` describes."""

    subject: str  # a layer's word, for example
    formula: str
    numbers: str
    sentence: str = ""


def explain(trace: Trace, layer: int, quantity: Quantity, element: int) -> Working:
    """For any element of `trace.array(layer, quantity)`."""
    at = ",".join(map(str, place_of(element, trace.array(layer, quantity))))
    if quantity.is_of_weights:
        weight = Weight(layer, element)
        working = weight_gradient(trace, weight, edges_from_weight(trace, weight))
        value, _ = trace.value_and_gradient(weight)
        return working._replace(numbers=f"w = W_{{{at}}} = {number(value)};  {working.numbers}")
    name = f"y_{{{at}}}"
    if quantity is Quantity.OUTPUT:
        return forward(trace, layer, element, name) if layer >= 0 else pixel(trace, element, name)
    if layer == len(trace.layers) - 1:
        return output_gradient(trace, element, name)
    edges = edges_from_input(trace, layer + 1, element)
    return backward(trace, layer + 1, element, f"x_{{{at}}}", edges)


def pixel(trace: Trace, unit: int, name: str) -> Working:
    numbers = f"{name} = {trace.image.flat[unit]} / 255 = {result(trace.values[0].flat[unit])}"
    return Working("input", "grey level / 255", numbers, "Paper is 0, and full ink is 1.")


def forward(trace: Trace, index: int, unit: int, name: str, lit: int | None = None) -> Working:
    """How layer `index` got one of its outputs. The input `lit` is highlighted."""
    layer, x, y = trace.layers[index], trace.values[index], trace.values[index + 1]
    steps = [name, result(y.flat[unit])]
    if not layer.only_moves:
        marked = np.arange(x.size).reshape(x.shape) == lit
        steps.insert(1, layer.with_numbers(x, place_of(unit, y), marked))
    formulas = layer.formulas()
    return Working(layer.word, formulas.forward, " = ".join(steps), formulas.about)


def backward(
    trace: Trace, index: int, unit: int, name: str, edges: Edges, lit: int | None = None
) -> Working:
    """How layer `index` found the gradient of an input. That of the output `lit` is highlighted."""
    layer, x, dy = trace.layers[index], trace.values[index], trace.gradients[index + 1]
    formulas, total = layer.formulas(), _chain(edges, dy, lit)
    if len(edges.units) == 1 and (slope := layer.slope_with_numbers(x, place_of(unit, x))):
        total = f"{slope} × {factor(dy.flat[edges.units[0]], lit is not None)}"
    return Working(
        layer.word,
        _rule("x", edges, formulas.slope),
        f"∂L/∂{name} = {total} = {result(trace.gradients[index].flat[unit])}",
        formulas.about_slope,
    )


def weight_gradient(trace: Trace, weight: Weight, edges: Edges, lit: int | None = None) -> Working:
    layer, dy = trace.layers[weight.layer], trace.gradients[weight.layer + 1]
    return Working(
        layer.word,
        _rule("w", edges, layer.formulas().weight_slope),
        f"∂L/∂w = {_chain(edges, dy, lit)} = {result(trace.value_and_gradient(weight)[1])}",
        "The weight is used at many places, so its gradient is a sum over all of them."
        if len(edges.units) > 1
        else "A weight's gradient is the value at its input times the gradient at its output.",
    )


def output_gradient(trace: Trace, unit: int, name: str = "z") -> Working:
    squared = isinstance(trace.network.loss, HalfSquaredError)
    symbol, said = ("z", trace.values[-1]) if squared else ("p", trace.probabilities)
    difference = f"{factor(said[unit], lit=True)} − {int(unit == trace.label)}"
    return Working(
        "loss",
        f"∂L/∂z = {symbol} − t",
        f"∂L/∂{name} = {difference} = {result(trace.gradients[-1][unit])}",
        f"For an output z, it is what the network said, {symbol}, minus the target t. "
        "t is 1 for the right class and 0 for the others.",
    )


def _rule(variable: str, edges: Edges, slope: str) -> str:
    chain = f"∂L/∂{variable} = {'Σ ' * (len(edges.units) > 1)}∂y/∂{variable} · ∂L/∂y"
    return f"{chain}\n∂y/∂{variable} = {slope}" if slope else chain


def _chain(edges: Edges, dy: Floats, lit: int | None) -> str:
    others = "more terms" if lit is None else "other paths"
    return weighted_sum(edges.slopes, dy.flat[edges.units], edges.units == lit, others)
