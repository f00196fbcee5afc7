"""How a layer writes out its mathematics for the Inspect page.

In these texts, `x_{i}` has a subscript and `e^{x}` an exponent. `⟦0.5⟧` is highlighted, as the
number that the user has selected, `⟪0.5⟫` is a result, and `[bias]` is a note.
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


def number(value: SupportsFloat, digits: int = 4) -> str:
    text, _, exponent = f"{float(value) + 0:.{digits}g}".partition("e")
    return (f"{text}·10^{{{int(exponent)}}}" if exponent else text).replace("-", "−")


def marked(value: SupportsFloat, lit: bool = False) -> str:
    return f"⟦{number(value)}⟧" if lit else number(value)


def factor(value: SupportsFloat, lit: bool = False) -> str:
    """A number, in brackets if it is negative, so that it can follow + or ×."""
    return f"({marked(value, lit)})" if float(value) < 0 else marked(value, lit)


def weighted_sum(a: Floats, b: Floats, lit: Mask, others: str = "more terms") -> str:
    """Σ a·b. A long sum shows the term that `lit` marks, or the largest two, then the rest."""
    a, b, lit = np.ravel(a), np.ravel(b), np.ravel(lit)
    order = np.lexsort((-np.abs(a * b), ~lit))
    shown, rest = np.split(order, [1 if lit.any() else 2])
    if len(a) <= MOST_TERMS:
        shown, rest = np.sort(order), order[:0]
    terms = [f"{factor(a[i])} × {factor(b[i], lit[i])}" for i in shown]
    if len(rest):
        terms.append(f"{factor(a[rest] @ b[rest])} [{len(rest):,} {others}]")
    return " + ".join(terms) or "0"


def result(value: SupportsFloat) -> str:
    return f"⟪{number(value)}⟫"
