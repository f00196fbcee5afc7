"""A check on the line network, which sometimes passes over a clear decimal point."""

import numpy as np

from inkprop.model.formats import DIGITS
from inkprop.model.ink.box import Box, around
from inkprop.model.reading.answer import GUESS, Number, Symbol
from inkprop.model.reading.page.pieces import Piece
from inkprop.model.reading.page.writing import Writing

_LARGEST = 0.35  # symbol heights
_ROUND = 2.1  # a point is less than so many times as long as it is wide
_DARK = 0.6  # of the darkness of the writing beside it
_LEADING = 0.6  # symbol heights between a point and a number that starts with it, at most
_SAME = 1.3  # a symbol that is no more than so many times as large as a point is that point
_HIGHEST = 0.3  # of the way down its neighbours


def points_in(writing: Writing, piece: Piece) -> list[Box]:
    """The dots of the pen that stand free between the piece's symbols, in the sheet's pixels."""
    marks, members = writing.marks, piece.marks
    tall = members[marks.heights[members] > 0.5 * piece.size]
    breadths = np.minimum(marks.widths[members], marks.heights[members])
    dots = members[marks.sizes[members] < np.minimum(_LARGEST * piece.size, _ROUND * breadths)]
    if len(tall) < 2 or not len(dots):
        return []
    pen, points = writing.pen(tall), []
    for dot in dots[marks.areas[dots] > 0.8 * pen**2]:
        offsets = marks.x[tall] - marks.x[dot]
        nearest = tall[abs(offsets).argmin()]
        is_free = (abs(offsets) > 0.4 * marks.widths[tall]).all()
        is_low = marks.y[dot] > marks.boxes[nearest, 1] + _HIGHEST * min(
            marks.heights[nearest], piece.size
        )
        if is_free and is_low and marks.darkness[dot] > _DARK * marks.darkness[nearest]:
            points.append(Box(*marks.boxes[dot].tolist()))
    return points


def with_point(number: Number, points: list[Box]) -> Number:
    """A number of digits alone gets the one point that lies in or before it, and is then unsure."""
    symbols, box = number.symbols, number.box
    if not all(symbol.text in DIGITS for symbol in symbols):
        return number
    start = box.left - _LEADING * min(symbol.box.height for symbol in symbols)
    inside = [point for point in points if start < point.x < symbols[-1].box.x]
    if len(inside) == 1:
        (point,) = inside
        # The network may have read the point itself as a digit.
        digits = [symbol for symbol in symbols if symbol.box.size > _SAME * point.size]
        place = sum(symbol.box.x < point.x for symbol in digits)
        symbols = (*digits[:place], Symbol(".", GUESS, point), *digits[place:])
        box = around([box, point])
    return Number(symbols, min(number.confidence, GUESS), box) if inside else number
