"""The shipped CNN helps to find the symbols: it can tell a digit from half of one, or from two."""

from collections.abc import Sequence

import numpy as np

from inkprop.model.formats import DIGITS, UNKNOWN
from inkprop.model.reading.decoding import Found, confidence
from inkprop.model.reading.line_ink import LineInk, Piece
from inkprop.model.reading.naming import Namer

_NO_INK = 0.02  # the fit of a symbol that has no ink of its own
_DIGIT_POWER = 1.5  # of the CNN's confidence, which is about 0.2 for what is no digit
_NEIGHBOURS = 2  # on each side, whose ink may change with a slot's reading
# The chance that ink of a digit's shape is one digit, though the line network read it as a sign,
# as a letter, or as several symbols. A sign seldom stands alone.
_IF_SIGN, _IF_LETTER, _IF_SEVERAL = 20.0, 3.0, 0.1


def pieces_of(ink: LineInk, symbols: Sequence[Found]) -> list[Piece | None]:
    places = np.maximum.accumulate([each.place for each in symbols]).tolist()
    return ink.pieces(places, [each.text for each in symbols]) if symbols else []


def fit(
    cnn: Namer, ink: LineInk, before: list[Found], own: list[Found], after: list[Found]
) -> float:
    """How well the symbols `own` and their neighbours fit their ink, from 0 to 1."""
    before, own, after = ([each for each in part if each.text] for part in (before, own, after))
    symbols = before + own + after
    near = slice(max(0, len(before) - _NEIGHBOURS), len(before) + len(own) + _NEIGHBOURS)
    pairs = list(zip(symbols, pieces_of(ink, symbols), strict=True))[near]
    digits = [piece for each, piece in pairs if piece and each.is_digit]
    sureness = [seen.probabilities.max() ** _DIGIT_POWER for seen in cnn.look(digits)]
    fits = [piece.fit if piece else _NO_INK for _, piece in pairs]
    return float(np.prod([*sureness, *fits])) if symbols else _NO_INK


def as_one_digit(cnn: Namer, ink: LineInk, whole: Piece, found: list[Found]) -> Found | None:
    """All the ink as one digit, if that is the better reading. A lone 1 is not a slash."""
    symbols = [each for each in found if each.text]
    if len(symbols) == 1 and symbols[0].is_digit:
        return None
    (seen,) = cnn.look([whole])
    sure, line = float(seen.probabilities.max()), confidence(found)
    odds = np.square(sure) / (1.02 - sure) * (1.02 - line) / line
    if len(symbols) > 1:
        odds = _IF_SEVERAL * odds / (fit(cnn, ink, [], found, []) if ink.is_drawn else 1)
    elif symbols:
        odds *= _IF_LETTER if symbols[0].text == UNKNOWN else _IF_SIGN
    LOG.append(
        ("".join(s.text for s in symbols), line, sure, int(seen.probabilities.argmax()), odds)
    )
    if odds < 1:
        return None
    digit = DIGITS[seen.probabilities.argmax()]
    return Found(whole.box.x, odds / (1 + odds), digit, dict.fromkeys(DIGITS, 1 / len(DIGITS)))


LOG = []
