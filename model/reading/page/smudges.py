"""Pale ink may be pencil or blurred print. It may also be a smudge, or show through the paper."""

import numpy as np

from inkprop.model.reading.answer import GUESS, Line
from inkprop.model.reading.page.marks import CLEAR_INK
from inkprop.model.reading.page.pieces import Piece
from inkprop.model.reading.page.writing import Writing

_PALE = 0.55  # of the usual darkness
_SAME_INK = 1.5  # writing that is up to so many times as dark may be in the same ink
_FEWEST = 3  # sure readings in a pale ink, which show that it is used for writing
_CERTAIN = 0.98  # the confidence that other pale ink needs, to be kept
_LOWEST, _TALLEST = 0.6, 1.8  # symbol heights


def is_pale(piece: Piece, writing: Writing) -> bool:
    return _darkness(piece, writing) < min(_PALE * writing.sheet.darkness, 0.6 * CLEAR_INK)


def without_smudges(lines: dict[Piece, Line], writing: Writing) -> dict[Piece, Line]:
    """Pale ink is unsure unless other writing is as pale. If it also reads badly, it is dropped."""

    def is_sure(piece: Piece) -> bool:
        numbers = lines[piece].numbers
        return bool(numbers) and not any(number.unsure for number in numbers)

    def has_symbol_height(piece: Piece) -> bool:
        return _LOWEST < writing.box(piece.marks).height / piece.size < _TALLEST

    pale = [piece for piece in lines if lines[piece].numbers and is_pale(piece, writing)]
    if not pale:
        return lines
    inks = np.sort([_darkness(p, writing) for p in lines if is_sure(p) and has_symbol_height(p)])
    kept = dict(lines)
    for piece in pale:
        is_known_ink = inks.searchsorted(_SAME_INK * _darkness(piece, writing)) >= _FEWEST
        if not (has_symbol_height(piece) and (is_known_ink or lines[piece].confidence > _CERTAIN)):
            kept[piece] = Line((), GUESS)
        elif not is_known_ink:
            piece.doubtful = True
    return kept


def _darkness(piece: Piece, writing: Writing) -> float:
    return float(writing.marks.darkness[piece.marks].max())
