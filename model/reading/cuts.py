"""Where a line might be divided into digits."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.marks import Mark, box_of

Piece: TypeAlias = list[Mark]
"""Ink that stays together. A digit is one piece, or several neighbours."""

_WIDE = 0.9  # of the writing's height; a mark this wide may be several digits
_NARROWEST = 0.22
_SLANTS = (0.0, 0.2, -0.15, 0.4)
_MOST_CUTS = 40


def pieces_of(line: Sequence[Mark], height: float) -> list[Piece]:
    """The line's ink from left to right, with wide marks cut where they are thinnest."""
    pieces = [piece for mark in line for piece in _cut(mark, height)]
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


def _cut(mark: Mark, height: float) -> list[Piece]:
    box = mark.box
    if box.width < _WIDE * min(height, 1.2 * box.height) or box.height < 0.55 * height:
        return [[mark]]
    if mark.darkness is None and mark.amount < 1.5 * box.width:  # a dash, not joined-up digits
        return [[mark]]
    x, y = (mark.outline if mark.darkness is None else mark.points).T
    options = [_valleys((x + slant * (y - box.y)) / box.height) for slant in _SLANTS]
    best = int(
        np.argmin([ink + 0.1 * abs(s) for (_, ink), s in zip(options, _SLANTS, strict=True)])
    )
    cuts, across = options[best][0], (x + _SLANTS[best] * (y - box.y)) / box.height
    if not cuts:
        return [[mark]]
    bounds = pairwise([-np.inf, *cuts, np.inf])
    pieces = (mark.part((across >= start) & (across < stop)) for start, stop in bounds)
    return [piece for piece in pieces if piece]


def _valleys(across: Floats) -> tuple[list[float], float]:
    """Places with little ink above and below them, and their mean ink beside the usual."""
    low, width = across.min(), np.ptp(across)
    bins = int(np.clip(width * 24, 3, 1000))
    places = low + (np.arange(bins) + 0.5) * width / bins
    ink = np.convolve(np.histogram(across, bins)[0], [1, 2, 1], "same") * bins / len(across) / 4
    open_ = (places > low + 0.1) & (places < low + width - 0.1)
    cuts, inks = [], []
    while open_.any() and len(cuts) < min(_MOST_CUTS, 3 * width):
        thinnest = int(np.where(open_, ink, np.inf).argmin())
        cuts.append(float(places[thinnest]))
        inks.append(ink[thinnest])
        open_ &= np.abs(places - places[thinnest]) > _NARROWEST
    return sorted(cuts), float(np.mean(inks)) if inks else np.inf
