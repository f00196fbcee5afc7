"""Where a line might be divided into digits."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.marks import Mark, box_of

Piece: TypeAlias = list[Mark]
"""Ink that stays together. A digit is one piece, or several neighbours."""

_WIDE = 0.8  # of the writing's height; a mark this wide may be several digits
_APART = 0.14  # the least distance between two cuts
_SLANTS = (0.0, 0.12, -0.12, 0.25)
_MOST_CUTS = 60


def pieces_of(line: Sequence[Mark], height: float, is_clear: Callable[[Mark], bool]) -> list[Piece]:
    """The line's ink from left to right. Wide marks are cut, unless they are clearly one digit."""
    wide = [mark for mark in line if _is_wide(mark, height)]
    # More wide marks than fit side by side are a scribble, or one digit drawn over and over.
    piled = sum(mark.box.width for mark in wide) > 3 * box_of(line).width
    doubtful = set() if piled else {mark for mark in wide if not is_clear(mark)}
    pieces = [piece for mark in line for piece in (_cut(mark) if mark in doubtful else [[mark]])]
    pieces.sort(key=lambda piece: _place(piece, height))
    # Someone who sketches a digit in many strokes would otherwise offer endless choices.
    joined: list[Piece] = []
    for piece in pieces:
        if joined and _place(piece, height) - _place(joined[-1][:1], height) < 0.08 * height:
            joined[-1] = joined[-1] + piece
        else:
            joined.append(piece)
    return joined


def _place(piece: Piece, height: float) -> float:
    """A dash counts from near its left end: the flag of a 5 may reach over the next digit."""
    box = box_of(piece)
    return box.left + min(box.width / 2, 0.1 * height) if box.height < 0.3 * height else box.x


def _is_wide(mark: Mark, height: float) -> bool:
    box = mark.box
    # Two digits in one stroke need a long line, and a winding one.
    too_short = mark.darkness is None and mark.amount < max(3.5 * box.height, 2.5 * box.width)
    wide = box.width > _WIDE * min(height, 1.2 * box.height)
    return wide and box.height > 0.55 * height and not too_short


def _cut(mark: Mark) -> list[Piece]:
    """Straight cuts, which lean as the writing does."""
    x, y = ((mark.outline if mark.darkness is None else mark.points) / mark.box.height).T
    across = max((x + slant * y for slant in _SLANTS), key=_uprightness)
    cuts = _waists(across, y)
    bounds = pairwise([-np.inf, *cuts, np.inf])
    pieces = (mark.part((across >= start) & (across < stop)) for start, stop in bounds)
    return [piece for piece in pieces if piece] if cuts else [[mark]]


def _uprightness(across: Floats) -> float:
    """Upright strokes pile their ink into few columns."""
    piles = np.convolve(np.bincount(((across - across.min()) * 40).astype(int)), [1, 2, 2, 1])
    return float(np.square(piles).sum())


def _waists(across: Floats, y: Floats) -> list[float]:
    """Places to cut, favouring those where the ink is short from top to bottom."""
    low, width = float(across.min()), float(np.ptp(across))
    bins = int(np.clip(width * 25, 3, 1000))
    places = low + (np.arange(bins) + 0.5) * width / bins
    column = np.minimum((across - low) / (width + 1e-9) * bins, bins - 1).astype(int)
    top, bottom = np.full(bins, y.max()), np.full(bins, y.min())
    np.minimum.at(top, column, y)
    np.maximum.at(bottom, column, y)
    ink = np.bincount(column, minlength=bins) * bins / len(y)
    thickness = (bottom - top).clip(0) + 0.2 * ink
    free = (places > low + 0.1) & (places < low + width - 0.1)
    chosen: list[int] = []
    while free.any() and len(chosen) < _MOST_CUTS:
        chosen.append(int(np.where(free, thickness, np.inf).argmin()))
        free &= np.abs(places - places[chosen[-1]]) > _APART
    return sorted(places[chosen].tolist())
