"""Puts the two networks' evidence together, into symbols and numbers with a confidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.formats import DIGITS, SYMBOLS, UNKNOWN
from inkprop.model.ink.box import around
from inkprop.model.reading.answer import Belief, Line, Number, Symbol
from inkprop.model.reading.decoding import Found
from inkprop.model.reading.line_ink import Piece
from inkprop.model.reading.naming import Seen
from inkprop.model.reading.spacing import spaces

# Each network's probabilities are raised to a power and multiplied. The CNN counts for less in a
# picture, where its digit may be badly cut out.
_LINE_POWER, _DRAWN_POWER, _PICTURED_POWER = 0.8, 0.7, 0.3
_FLOOR = 1e-3  # no network is ever surer than this that a digit is not there
_CLOSE = 0.15  # a second reading this likely is worth showing
_NO_DIGIT = 0.5  # the confidence that is left in a number without a digit
_POINTS = (".", ",")


def combined(found: Found, seen: Seen | None, is_drawn: bool) -> Floats:
    """The belief in each digit, from the line network and the shipped CNN."""
    assert found.belief is not None
    if seen is None:
        return found.belief[: len(DIGITS)]
    power = _DRAWN_POWER if is_drawn else _PICTURED_POWER
    belief = (found.belief[: len(DIGITS)] + _FLOOR) ** _LINE_POWER * (
        seen.probabilities + _FLOOR
    ) ** power
    return np.asarray(belief / belief.sum())


def symbol_from(
    belief: Floats,
    classes: Sequence[str],
    piece: Piece,
    seen: Seen | None,
    found: Found | None = None,
) -> Symbol:
    second, best = np.argsort(belief)[-2:].tolist()
    certainty = piece.explained * (found.certainty if found else 1.0)
    rivals = [(classes[second], certainty * float(belief[second]))]
    rival = max(rivals + ([found.rival] if found and found.rival else []), key=lambda r: r[1])
    image, probabilities = seen or (None, None)
    close = rival if rival[1] >= _CLOSE else None
    confidence = certainty * float(belief[best])
    return Symbol(classes[best], confidence, piece.box, close, image, probabilities, piece.strokes)


def sign_from(found: Found, piece: Piece, following: str) -> Symbol:
    assert found.belief is not None
    symbol = symbol_from(found.belief, SYMBOLS, piece, None, found)
    # Point or comma, the value is the same, unless it might mark the thousands.
    digits = len(following) - len(following.lstrip("".join(DIGITS)))
    if symbol.text in _POINTS and digits != 3:
        return replace(symbol, confidence=piece.explained * found.certainty)
    return symbol


def line_from(
    symbols: list[Symbol], doubts: Sequence[tuple[int, float]] = (), belief: Belief | None = None
) -> Line:
    """Each of the `doubts` is how sure it is that nothing stands before the symbol at some index."""
    if len(symbols) > 1 and symbols[-1].text in _POINTS:  # a full stop changes no value
        symbols = symbols[:-1]
    if not symbols:
        return Line((), float(np.prod([certainty for _, certainty in doubts])), belief)
    starts = np.cumsum(spaces([s.text for s in symbols], [s.box for s in symbols])).tolist()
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
    return Line(numbers, float(np.prod([number.confidence for number in numbers])), belief)


def _number(symbols: list[Symbol], sure: float) -> Number:
    confidence = sure * float(np.prod([symbol.confidence for symbol in symbols]))
    texts = {symbol.text for symbol in symbols}
    if texts <= set(SYMBOLS) - set(DIGITS) and texts != {"-"}:
        confidence *= _NO_DIGIT
    return Number(tuple(symbols), confidence, around(symbol.box for symbol in symbols))
