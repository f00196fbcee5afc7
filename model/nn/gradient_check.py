"""Checks a backward pass against finite differences, which need only the forward pass."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError
from inkprop.model.nn import layer_text
from inkprop.model.nn.layer import Layer, Mode, Shape
from inkprop.model.nn.optimiser import Optimiser

NUDGE = 1e-6  # the h of the finite differences
TOLERANCE = 1e-5  # as a fraction of the largest gradient

_IMAGE, _VECTOR = (7, 2, 9), (5,)  # all sides differ, so that swapped axes are noticed
_SHAPES: dict[str, list[Shape]] = {"image": [_IMAGE], "vector": [_VECTOR], "any": [_VECTOR, _IMAGE]}
_SAMPLES = 8
_STEPS = 200  # that an optimiser gets to lower its test loss


class Finding(NamedTuple):
    subject: str
    right: bool
    detail: str
    error: float | None = None  # the largest difference, as a fraction of the largest gradient


def numerical_gradient(function: Callable[[], float], array: Floats) -> Floats:
    """(f(v + h) − f(v − h)) / 2h for each value v of the array, which `function` reads."""
    gradient = np.empty(array.shape)
    for place in np.ndindex(array.shape):
        original = array[place]
        array[place] = original + NUDGE
        above = function()
        array[place] = original - NUDGE
        gradient[place] = (above - function()) / (2 * NUDGE)
        array[place] = original
    return gradient


def check(word: str, kind: type[Layer | Optimiser]) -> list[Finding]:
    """A layer is tried on each kind of input that it takes, in training and outside it."""
    if issubclass(kind, Optimiser):
        return [check_optimiser(word, kind)]
    worst: dict[str, Finding] = {}
    for shape in _SHAPES[kind.takes]:
        for training in (True, False):
            *_, layer = layer_text.layers_for(layer_text.example_of(word), shape)
            for finding in check_layer(layer, training):
                if worst.setdefault(finding.subject, finding).right and not finding.right:
                    where = f"for {'a vector' if len(shape) == 1 else 'an image'}"
                    where += " in training" if training else " outside training"
                    worst[finding.subject] = finding._replace(detail=f"{where}, {finding.detail}")
    return list(worst.values())


@np.errstate(all="ignore")
def check_layer(layer: Layer, training: bool, signal: bool = False) -> Iterator[Finding]:
    """With a random dy, the loss Σ y·dy has exactly the gradients that the layer should give."""
    rng = np.random.default_rng(1)
    for name, shape in layer.param_shapes.items():
        layer.params[name], layer.grads[name] = rng.normal(size=shape), np.zeros(shape)
    x, dy = (rng.normal(size=(*s, _SAMPLES)) for s in (layer.input_shape, layer.output_shape))

    def loss(given: Floats | None = None) -> float:
        y = layer.forward(x.copy() if given is None else given, Mode(training, signal))
        return float(np.vdot(y, dy))

    given_x, given_dy = x.copy(), dy.copy()
    if not math.isfinite(loss(given_x)):
        raise InkpropError(f"“{layer.word}”: forward gives NaN or infinity for ordinary inputs")
    dx = layer.backward(given_dy)
    layer.backward_params(given_dy)
    found = {"x": (dx.copy(), x)} | {k: (layer.grads[k].copy(), v) for k, v in layer.params.items()}
    if not (np.array_equal(given_x, x) and np.array_equal(given_dy, dy)):
        detail = "it changes x or dy in place, and other layers still need them"
        yield Finding(layer.word, False, detail)
    for name, (gradient, values) in found.items():
        yield _compare(f"{layer.word}: d{name}", gradient, numerical_gradient(loss, values))


@np.errstate(all="ignore")
def check_optimiser(word: str, kind: type[Optimiser]) -> Finding:
    """An optimiser has no gradient to check, but it must lower the loss ½ Σ W², whose dW is W."""
    W = np.linspace(-1, 1, 10, dtype=np.float32)
    optimiser, before = kind(W.size), float(W @ W) / 2
    for t in range(1, _STEPS + 1):
        W -= optimiser.change(W.copy(), optimiser.memory, kind.usual_rate, t)
    after = float(W @ W) / 2
    detail = f"{_STEPS} steps at its usual rate take the loss ½ΣW² from {before:.3g} to {after:.3g}"
    return Finding(word, after < before, detail)


def _compare(subject: str, gradient: Floats, expected: Floats) -> Finding:
    differences = np.nan_to_num(np.abs(gradient - expected), nan=np.inf)
    worst = np.unravel_index(differences.argmax(), differences.shape)
    error = float(differences[worst] / max(np.abs(expected).max(), 1e-3))
    if error < TOLERANCE:
        return Finding(subject, True, f"it matches finite differences to {error:.0e}", error)
    detail = (
        f"at {list(map(int, worst))} the backward pass gives {gradient[worst]:.6g}, "
        f"but finite differences give {expected[worst]:.6g}"
    )
    if not math.isfinite(error):
        return Finding(subject, False, detail)
    size = f"The difference is {100 * error:.3g}% of the largest gradient."
    return Finding(subject, False, f"{detail}. {size}", error)
