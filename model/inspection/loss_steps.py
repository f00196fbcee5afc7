"""The middle of the walk-through: from an output z to the loss, and the gradient ∂L/∂z."""

import numpy as np

from inkprop.model.inspection.trace import Trace
from inkprop.model.inspection.workings import Working, output_gradient
from inkprop.model.nn.formulas import MOST_TERMS, factor, marked, number, result
from inkprop.model.nn.losses import HalfSquaredError


def loss(trace: Trace, unit: int, classes: tuple[str, ...]) -> tuple[str, list[Working], str]:
    """A title, the workings and a sentence. The path ends at the output `unit`."""
    z, label = trace.values[-1], trace.label
    about = f"z is the output for “{classes[unit]}”, and the right class is “{classes[label]}”. "
    if isinstance(trace.network.loss, HalfSquaredError):
        t = np.arange(len(z)) == label
        terms = [f"({factor(z[k], k == unit)} − {int(t[k])})^{{2}}" for k in _shown(trace, unit)]
        total = _total(terms, (z - t) ** 2, _shown(trace, unit))
        formula = "L = ½ Σ_{k} (z_{k} − t_{k})^{2}"
        line = Working("loss", formula, f"L = ½ × ({total}) = {result(trace.loss)}")
        about += "The target t is 1 for the right class, and 0 for each other class k."
        return "The loss", [line], about

    powers = {k: f"e^{{{marked(z[k], k == unit)}}}" for k in _shown(trace, unit)}
    total = _total(list(powers.values()), np.exp(z), list(powers))
    lines = [
        Working(
            "softmax",
            "p = e^{z} / Σ_{k} e^{zₖ}",
            f"{'p_{right}' if k != unit else 'p'} = {powers[k]} / ({total}) = "
            + result(trace.probabilities[k]),
        )
        for k in dict.fromkeys((unit, label))
    ]
    numbers = f"L = −ln {factor(trace.probabilities[label], lit=True)} = {result(trace.loss)}"
    lines.append(Working("loss", "L = −ln p" + "_{right}" * (unit != label), numbers))
    about += (
        "Softmax turns the outputs of all classes k into probabilities p that add up to 1. "
        "The smaller the probability of the right class, the larger the loss."
    )
    return "Softmax and the loss", lines, about


def first_gradient(trace: Trace, unit: int, classes: tuple[str, ...]) -> tuple[list[Working], str]:
    """With few classes the others are shown too, as the next step will use their numbers."""
    own = output_gradient(trace, unit)
    others = [k for k in range(len(classes)) if k != unit] * (len(classes) <= MOST_TERMS)
    lines = [output_gradient(trace, k, f"z_{{{k}}}") for k in others]
    lines = [
        line._replace(subject=f"for “{classes[k]}”", numbers=_plain(line.numbers))
        for k, line in zip(others, lines, strict=True)
    ]
    sentence = (
        "Now we go back. The gradient ∂L/∂z, in orange, says how fast the loss grows with z. "
        + own.sentence
    )
    return [own._replace(subject=f"for “{classes[unit]}”"), *lines], sentence


def _shown(trace: Trace, unit: int) -> list[int]:
    count = len(trace.probabilities)
    return list(range(count) if count <= MOST_TERMS else dict.fromkeys((unit, trace.label)))


def _total(terms: list[str], values: np.ndarray, shown: list[int]) -> str:
    rest = np.delete(values, shown)
    others = [f"{number(rest.sum())} [{len(rest):,} other classes]"] * bool(len(rest))
    return " + ".join(terms + others)


def _plain(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, "⟦⟧⟪⟫")))
