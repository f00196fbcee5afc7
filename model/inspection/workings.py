"""Each layer's formulas, and the same with one unit's numbers filled in.

Nothing is worked out again here: every result is read from the trace, and the terms before it
are the layer's own inputs and weights.
"""

from typing import NamedTuple, SupportsFloat

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.inspection.trace import Trace
from inkprop.model.nn.layers.batch_normalisation import BatchNormalisation
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.padding import Padding
from inkprop.model.nn.layers.relu import ReLU
from inkprop.model.nn.layers.sigmoid import Sigmoid

_SHOWN = 3  # terms of a sum


class Working(NamedTuple):
    formula: str
    numbers: str
    sentence: str


def forward(trace: Trace, index: int, unit: int) -> Working:
    """How layer `index` got one of its outputs."""
    layer, x, outputs = trace.network.layers[index], trace.values[index], trace.values[index + 1]
    at = _place(unit, outputs)
    name, y = f"y{_index(at)}", number(outputs[at])
    match layer:
        case Dense():
            total = _sum(layer.params["W"][at], x, layer.params["b"][at])
            return Working(
                "y[u] = Σᵢ W[u,i]·x[i] + b[u]",
                f"{name} = {total} = {y}",
                "Each unit multiplies every input by a weight of its own, and adds them up.",
            )
        case Convolution():
            f, i, j = at
            window = x[:, i : i + layer.size[0], j : j + layer.size[0]]
            return Working(
                "y[f,i,j] = Σ W[f,c,u,v]·x[c,i+u,j+v] + b[f]",
                f"{name} = {_sum(layer.params['W'][f], window, layer.params['b'][f])} = {y}",
                "Each filter slides over the image, and responds where the ink matches it.",
            )
        case MaxPooling():
            rivals = ", ".join(map(number, x[_tile(at, layer.size[0])].flat[:16]))
            return Working(
                f"y[c,i,j] = the largest x in its {layer.size[0]}×{layer.size[0]} tile",
                f"{name} = max({rivals}{', …' * (layer.size[0] > 4)}) = {y}",
                "Only the strongest response in each tile is kept, so small shifts matter less.",
            )
        case ReLU():
            return Working(
                "y = max(x, 0)",
                f"{name} = max({number(x[at])}, 0) = {y}",
                "Negative values become zero. Without such a bend, more layers would add nothing.",
            )
        case Sigmoid():
            return Working(
                "y = 1 / (1 + e^−x)",
                f"{name} = 1 / (1 + e^{_factor(-x[at])}) = {y}",
                "Each value is squeezed to between 0 and 1.",
            )
        case BatchNormalisation():
            arrays = (layer.params["gamma"], layer.statistics["mean"], layer.sigma)
            gamma, mean, sigma, beta = (_factor(a[at[0]]) for a in (*arrays, layer.params["beta"]))
            return Working(
                "y = γ·(x − μ)/σ + β",
                f"{name} = {gamma}×({number(x[at])} − {mean})/{sigma} + {beta} = {y}",
                "Values are rescaled by the mean and spread seen in training, which steadies it.",
            )
        case Dropout():
            sentence = "Dropout silences random units in training only; now all pass through."
        case Padding():
            return Working(
                "y = x, inside a border of 0", f"{name} = {y}", "A blank border is added."
            )
        case _:
            sentence = "The maps are laid end to end, as one long vector for the dense layer."
    return Working("y = x", f"{name} = {y}", sentence)


