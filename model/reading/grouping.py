"""Chooses which pieces of a line make up each digit.

Every run of neighbouring pieces has a cost as a digit, from its shape and from how sure the
network is of it, and every boundary has a cost too. Dynamic programming finds the cheapest way
through the line. The costs are roughly negative logarithms of probabilities; their weights were
fitted to real numbers, single digits and letters.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.ink.box import Box, around
from inkprop.model.reading.cuts import Piece, pieces_of
from inkprop.model.reading.lines import Line
from inkprop.model.reading.marks import box_of, distance

Judge: TypeAlias = Callable[[Sequence[Piece]], Floats]
"""Gives the probabilities (N, classes) for N groups of marks."""

# Lengths are shares of the height of the writing.
_LONGEST_RUN = 12  # pieces
_MOST_MARKS = 40  # in one piece
_WIDEST_GAP = 0.4  # inside a digit
_TOUCHING = 0.08


def digits_of(line: Line, judge: Judge) -> list[Piece]:
    """The marks of each digit, from left to right."""
    height = line.height
    pieces = pieces_of(line.marks, height, is_clear=lambda mark: bool(judge([[mark]]).max() > 0.95))
    boxes = [box_of(piece) for piece in pieces]
    runs = _runs(boxes, height)
    if len(runs) == len(pieces):
        return pieces
    if any(len(piece) > _MOST_MARKS for piece in pieces):  # a scribble, and not worth the search
        return [line.marks]
    shared = {piece for start, stop in runs if stop - start > 1 for piece in range(start, stop)}
    contested = [(start, stop) for start, stop in runs if start in shared]
    beliefs = judge([_joined(pieces[start:stop]) for start, stop in contested])
    doubts = dict(zip(contested, map(_doubt, beliefs), strict=True))
    inner = (_boundary(pieces, boxes, at, height) for at in range(1, len(pieces)))
    splits, touches = zip((0.0, 0.0), *inner, (0.0, 0.0), strict=True)
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for start, stop in runs:
        cost = best[start][0] + doubts.get((start, stop), 0) + splits[stop]
        cost += _misshapen(boxes[start:stop], height, max(touches[start], touches[stop]))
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
            if gap > _WIDEST_GAP * height or (box.width > 2.4 * box.height and gap > 0):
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
    return -math.log(1.02 - junk) - 1.3 * math.log(belief.max())


def _misshapen(boxes: list[Box], height: float, touch: float) -> float:
    """The cost of a run's shape. `touch`, from 0 to 1, is how nearly it meets a neighbour."""
    box = around(boxes)
    width = box.width / max(box.height, height)
    too_short = 5 * max(0, 0.6 - box.height / height)
    too_wide = 2 * max(0, width - 1) + 8 * max(0, width - 1.6)
    # A bare stroke that touches its neighbour is seldom a 1, and more likely part of a K or an H.
    bare = 5.5 * touch * (box.width < 0.3 * height)
    gaps = 0.0
    for at in range(1, len(boxes)):
        left, right = around(boxes[:at]), around(boxes[at:])
        both_tall = min(1, min(left.height, right.height) / height / 0.7) ** 2
        gaps += 10 * both_tall * max(0, (right.left - left.right) / height + 0.04)
    return 0.2 + too_short + too_wide + bare + gaps


def _boundary(pieces: list[Piece], boxes: list[Box], at: int, height: float) -> tuple[float, float]:
    """The cost of a new digit's beginning at a piece, and how nearly the inks touch there."""
    # Neighbouring digits are level with each other, while the two strokes of a 4 step down.
    drop = min(boxes[at].top - boxes[at - 1].top, boxes[at].bottom - boxes[at - 1].bottom)
    step = 6 * min(max(0, drop / height - 0.15), 0.5)
    before, after = slice(max(0, at - 3), at), slice(at, at + 3)
    overlap = (around(boxes[before]).right - around(boxes[after]).left) / height
    if overlap < -2 * _TOUCHING:
        return step, 0.0
    these, those = ([mark for piece in pieces[side] for mark in piece] for side in (before, after))
    touch = math.exp(-((distance(these, those) / height / _TOUCHING) ** 2))
    cut = 0.0
    if {mark.whole for mark in these if mark.whole} & {mark.whole for mark in those}:
        # One stroke is seldom two digits, but in a picture, any that touch are one patch.
        cut = 3.0 if these[0].darkness is None else 0.6
    return step + cut + touch + 2 * max(0, overlap) + 8 * max(0, overlap - 0.3), touch
