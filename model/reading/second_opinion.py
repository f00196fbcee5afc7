"""The shipped CNN helps to find the symbols: it is unsure of half a digit, or of two."""

import math
from collections.abc import Sequence

import numpy as np

from inkprop.model.formats import DIGITS
from inkprop.model.ink import pen
from inkprop.model.reading.classifier import Classified, Classifier
from inkprop.model.reading.decoding import Found, confidence
from inkprop.model.reading.line_ink import LineInk, Piece
from inkprop.model.reading.line_network import Decoded

_NO_INK = 0.02  # the fit of a symbol that has no ink of its own
_DIGIT_POWER = 1.5  # of the CNN's confidence, which is about 0.2 for ink that is not a digit
_NEIGHBOURS = 2  # on each side, whose ink may change with a slot's reading
# How much likelier it is that ink of a digit's shape is one digit, than the line network's reading
# of it: a sign that seldom stands alone, one that is a single stroke, or several symbols.
_IF_ALONE, _IF_ONE_STROKE, _IF_SEVERAL = 3.0, 20.0, 0.1
_ONE_STROKE = set("/(),-")
_PLAIN_SIGNS = set("+-=÷:$%")
_NO_DIGIT = 0.3  # below this confidence, the CNN sees no digit
_CLAIMED = 0.5  # with this confidence, the model in use may name a shape that is no plain sign
# The length of a digit's strokes, in multiples of its size. An 8 has about 3.
_LONG_PATH, _LONGEST_PATH = 3.0, 4.5


def pieces_of(ink: LineInk, symbols: Sequence[Found]) -> list[Piece | None]:
    places = np.maximum.accumulate([each.place for each in symbols]).tolist()
    return ink.pieces(places, [each.text for each in symbols]) if symbols else []


def fit(
    cnn: Classifier, ink: LineInk, before: list[Found], own: list[Found], after: list[Found]
) -> float:
    """How well the symbols `own` and their neighbours fit their ink, from 0 to 1."""
    before, own, after = ([each for each in part if each.text] for part in (before, own, after))
    symbols = before + own + after
    near = slice(max(0, len(before) - _NEIGHBOURS), len(before) + len(own) + _NEIGHBOURS)
    pairs = list(zip(symbols, pieces_of(ink, symbols), strict=True))[near]
    digits = [piece for each, piece in pairs if piece and each.is_digit]
    sureness = [seen.probabilities.max() ** _DIGIT_POWER for seen in cnn.classify(digits)]
    fits = [piece.fit if piece else _NO_INK for _, piece in pairs]
    return float(np.prod([*sureness, *fits])) if symbols else _NO_INK


def as_one_digit(
    model: Classifier, cnn: Classifier, ink: LineInk, whole: Piece, decoded: Decoded
) -> Found | None:
    """All the ink as one digit, if that is the better reading. A lone 1 is not a slash."""
    found = decoded.found
    text = "".join(each.text for each in found)
    if text in DIGITS:
        # If the CNN sees no digit in a whole picture, there is more in it, such as a border.
        if not ink.is_drawn and not ink.is_cut_out and _sureness(cnn, whole) < _NO_DIGIT:
            return None
        return next(each for each in found if each.text)._replace(
            certainty=math.prod(each.certainty for each in found)
        )
    is_open = len(text) == 1 and text not in _PLAIN_SIGNS
    sure, line = _sureness(model if is_open else cnn, whole), confidence(found)
    odds = sure**2 / (1.02 - sure) * (1.02 - line) / max(line, 1e-6)
    if len(text) > 1:
        odds *= _IF_SEVERAL / (fit(cnn, ink, [], found, []) + 1e-6 if ink.is_drawn else 1)
    elif not text and ink.is_drawn:  # unlike a mark in a picture, it cannot be dirt or a border
        odds = sure / (1.001 - sure)
    else:
        odds *= _IF_ONE_STROKE if text in _ONE_STROKE else _IF_ALONE
    if odds < 1 and not (is_open and not ink.is_cut_out and sure > _CLAIMED):
        return None
    # Even if the line network read no digit, its probabilities still rank the digits.
    shares = decoded.belief.probabilities[:, : len(DIGITS)].max(axis=0) + 1e-9
    shares = np.ones(len(DIGITS)) if len(text) > 1 else shares
    belief = dict(zip(DIGITS, (shares / shares.sum()).tolist(), strict=True))
    return Found(whole.box.x, odds / (1 + odds), DIGITS[shares.argmax()], belief)


def is_overwritten(piece: Piece, seen: Classified) -> bool:
    """Whether a drawn digit has too much ink for one, as when it is written over another."""
    if not piece.strokes:
        return False
    longest = _LONG_PATH if seen.probabilities.max() < _NO_DIGIT else _LONGEST_PATH
    size = max(piece.box.width, piece.box.height)
    return pen.length(piece.strokes) > longest * size


def _sureness(classifier: Classifier, piece: Piece) -> float:
    return float(classifier.classify([piece])[0].probabilities.max())
