"""Backpropagation for one weight, step by step: forward to the loss, back again, and the update."""

import math
from enum import Enum, auto
from typing import NamedTuple

from inkprop.model.inspection import loss_steps, workings
from inkprop.model.inspection.path import Path, describe_unit, path_through
from inkprop.model.inspection.trace import Trace, Weight
from inkprop.model.inspection.workings import Working
from inkprop.model.nn.formulas import factor, number, result
from inkprop.model.nn.gradient_check import NUDGE

_MOST_SINGLE = 5  # layers that get a step each; with more, a step begins at each layer of weights
_AGREEMENT, _ROUNDING = 1e-4, 1e-9  # relative and absolute


class Phase(Enum):
    START = auto()
    FORWARD = auto()
    LOSS = auto()
    BACKWARD = auto()
    CHECK = auto()
    UPDATE = auto()


class Step(NamedTuple):
    phase: Phase
    title: str
    layers: list[int]  # that it goes through; the loss counts as one more after the last
    workings: list[Working]
    sentence: str
    factors: int = 0  # of the chain rule, known after this step


class Factor(NamedTuple):
    """∂above/∂below"""

    above: str
    below: str
    value: float


class Walk(NamedTuple):
    path: Path
    steps: list[Step]
    chain: list[Factor]  # from the loss to the weight
    other_paths: float  # ∂L/∂w minus the product of the chain
    gradient: float
    numerical: float


def walk(trace: Trace, weight: Weight, classes: tuple[str, ...], rate: float) -> Walk:
    path, end = path_through(trace, weight), [len(trace.layers)]
    groups = _groups(trace)
    steps = [_start(trace, path), *(_forward(trace, path, group) for group in groups)]
    title, lines, sentence = loss_steps.loss(trace, path.units[-1], classes)
    steps.append(Step(Phase.LOSS, title, end, lines, sentence))
    lines, sentence = loss_steps.first_gradient(trace, path.units[-1], classes)
    steps.append(Step(Phase.BACKWARD, "Backward: from the loss", end, lines, sentence, 1))
    chain = [Factor("L", "z", float(trace.gradients[-1][path.units[-1]]))]
    for group in reversed(groups):
        if later := [index for index in reversed(group) if index > weight.layer]:
            slope = math.prod(map(path.slope, later))
            chain.append(Factor(path.names[later[0] + 1], path.names[later[-1]], slope))
            steps.append(_backward(trace, path, later)._replace(factors=len(chain)))
    chain.append(Factor(path.names[weight.layer + 1], "w", path.slope(weight.layer)))
    _, gradient = trace.value_and_gradient(weight)
    others = gradient - math.prod(each.value for each in chain)
    others *= abs(others) > 1e-7 * abs(gradient)  # a rounding error is not a path
    check, numerical = _check(trace, weight)
    for step in (_gradient(trace, path, others), check, _update(trace, weight, classes, rate)):
        steps.append(step._replace(factors=len(chain)))
    return Walk(path, steps, chain, others, gradient, numerical)


def _groups(trace: Trace) -> list[list[int]]:
    computing = [index for index, layer in enumerate(trace.layers) if not layer.only_moves]
    groups: list[list[int]] = []
    for index in computing:
        if not groups or len(computing) <= _MOST_SINGLE or "W" in trace.layers[index].params:
            groups.append([])
        groups[-1].append(index)
    return groups


def _start(trace: Trace, path: Path) -> Step:
    index, (value, _) = path.weight.layer, trace.value_and_gradient(path.weight)
    lines = [
        Working(trace.layers[index].word, "the weight that we follow", f"w = {result(value)}"),
        workings.pixel(trace, path.units[0], path.names[0]),
    ]
    sentence = (
        "The loss L measures how wrong the network is. How does L change if w grows a little? "
        "That slope is the gradient ∂L/∂w. To find it, we follow one path from the pixel "
        f"{path.names[0]} ({describe_unit(trace.values[0], path.units[0])}) through w to L, and "
        "back. The values on the path are a_{1}, a_{2}, … and the output z."
    )
    return Step(Phase.START, "The weight and the input", [-1], lines, sentence)


def _forward(trace: Trace, path: Path, group: list[int]) -> Step:
    units, names = path.units, path.names
    lines = [workings.forward(trace, k, units[k + 1], names[k + 1], units[k]) for k in group]
    first, last = group[0], group[-1] + 1
    sentence = (
        f"The input x is {names[first]}, and the output y is {names[last]} "
        f"({describe_unit(trace.values[last], units[last])}). {_sentences(lines)}"
    )
    if path.weight.layer in group:
        value, _ = trace.value_and_gradient(path.weight)
        sentence += f" Our weight w = {number(value)} is used here."
    return Step(Phase.FORWARD, f"Forward: {_words(lines)}", group, lines, sentence)


