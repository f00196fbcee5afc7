"""Chooses which pieces of a line make up each digit.

Every run of neighbouring pieces has a cost as a digit, from its shape and from how sure the
network is of it, and every boundary has a cost too. Dynamic programming finds the cheapest way
through the line. The costs are roughly negative logarithms of probabilities.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.box import Box, around
from inkprop.model.reading.cuts import Piece, pieces_of
from inkprop.model.reading.lines import typical_height
from inkprop.model.reading.marks import Mark, box_of, distance

Judge: TypeAlias = Callable[[Sequence[Piece]], Floats]
"""Gives the probabilities (N, classes) for N groups of marks."""

_LONGEST_RUN = 12
K = dict(
    gap=0.4,
    junk=0.02,
    doubt=0.6,
    cut=3.0,
    touch=2.5,
    reach=0.08,
    overlap=3.0,
    short=8.0,
    tall=0.6,
    inner=10.0,
    free=0.04,
    wide=1.5,
    each=0.3,
    step=6.0,
    wider=8.0,
    limit=1.6,
    pixcut=1.0,
    pixtouch=1.0,
)


def digits_of(line: Sequence[Mark], judge: Judge) -> list[Piece]:
    """The marks of each digit, from left to right."""
    height = typical_height(np.array([m.box for m in line]), np.array([m.amount for m in line]))
    pieces = pieces_of(line, height or box_of(line).size)
    boxes = [box_of(piece) for piece in pieces]
    runs = _runs(boxes, height)
    if len(runs) == len(pieces):
        return pieces
    contested = [(a, b) for a, b in runs if any(c <= a < d and d - c > 1 for c, d in runs)]
    beliefs = judge([_joined(pieces[start:stop]) for start, stop in contested])
    doubts = dict(zip(contested, map(_doubt, beliefs), strict=True))
    boundaries = [_boundary(pieces, boxes, at, height) for at in range(1, len(pieces))] + [0.0]
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for start, stop in runs:
        cost = best[start][0] + doubts.get((start, stop), 0) + boundaries[stop - 1]
        cost += _misshapen(boxes[start:stop], height)
        best[stop] = min(best.get(stop, (math.inf, 0)), (cost, start))
    digits, stop = [], len(pieces)
    while stop:
        start = best[stop][1]
        digits.append(_joined(pieces[start:stop]))
        stop = start
    return digits[::-1]


def _runs(boxes: list[Box], height: float) -> list[tuple[int, int]]:
    """The (start, stop) of each run of pieces that could be one digit."""
    runs = []
    for start, box in enumerate(boxes):
        runs.append((start, start + 1))
        for stop in range(start + 1, min(len(boxes), start + _LONGEST_RUN)):
            gap, box = boxes[stop].left - box.right, around([box, boxes[stop]])
            if gap > K["gap"] * height or (box.width > 2.4 * box.height and gap > 0):
                break
            runs.append((start, stop + 1))
    return runs


def _joined(pieces: Sequence[Piece]) -> Piece:
    """One piece, in which a mark that was cut, and is all here again, is whole again."""
    marks = [mark for piece in pieces for mark in piece]
    for whole in {mark.whole for mark in marks if mark.whole}:
        parts = [mark for mark in marks if mark.whole is whole]
        if sum(part.amount for part in parts) > 0.93 * whole.amount:
            marks = [whole, *(mark for mark in marks if mark.whole is not whole)]
    return sorted(marks, key=lambda mark: mark.box)


def _doubt(belief: Floats) -> float:
    """High for ink that is no digit, which a network shows by believing in every class alike."""
    junk = min(1.0, float(np.sort(belief)[: len(belief) // 2].mean()) * len(belief))
    return -math.log(1 - junk + K["junk"]) - K["doubt"] * math.log(belief.max())


def _misshapen(boxes: list[Box], height: float) -> float:
    """High for a run that is short, wide, or has gaps in it."""
    box = around(boxes)
    cost = K["each"] + K["short"] * max(0, K["tall"] - box.height / height)
    cost += K["wide"] * max(0, box.width / max(box.height, height) - 1)
    cost += K["wider"] * max(0, box.width / max(box.height, height) - K["limit"])
    for at in range(1, len(boxes)):
        left, right = around(boxes[:at]), around(boxes[at:])
        both_tall = min(1, min(left.height, right.height) / height / 0.7) ** 2
        cost += K["inner"] * both_tall * max(0, (right.left - left.right) / height + K["free"])
    return cost


def _boundary(pieces: list[Piece], boxes: list[Box], at: int, height: float) -> float:
    """The cost of a new digit's beginning at a piece: high where inks touch or overlap."""
    before, after = slice(max(0, at - 3), at), slice(at, at + 3)
    left, right = around(boxes[before]), around(boxes[after])
    # Neighbouring digits are level with each other, while the two strokes of a 4 step down.
    step = min(boxes[at].top - boxes[at - 1].top, boxes[at].bottom - boxes[at - 1].bottom)
    cost = K["step"] * min(max(0, step / height - 0.15), 0.5)
    if right.left - left.right > K["reach"] * 2 * height:
        return cost
    these, those = ([mark for piece in pieces[side] for mark in piece] for side in (before, after))
    cut = {mark.whole for mark in these if mark.whole} & {mark.whole for mark in those}
    touch = math.exp(-((distance(these, those) / height / K["reach"]) ** 2))
    overlap = max(0, left.right - right.left) / height
    if these[0].darkness is not None:  # in a picture, digits that merely touch are one patch
        return cost + K["pixcut"] * bool(cut) + K["pixtouch"] * touch + K["overlap"] * overlap
    return cost + K["cut"] * bool(cut) + K["touch"] * touch + K["overlap"] * overlap
