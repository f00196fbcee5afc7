"""Puts the two networks' evidence together, into symbols and numbers with a confidence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import accumulate
from operator import itemgetter

import numpy as np

from inkprop.model.formats import DIGITS, SYMBOLS, UNKNOWN
from inkprop.model.ink.box import around
from inkprop.model.reading.answer import Belief, Line, Number, Symbol
from inkprop.model.reading.decoding import Found
from inkprop.model.reading.line_ink import Piece
from inkprop.model.reading.naming import Seen
from inkprop.model.reading.spacing import spaces

# Each network's probabilities are raised to a power and multiplied. The CNN counts for less in a
# picture, where its digit may be badly cut out.
_DRAWN_POWERS, _PICTURED_POWERS = (0.7, 0.6), (0.9, 0.3)
_FIT_POWER = 0.12  # so that a digit with a loose dot is just unsure
_FLOOR = 1e-3  # no network is ever surer than this that a digit is not there
_CLOSE = 0.15  # a second reading this likely is worth showing
_GUESS = 0.6  # the confidence that is left where a threshold decided, or a number has no digit
_TALLEST_STOP = 0.55  # of the digit before it
_CLOSE_GAP = 0.06  # a gap this near to the width of a space may be one or not
_POINTS = (".", ",")


def combined(found: Found, seen: Seen | None, is_drawn: bool) -> Mapping[str, float]:
    """The belief in each digit, from the line network and the shipped CNN."""
    if seen is None:
        return found.belief
    line_power, cnn_power = _DRAWN_POWERS if is_drawn else _PICTURED_POWERS
    line = np.array([found.belief.get(digit, 0.0) for digit in DIGITS])
    belief = (line + _FLOOR) ** line_power * (seen.probabilities + _FLOOR) ** cnn_power
    return dict(zip(DIGITS, (belief / belief.sum()).tolist(), strict=True))


def symbol_from(
    belief: Mapping[str, float], piece: Piece, seen: Seen | None = None, found: Found | None = None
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


def line_from(
    symbols: list[Symbol], doubts: Sequence[tuple[int, float]] = (), belief: Belief | None = None
) -> Line:
    """Each of the `doubts` is how sure it is that nothing stands before the symbol at some index."""
    if len(symbols) > 1 and symbols[-1].text in _POINTS:  # a full stop changes no value
        *symbols, stop = symbols
        is_tall = stop.box.height > _TALLEST_STOP * symbols[-1].box.height  # it may be a 1
        doubts = [*doubts, (len(symbols), stop.confidence * (_GUESS if is_tall else 1))]
    if not symbols:
        return Line((), math.prod(certainty for _, certainty in doubts), belief)
    gaps = spaces([s.text for s in symbols], [s.box for s in symbols])
    starts = list(accumulate((int(gap > 1) for gap in gaps)))
    doubts = [*doubts, *((k, _GUESS) for k, gap in enumerate(gaps) if abs(gap - 1) < _CLOSE_GAP)]
    groups: list[list[Symbol]] = [[] for _ in range(starts[-1] + 1)]
    sure = [1.0] * len(groups)
    for symbol, number in zip(symbols, starts, strict=True):
        if symbol.text == UNKNOWN and groups[number] and groups[number][-1].text == UNKNOWN:
            last = groups[number].pop()
            both = [*last.strokes, *symbol.strokes]
            symbol = replace(last, box=around([last.box, symbol.box]), strokes=both)
        groups[number].append(symbol)
    for index, certainty in doubts:
        for number in set(starts[max(0, min(index, len(starts)) - 1) : index + 1]):
            sure[number] *= certainty
    numbers = tuple(map(_number, groups, sure))
    return Line(numbers, math.prod(number.confidence for number in numbers), belief)


def _number(symbols: list[Symbol], sure: float) -> Number:
    confidence = sure * math.prod(symbol.confidence for symbol in symbols)
    texts = {symbol.text for symbol in symbols}
    if texts <= set(SYMBOLS) - set(DIGITS) and texts != {"-"}:
        confidence *= _GUESS
    return Number(tuple(symbols), confidence, around(symbol.box for symbol in symbols))