def backward(trace: Trace, index: int, unit: int) -> Working:
    """How layer `index` passed the error on to one of its inputs."""
    layer, x, dy = trace.network.layers[index], trace.values[index], trace.deltas[index + 1]
    at = _place(unit, x)
    name, dx = f"δx{_index(at)}", number(trace.deltas[index][at])
    match layer:
        case Dense():
            return Working(
                "δx[i] = Σᵤ W[u,i]·δy[u]",
                f"{name} = {_sum(layer.params['W'][:, at[0]], dy)} = {dx}",
                "Each input shares the blame for every unit that it fed, by the weight between.",
            )
        case Convolution():
            (c, i, j), k = at, layer.size[0]
            reached = np.pad(dy, [(0, 0), (k - 1, k - 1), (k - 1, k - 1)])[:, i : i + k, j : j + k]
            return Working(
                "δx[c,i,j] = Σ W[f,c,u,v]·δy[f,i−u,j−v]",
                f"{name} = {_sum(layer.params['W'][:, c], reached[:, ::-1, ::-1])} = {dx}",
                "Each input is blamed for the error of every window that it lay in.",
            )
        case MaxPooling():
            tile = (at[0], at[1] // layer.size[0], at[2] // layer.size[0])
            won = trace.deltas[index][at] != 0
            route = f"x{_index(at)} = {number(x[at])} won its tile, so {name} = δy{_index(tile)} = "
            return Working(
                "δx = δy for the largest x in each tile, and 0 for the others",
                route + dx if won else f"no error takes this route, so {name} = 0",
                "The error goes back along the route that the value came by; the losers get none.",
            )
        case ReLU():
            return Working(
                "δx = δy where x > 0, and 0 elsewhere",
                f"x{_index(at)} = {number(x[at])}, "
                f"so {name} = {_factor(dy[at])}×{int(x[at] > 0)} = {dx}",
                "A unit that was off changed nothing, so it gets no blame.",
            )
        case Sigmoid():
            y = number(trace.values[index + 1][at])
            return Working(
                "δx = δy·y·(1 − y)",
                f"{name} = {_factor(dy[at])}×{y}×(1 − {y}) = {dx}",
                "The error shrinks by the sigmoid's slope, which is nearly flat near 0 and 1.",
            )
        case BatchNormalisation():
            gamma, sigma = _factor(layer.params["gamma"][at[0]]), number(layer.sigma[at[0]])
            return Working(
                "δx = δy·γ/σ",
                f"{name} = {_factor(dy[at])}×{gamma}/{sigma} = {dx}",
                "The error is scaled just as the value was. For one sample, μ and σ are constants.",
            )
    return Working("δx = δy", f"{name} = {dx}", "Each error returns to where its value came from.")


def weight_gradient(trace: Trace, index: int, weight: int) -> Working:
    """How layer `index` found the gradient of one of its weights."""
    layer, x, dy = trace.network.layers[index], trace.values[index], trace.deltas[index + 1]
    gradients = layer.grads[weights_name(trace, index)]
    at = _place(weight, gradients)
    result = number(gradients[at])
    if isinstance(layer, BatchNormalisation):
        standard = layer.centred[:, at[0]] / layer.sigma[at[0]]
        return Working(
            "Δγ = Σ δy·(x − μ)/σ,   Δβ = Σ δy",
            f"Δγ{_index(at)} = {_sum(dy[at[0]], standard)} = {result}",
            "The scale and the shift are weights too, and learn in the same way.",
        )
    if isinstance(layer, Convolution):
        f, c, u, v = at
        seen = x[c, u : u + dy.shape[1], v : v + dy.shape[2]]
        return Working(
            "ΔW[f,c,u,v] = Σᵢⱼ δy[f,i,j]·x[c,i+u,j+v],   Δb[f] = Σᵢⱼ δy[f,i,j]",
            f"ΔW{_index(at)} = {_sum(dy[f], seen)} = {result}",
            "A filter's weight is used at every place, so its gradient adds up over all of them.",
        )
    return Working(
        "ΔW[u,i] = δy[u]·x[i],   Δb[u] = δy[u]",
        f"ΔW{_index(at)} = {_sum(dy[at[0]], x[at[1]])} = {result}",
        "A weight's gradient is the error at its output times the value at its input.",
    )


def weights_name(trace: Trace, index: int) -> str:
    """The key of a layer's main parameters, or "" if it has none."""
    return next(iter(trace.network.layers[index].params), "")


def number(value: SupportsFloat) -> str:
    return f"{float(value) + 0:.4g}".replace("-", "−")


def _factor(value: SupportsFloat) -> str:
    return f"({number(value)})" if float(value) < 0 else number(value)


def _sum(a: Floats, b: Floats, bias: Floats | None = None) -> str:
    """The largest products written out, and the rest in one figure."""
    a, b = np.ravel(a), np.ravel(b)
    order = np.argsort(-np.abs(a * b), kind="stable")
    terms = [f"{_factor(a[i])}×{_factor(b[i])}" for i in order[:_SHOWN]]
    if len(rest := order[_SHOWN:]):
        terms.append(f"{_factor(a[rest] @ b[rest])} [{len(rest):,} more]")
    if bias is not None:
        terms.append(f"{_factor(bias)} [bias]")
    return " + ".join(terms)


def _place(flat: int, array: Floats) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(flat, array.shape)))


def _index(place: tuple[int, ...]) -> str:
    return f"[{','.join(map(str, place))}]"


def _tile(at: tuple[int, ...], size: int) -> tuple[int, slice, slice]:
    c, i, j = at
    return c, slice(i * size, (i + 1) * size), slice(j * size, (j + 1) * size)
