"""One path through the network: from a pixel, through a chosen weight, to an output."""

from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.inspection.slopes import Edges, edges_from_input, edges_from_weight, slopes_into
from inkprop.model.inspection.trace import Quantity, Trace, Weight, place_of, strongest
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense


class Path(NamedTuple):
    """`units` and `names` have one item for each of `trace.values`."""

    weight: Weight
    units: list[int]
    names: list[str]  # a value keeps its name through a layer that only moves it
    edges: dict[int, Edges]  # by layer: from the weight, and then from each unit after it

    def slope(self, layer: int) -> float:
        """This layer's factor in the chain rule."""
        return self.edges[layer].slope_to(self.units[layer + 1])


def default_weight(trace: Trace) -> Weight:
    """The weight of the first layer that has the largest gradient."""
    layer = next(index for index, layer in enumerate(trace.layers) if layer.params)
    return Weight(layer, strongest(trace.array(layer, Quantity.WEIGHT_GRADIENT)))


def path_through(trace: Trace, weight: Weight) -> Path:
    """Where there is a choice, it takes the edge with the largest contribution."""
    layers, start = trace.layers, weight.layer
    last_dense = max(index for index, layer in enumerate(layers) if isinstance(layer, Dense))
    units: list[int] = []
    edges = {}
    for index in range(start, len(layers)):
        edges[index] = (
            edges_from_input(trace, index, units[-1]) if units else edges_from_weight(trace, weight)
        )
        if not units and not len(edges[index].units):  # its input is 0, so it changes nothing
            edges[index] = Edges(np.array([_first_output(trace, weight)]), np.zeros(1))
        ends_at_label = index == last_dense and trace.label in edges[index].units
        units.append(
            trace.label if ends_at_label else edges[index].strongest(trace.gradients[index + 1])
        )
    units.insert(0, _input_of(trace, weight, units[0]))
    for index in reversed(range(start)):
        units.insert(0, _main_input(trace, index, units[0]))
    numbers = np.cumsum([0, *(not layer.only_moves for layer in layers)])
    names = ["z" if number == numbers[-1] else f"a_{{{number}}}" for number in numbers]
    return Path(weight, units, names, edges)


def describe_unit(values: Floats, unit: int) -> str:
    if values.ndim == 1:
        return f"unit {unit}"
    channel, row, column = place_of(unit, values)
    return f"map {channel}, " * (len(values) > 1) + f"row {row}, column {column}"


def _first_output(trace: Trace, weight: Weight) -> int:
    """The first unit of the filter, the channel or the dense unit that the weight belongs to."""
    y = trace.values[weight.layer + 1]
    owner = place_of(weight.position, trace.array(weight.layer, Quantity.WEIGHTS))[0]
    return owner % len(y) * (y.size // len(y))


def _input_of(trace: Trace, weight: Weight, output: int) -> int:
    """The input that the weight multiplies."""
    layer, x = trace.layers[weight.layer], trace.values[weight.layer]
    if not isinstance(layer, Dense | Convolution):
        return _main_input(trace, weight.layer, output)
    inputs = np.arange(x.size).reshape(x.shape)
    if isinstance(layer, Convolution):
        inputs = layer.patch(inputs, place_of(output, trace.values[weight.layer + 1]))
    return int(inputs.flat[weight.position % inputs.size])


def _main_input(trace: Trace, index: int, output: int) -> int:
    x, slopes = trace.values[index], slopes_into(trace, index, output)
    if not slopes.any() and x.shape == trace.values[index + 1].shape:
        return output  # a unit that is off
    return strongest(slopes * x if (slopes * x).any() else slopes)
