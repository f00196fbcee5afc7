"""Cuts a piece of writing out of a page, straightened and without its neighbours."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkprop.model.arrays import Integers, Pixels
from inkprop.model.ink.box import Box
from inkprop.model.ink.filters import dilated
from inkprop.model.reading.page.pieces import Piece
from inkprop.model.reading.page.writing import Writing

_MARGIN = 0.25  # symbol heights of paper around the ink
_FEWEST = 5  # symbols that are needed to fit a line's slope
_TAILED = 1.3  # symbol heights; a short number that is taller has tails
_PAPER = 255


@dataclass(frozen=True, eq=False)
class Crop:
    grey: Pixels
    left: int
    tops: Integers  # the sheet's row at the top of each column
    rows: Integers  # how far below that each of its rows starts, and where the last one ends

    def in_sheet(self, box: Box) -> Box:
        above = int(self.tops[min(max(int(box.x), 0), len(self.tops) - 1)])
        top, bottom = np.interp([box.top, box.bottom], range(len(self.rows)), self.rows).tolist()
        return Box(box.left + self.left, top + above, box.right + self.left, bottom + above)


def cut(writing: Writing, piece: Piece) -> Crop:
    boxes = writing.marks.boxes[piece.marks]
    margin = max(2, round(_MARGIN * piece.size))
    columns = np.arange(boxes[:, 0].min() - margin, boxes[:, 2].max() + margin)
    course = _course(writing, piece, columns)
    drops = course[(boxes[:, 0] + boxes[:, 2]) // 2 - columns[0]]
    top, bottom = (boxes[:, 1] - drops).min(), (boxes[:, 3] - drops).max()
    # A dash by itself keeps the height of a symbol, or it would be enlarged to a blot.
    spare = margin + max(0, round(0.8 * piece.size - (bottom - top)) // 2)
    window = (
        int(columns[0]),
        int(top - spare),
        len(columns),
        int(bottom - top + 2 * spare + course.max()),
    )
    labels, ink = _window(writing.marks.labels, *window), _window(writing.ink, *window)
    is_own = np.zeros(len(writing.marks) + 1, bool)
    is_own[piece.marks + 1] = True
    own = is_own[labels]
    # Pale ink close to the writing stays, since it may be a weak part of a stroke.
    if (others := (labels > 0) & ~own).any():
        ink *= dilated(own, 3, 3) | ~dilated(others, 5, 5)
    if course.any():
        ink = np.take_along_axis(ink, np.arange(len(ink) - course.max())[:, None] + course, axis=0)
    rows = _rows(boxes[:, 1::2] - drops[:, None] - window[1], len(ink), piece.size)
    if len(rows) <= len(ink):
        ink = (np.add.reduceat(ink, rows[:-1], dtype=int) // np.diff(rows)[:, None]).astype(
            np.uint8
        )
    return Crop(_PAPER - ink, window[0], window[1] + course, rows)


def _rows(spans: Integers, height: int, size: float) -> Integers:
    """Where each row of a crop starts. Long tails of 6, 7 and 9 are shortened by taking their
    rows in pairs, since they would leave the network little room for the other digits."""
    rows = np.arange(height + 1)
    tall = spans[spans[:, 1] - spans[:, 0] > 0.45 * size]
    if not 2 <= len(tall) <= _FEWEST or np.ptp(tall) < _TAILED * size:
        return rows
    top, bottom = tall[:, 0].max(), tall[:, 1].min()
    if bottom - top < 0.3 * size:
        return rows
    in_body = np.abs(rows - (top + bottom) / 2) < 0.7 * max(bottom - top, 0.6 * size)
    return np.flatnonzero(in_body | (rows % 2 == 0) | (rows == height))


def _window(layer: NDArray[Any], left: int, top: int, width: int, height: int) -> NDArray[Any]:
    """A copy of a rectangle, with zeros where it lies outside."""
    part = layer[max(top, 0) : top + height, max(left, 0) : left + width]
    window = np.zeros((height, width), layer.dtype)
    window[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return window


def _course(writing: Writing, piece: Piece, columns: Integers) -> Integers:
    """By how many rows a line that slopes or bends has dropped in each column."""
    marks = writing.marks
    tall = piece.marks[marks.heights[piece.marks] > 0.6 * piece.size]
    length = len(columns) / piece.size
    if len(tall) < _FEWEST or length < 6:
        return np.zeros(len(columns), np.intp)
    x = marks.x[tall]
    degree = min(4, 1 + int(length / 25), len(np.unique(x)) // _FEWEST)
    drops = np.polynomial.Polynomial.fit(x, marks.y[tall], degree)(columns.clip(x.min(), x.max()))
    steady = np.ptp(drops) < 0.25 * piece.size
    course: Integers = np.rint((drops - drops.min()) * (not steady)).astype(np.intp)
    return course
