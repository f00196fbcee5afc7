"""How a layer writes out its mathematics for the Inspect page.

In these texts, `x_{i}` has a subscript, `e^{x}` has an exponent, and `⟦0.5⟧` is highlighted.
"""

from typing import NamedTuple, SupportsFloat, TypeAlias

import numpy as np

from inkprop.model.arrays import Floats, Mask

Place: TypeAlias = tuple[int, ...]
"""Where a unit is in one sample's values: (unit,) or (channel, row, column)."""

MOST_TERMS = 4  # of a sum that is written out in full


class Formulas(NamedTuple):
    """x is the layer's input, y is its output, and w is one of its parameters."""

    forward: str
    about: str  # what the layer does, and what the other symbols mean
    slope: str = ""  # what ∂y/∂x equals
    about_slope: str = ""
    weight_slope: str = ""  # what ∂y/∂w equals


MOVED = "1", "The gradient goes back unchanged, to the place that the value came from."


def number(value: SupportsFloat) -> str:
    digits, _, exponent = f"{float(value) + 0:.4g}".partition("e")
    return (f"{digits}·10^{{{int(exponent)}}}" if exponent else digits).replace("-", "−")


def factor(value: SupportsFloat, lit: bool = False) -> str:
    """A number that can stand after a sign."""
    text = f"⟦{number(value)}⟧" if lit else number(value)
    return f"({text})" if float(value) < 0 else text


def weighted_sum(a: Floats, b: Floats, lit: Mask, others: str = "more terms") -> str:
    """Σ a·b. A long sum shows the product that is `lit`, or the largest two, and then the rest."""
    a, b, lit = np.ravel(a), np.ravel(b), np.ravel(lit)
    order = np.lexsort((-np.abs(a * b), ~lit))
    shown, rest = np.split(order, [1 if lit.any() else 2])
    if len(a) <= MOST_TERMS:
        shown, rest = np.sort(order), order[:0]
    terms = [f"{factor(a[i])} × {factor(b[i], lit[i])}" for i in shown]
    if len(rest):
        terms.append(f"{factor(a[rest] @ b[rest])} [{len(rest):,} {others}]")
    return " + ".join(terms) or "0"
