"""Where one number ends and the next begins."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from inkprop.model.formats import DIGITS, UNKNOWN
from inkprop.model.ink.box import Box

# Shares of the height of the writing.
_WIDE = 1.2  # such a gap always separates two numbers, unless it is usual in its line
_NARROW = 0.7  # such a gap never does
_BESIDE_WORD = 0.3
_STANDS_OUT = 2.3  # times the usual gap of the line

_NO_SPACE_AFTER = set("+×÷=/:($-.")
_NO_SPACE_BEFORE = set("×÷=/:)%.,")


def spaces(texts: Sequence[str], boxes: Sequence[Box]) -> list[float]:
    """The gap before each symbol, where more than 1 is a space. A sum or a date is one number."""
    if len(boxes) < 2:
        return [0.0] * len(boxes)
    heights = [box.height for text, box in zip(texts, boxes, strict=True) if text in DIGITS]
    height = median(heights or [box.height for box in boxes]) or 1.0
    gaps = [(right.left - left.right) / height for left, right in pairwise(boxes)]
    usual = sorted(gaps)[int(0.4 * (len(gaps) - 1))]
    # If all gaps are wide, each is a space. Otherwise a space must be much wider than the rest.
    widest = _WIDE if len(gaps) == 1 or usual > _WIDE else max(_NARROW, _STANDS_OUT * usual)
    found = [0.0]
    for before, after, gap, next_gap in zip(
        texts, texts[1:], gaps, [*gaps[1:], math.inf], strict=False
    ):
        if UNKNOWN in (before, after):
            found.append(gap / _BESIDE_WORD)
        elif before in _NO_SPACE_AFTER or after in _NO_SPACE_BEFORE:
            found.append(gap / (2 * widest) if "." in (before, after) else 0.0)
        elif after in "+-":  # it begins a number if it stands much nearer to what follows
            found.append(gap / max(widest, _STANDS_OUT * max(next_gap, 0.3)))
        else:
            found.append(gap / widest)
    return found