def _backward(trace: Trace, path: Path, layers: list[int]) -> Step:
    units, names = path.units, path.names
    lines = [
        workings.backward(trace, k, units[k], names[k], path.edges[k], units[k + 1]) for k in layers
    ]
    if len(lines) > 1:  # the chain rule is the same in each, so only their slopes are written
        lines = [line._replace(formula=line.formula.splitlines()[-1]) for line in lines]
    sentence = "By the chain rule, the gradient so far is multiplied by the slope ∂y/∂x. "
    sentence += _sentences(lines)
    if any(len(path.edges[k].units) > 1 for k in layers):
        sentence += " A value that feeds several outputs adds up the gradients of all those paths."
    return Step(Phase.BACKWARD, f"Backward: {_words(lines)}", layers, lines, sentence)


def _gradient(trace: Trace, path: Path, other_paths: float) -> Step:
    index = path.weight.layer
    line = workings.weight_gradient(trace, path.weight, path.edges[index], path.units[index + 1])
    _, gradient = trace.value_and_gradient(path.weight)
    meaning = (
        f"If w grows, the loss {'rises' if gradient > 0 else 'falls'}."
        if gradient
        else "It is 0: for this sample, a small change of w does not change the loss."
    )
    if other_paths:
        meaning += (
            f" The factors of our one path, below, multiply to {number(gradient - other_paths)}. "
            f"All other paths from w to L add {number(other_paths)}."
        )
    title = "Backward: the gradient of w"
    return Step(Phase.BACKWARD, title, [index], [line], f"{line.sentence} {meaning}")


def _check(trace: Trace, weight: Weight) -> tuple[Step, float]:
    check, (_, gradient) = trace.numerical_derivative(weight), trace.value_and_gradient(weight)
    above, below = (number(loss, digits=13) for loss in check)
    lines = [
        Working("backpropagation", "the chain rule", f"∂L/∂w = {factor(gradient, lit=True)}"),
        Working(
            "numerical",
            "(L(w + h) − L(w − h)) / (2 h)",
            f"∂L/∂w ≈ ({above} − {below}) / ({number(2 * NUDGE)}) = {result(check.slope)}",
        ),
    ]
    agree = math.isclose(gradient, check.slope, rel_tol=_AGREEMENT, abs_tol=_ROUNDING)
    count = trace.network.parameters.size
    sentence = f"We change w by a small h = {number(NUDGE)} each way, and measure the loss. " + (
        f"The two agree. To measure all {count:,} gradients would take {2 * count:,} forward "
        "passes. Backpropagation found them all in one backward pass."
        if agree
        else "The two differ. Either a value lies at a corner, such as ReLU's at 0 or a tie "
        "in a pool, where there is no single slope, or a layer's backward pass is wrong."
    )
    return Step(
        Phase.CHECK, "Check: measure the slope", [weight.layer], lines, sentence
    ), check.slope


def _update(trace: Trace, weight: Weight, classes: tuple[str, ...], rate: float) -> Step:
    (w, dw), (loss, probabilities) = trace.value_and_gradient(weight), trace.after_step(rate)
    before, after = trace.probabilities[trace.label], probabilities[trace.label]
    lines = [
        Working(
            "update",
            "w ← w − η · ∂L/∂w",
            f"w ← {number(w)} − {number(rate)} × {factor(dw, lit=True)} = {result(w - rate * dw)}",
        ),
        Working("loss", "with all weights updated", f"L: {number(trace.loss)} → {result(loss)}"),
    ]
    sentence = (
        "Every weight takes a step against its gradient. The learning rate η sets the size of the "
        f"step. The probability of “{classes[trace.label]}” goes from {before:.2%} to {after:.2%}. "
        + ("" if loss <= trace.loss else "The step was too large, so the loss rose: lower η. ")
        + "This happens on a copy; the model is not changed."
    )
    return Step(Phase.UPDATE, "The update", [weight.layer], lines, sentence)


def _words(lines: list[Working]) -> str:
    return ", ".join(line.subject for line in lines)


def _sentences(lines: list[Working]) -> str:
    return " ".join(dict.fromkeys(line.sentence for line in lines))
