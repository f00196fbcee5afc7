"""What the walk-through draws: the neurons around its path, and a convolution's products."""

from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.inspection.path import Path
from inkprop.model.inspection.slopes import slopes_into
from inkprop.model.inspection.trace import Quantity, Trace, place_of
from inkprop.model.inspection.walkthrough import Phase, Step
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense

NEURONS = 4  # in a column


class Column(NamedTuple):
    """Some outputs of one layer. The input counts as layer −1, and the loss comes last."""

    layer: int
    word: str
    name: str  # of the neuron on the path
    units: list[int]
    size: int  # of the whole layer
    on_path: int  # a position in `units`
    values: Floats
    gradients: Floats
    slopes: Floats  # (these units, those of the column before); NaN where there is no edge
    biases: Floats | None  # only for a dense layer, whose slopes are its weights


class Product(NamedTuple):
    """Two grids, multiplied cell by cell and added up."""

    titles: tuple[str, str, str]
    grids: tuple[Floats, Floats, Floats]
    cell: tuple[int, int]  # the one on the path

    @property
    def total(self) -> float:
        return float(self.grids[2].sum())


def columns(trace: Trace, path: Path) -> list[Column]:
    """Each column shows the path's neuron, and those that add the most to the next one."""
    wanted = np.argsort(-trace.probabilities, kind="stable")
    units = _choose(path.units[-1], [trace.label, *wanted.tolist()])
    found = []
    for index in reversed(range(len(trace.layers))):
        layer, x = trace.layers[index], trace.values[index]
        slopes = np.array([slopes_into(trace, index, unit).ravel() for unit in units])
        one_to_one = "W" not in layer.params and np.count_nonzero(slopes, axis=1).max() <= 1
        if one_to_one:
            same_shape = x.shape == trace.values[index + 1].shape and not layer.only_moves
            inputs = units.copy() if same_shape else np.abs(slopes).argmax(axis=1).tolist()
            inputs[units.index(path.units[index + 1])] = path.units[index]
            edges = np.where(np.eye(len(units)), slopes[:, inputs], np.nan)
        else:
            shares = np.abs(slopes[units.index(path.units[index + 1])]) * (np.abs(x.ravel()) + 1e-9)
            inputs = _choose(path.units[index], np.argsort(-shares)[:NEURONS].tolist())
            edges = np.where(isinstance(layer, Dense) | (slopes != 0), slopes, np.nan)[:, inputs]
        if not layer.only_moves:
            found.append(_column(trace, path, index, units, edges))
        units = inputs
    pixels = _column(trace, path, -1, units, np.empty((len(units), 0)))
    L, dz = np.array([trace.loss]), found[0].gradients[None]
    loss = Column(len(trace.layers), "loss", "L", [0], 1, 0, L, np.ones(1), dz, None)
    return [pixels, *reversed(found), loss]


def product(trace: Trace, path: Path, step: Step) -> Product | None:
    """For a step that goes forward through a convolution, or finds a filter's gradient."""
    index = step.layers[0]
    if not 0 <= index < len(trace.layers) or not isinstance(trace.layers[index], Convolution):
        return None
    layer, x, dy = trace.layers[index], trace.values[index], trace.gradients[index + 1]
    assert isinstance(layer, Convolution)
    c, row, column = place_of(path.units[index], x)
    f, i, j = at = place_of(path.units[index + 1], dy)
    channel = f", channel {c}" * (len(x) > 1)
    if step.phase is Phase.FORWARD:
        a, b = layer.patch(x, at)[c], trace.array(index, Quantity.WEIGHTS)[f, c]
        titles = f"patch{channel}", f"filter {f}{channel}", "products"
        return Product(titles, (a, b, a * b), (row - i, column - j))
    if step.phase is Phase.BACKWARD and index == path.weight.layer:
        a, b = x[c, row - i :, column - j :][: dy.shape[1], : dy.shape[2]], dy[f]
        titles = "the input under w", f"∂L/∂y, map {f}", "products"
        return Product(titles, (a, b, a * b), (i, j))
    return None


def _choose(on_path: int, wanted: list[int]) -> list[int]:
    return sorted(list(dict.fromkeys([on_path, *wanted]))[:NEURONS])


def _column(trace: Trace, path: Path, index: int, units: list[int], edges: Floats) -> Column:
    layer = trace.layers[index] if index >= 0 else None
    values, gradients = trace.values[index + 1], trace.gradients[index + 1]
    return Column(
        index,
        layer.word if layer else "input",
        path.names[index + 1],
        list(units),
        values.size,
        units.index(path.units[index + 1]),
        values.flat[units],
        gradients.flat[units],
        edges,
        layer.params["b"][units] if isinstance(layer, Dense) else None,
    )
