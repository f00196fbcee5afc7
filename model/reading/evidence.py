"""Puts the two networks' evidence together, into symbols with a confidence."""

from collections.abc import Mapping
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import Symbol
from inkprop.model.reading.classifier import Classified
from inkprop.model.reading.decoding import Found
from inkprop.model.reading.line_ink import Piece

_FIT_POWER = 0.05  # so that a digit with a loose dot is just unsure
_FLOOR = 2e-4  # added to each probability, so that neither network can rule a digit out
_CLOSE = 0.15  # a second reading this likely is worth showing


class Trust(NamedTuple):
    """Each network's probabilities are raised to a power, and then multiplied."""

    line_network: float
    cnn: float
    no_digit: float  # how much confidence is lost if the CNN sees no digit at all


# The CNN is best on a digit by itself, and worst on one that is cut out of a picture.
ALONE, DRAWN, PICTURED = Trust(0.3, 1.0, 0.3), Trust(0.85, 0.55, 0.05), Trust(0.9, 0.45, 0.0)


def combined(found: Found, seen: Classified, trust: Trust) -> Mapping[str, float]:
    """The belief in each digit, from the line network and the shipped CNN."""
    line = np.array([found.belief.get(digit, 0.0) for digit in DIGITS])
    belief = (line + _FLOOR) ** trust.line_network * (seen.probabilities + _FLOOR) ** trust.cnn
    # For ink that is not a digit, the CNN gives every digit about the same probability.
    alike = min(1.0, len(DIGITS) * float(np.sort(seen.probabilities)[len(DIGITS) // 2]))
    belief *= (1 - trust.no_digit * alike) / belief.sum()
    return dict(zip(DIGITS, belief.tolist(), strict=True))


def symbol_from(
    belief: Mapping[str, float],
    piece: Piece,
    seen: Classified | None = None,
    found: Found | None = None,
) -> Symbol:
    certainty = piece.fit**_FIT_POWER * (found.certainty if found else 1.0)
    best, *rivals = nlargest(
        2, ((text, certainty * p) for text, p in belief.items()), itemgetter(1)
    )
    rivals += [found.rival] if found and found.rival else []
    close = max((rival for rival in rivals if rival[1] >= _CLOSE), key=itemgetter(1), default=None)
    image, probabilities = seen or (None, None)
    return Symbol(*best, piece.box, close, image, probabilities, piece.strokes)


def sign_from(found: Found, piece: Piece, following: str) -> Symbol:
    # Point or comma, the value is the same, unless it might mark the thousands.
    digits = len(following) - len(following.lstrip("".join(DIGITS)))
    return symbol_from(found.belief if digits == 3 else {found.text: 1.0}, piece, None, found)
