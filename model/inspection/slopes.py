"""The derivative of one number of a trace with respect to another.

It is computed with the layers' own passes, so it works for every layer, also a student's.
"""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.inspection.trace import Trace, Weight, as_batch, as_sample
from inkprop.model.nn.formulas import MOST_TERMS
from inkprop.model.nn.layer import BATCH

_SMALL = 1e-4  # a change that is small enough to measure the slope
_LARGE = 1e3  # it changes the output even if the unit is off, or not the largest in its pool
_ROUNDING = 1e-9


class Edges(NamedTuple):
    """The outputs of a layer that one input or one weight reaches, and ∂output/∂ it for each."""

    units: Integers
    slopes: Floats

    def slope_to(self, unit: int) -> float:
        return float(self.slopes[self.units == unit].sum())

    def strongest(self, dy: Floats) -> int:
        """The output through which the most gradient comes back."""
        shares = np.abs(self.slopes * dy.flat[self.units])
        return int(self.units[shares.argmax()]) if len(shares) else 0


@np.errstate(all="ignore")
def slopes_into(trace: Trace, index: int, unit: int) -> Floats:
    """∂y[unit]/∂x for all inputs x of layer `index`: its backward pass, with dy = 1 there alone."""
    layer, dy = copy.copy(trace.layers[index]), np.zeros_like(trace.values[index + 1])
    dy.flat[unit] = 1
    layer.forward(as_batch(trace.values[index]), BATCH)
    slopes = as_sample(layer.backward(as_batch(dy)))
    slopes[np.abs(slopes) < _ROUNDING * np.abs(slopes).max()] = 0
    return slopes


def edges_from_input(trace: Trace, index: int, unit: int) -> Edges:
    def output(change: float) -> Floats:
        x = trace.values[index].copy()
        x.flat[unit] += change
        return copy.copy(trace.layers[index]).forward(as_batch(x), BATCH)

    edges = _edges(output)
    if len(edges.units) <= MOST_TERMS:  # where there is no derivative, use the layer's choice
        edges.slopes[:] = [slopes_into(trace, index, to).flat[unit] for to in edges.units]
    return edges


def edges_from_weight(trace: Trace, weight: Weight) -> Edges:
    return _edges(lambda change: trace.output_with(weight, change))


@np.errstate(all="ignore")
def _edges(output: Callable[[float], Floats]) -> Edges:
    def difference(change: float) -> Floats:
        return as_sample(output(change) - output(-change)).ravel() / (2 * change)

    units = np.flatnonzero(~(np.abs(difference(_LARGE)) < _ROUNDING))
    slopes = difference(_SMALL)[units]
    return Edges(units, np.where(np.abs(slopes) < _ROUNDING, 0, slopes))
