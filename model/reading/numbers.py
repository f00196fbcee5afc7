"""Groups a line's symbols into numbers, each with the confidence that all of it is right."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from inkprop.model.formats import DIGITS, POINTS, UNKNOWN
from inkprop.model.ink.box import around
from inkprop.model.reading.answer import GUESS, Belief, Line, Number, Symbol, merged_words
from inkprop.model.reading.spacing import spaces

_TALLEST_STOP = 0.55  # of the digit before it
_CLOSE_GAP = 0.02  # a gap this near to the width of a space may be one or not


def line_from(
    symbols: list[Symbol], doubts: Sequence[tuple[int, float]] = (), belief: Belief | None = None
) -> Line:
    """`doubts` are indices of symbols, each with how sure it is that nothing stands before it."""
    if len(symbols) > 1 and symbols[-1].text in POINTS:  # a full stop changes no value
        *symbols, stop = symbols
        is_tall = stop.box.height > _TALLEST_STOP * symbols[-1].box.height  # it may be a 1
        doubts = [*doubts, (len(symbols), stop.confidence * (GUESS if is_tall else 1))]
    if not symbols:
        return Line((), math.prod(certainty for _, certainty in doubts), belief)
    gaps = spaces([s.text for s in symbols], [s.box for s in symbols])
    starts = list(accumulate(int(gap > 1) for gap in gaps))
    doubts = [*doubts, *((k, GUESS) for k, gap in enumerate(gaps) if abs(gap - 1) < _CLOSE_GAP)]
    groups: list[list[Symbol]] = [[] for _ in range(starts[-1] + 1)]
    sure = [1.0] * len(groups)
    for symbol, number in zip(symbols, starts, strict=True):
        groups[number].append(symbol)
    for index, certainty in doubts:
        for number in set(starts[max(0, min(index, len(starts)) - 1) : index + 1]):
            sure[number] *= certainty
    for number, group in enumerate(groups):
        texts = {symbol.text for symbol in group}
        if UNKNOWN in texts:  # a digit in a word is most likely a letter
            group[:] = [replace(each, confidence=GUESS * each.confidence) for each in group]
        sure[number] *= GUESS if texts.isdisjoint(DIGITS) and texts != {"-"} else 1
    numbers = tuple(map(_joined, groups, sure))
    return Line(numbers, math.prod(number.confidence for number in numbers), belief)


def row_from(symbols: list[Symbol]) -> Line:
    """For a model of other classes. Names of one letter join up into words, and others don't."""
    gaps = spaces(["0"] * len(symbols), [symbol.box for symbol in symbols])
    groups: list[list[Symbol]] = []
    for symbol, gap in zip(symbols, gaps, strict=True):
        if groups and gap <= 1 and len(symbol.text) == len(groups[-1][-1].text) == 1:
            groups[-1].append(symbol)
        else:
            groups.append([symbol])
    numbers = tuple(map(_joined, groups))
    return Line(numbers, math.prod(number.confidence for number in numbers))


def _joined(symbols: list[Symbol], sure: float = 1.0) -> Number:
    confidence = sure * math.prod(symbol.confidence for symbol in symbols)
    return Number(merged_words(symbols), confidence, around(symbol.box for symbol in symbols))
