"""Compares the digits of one table with each other.

A table is mostly in one font or by one writer. So a digit that is hard to read is probably the same
as the sure digits that look just like it, and probably not a digit that no other cell holds.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import GUESS, Line, Number

_FEWEST, _MOST = 6, 300  # sure digits to compare with
_SETTLED = 0.999  # a digit with this confidence is not compared
_SIDE = 16  # pixels, of the images that are compared
_REACH = 2.1  # standard deviations of the ink's rows, from an image's middle to its edge
_BACKGROUND = 0.25  # of the darkest ink
_ALIKE = 0.03  # an example's weight falls by the factor e when its correlation falls by this
_UNLIKE = 0.003  # the weight of an example that looks quite different
_UNSEEN = 0.5  # examples that are assumed of each digit
_POWER = 0.8  # below 1, since the examples are not independent of each other


def compared(lines: Sequence[Line], crops: Sequence[Pixels]) -> list[Line]:
    """The readings of a table's cells, revised where a cell holds one digit."""
    lines = list(lines)
    lone = {k: line.numbers[0] for k, line in enumerate(lines) if line.text in DIGITS}
    sure = [k for k, number in lone.items() if not number.unsure]
    asked = [k for k, number in lone.items() if number.confidence < _SETTLED]
    if len(sure) < _FEWEST or not asked:
        return lines
    sure = sure[:: 1 + len(sure) // _MOST]
    shapes = {k: _shape(crops[k]) for k in {*sure, *asked}}
    examples = np.array([shapes[k] for k in sure])
    labels = np.array([[lone[k].text == digit for digit in DIGITS] for k in sure])
    for k in asked:
        weights = np.exp((examples @ shapes[k] - 1) / _ALIKE) + _UNLIKE
        support = (weights * np.not_equal(sure, k)) @ labels + _UNLIKE * _UNSEEN
        number = _revised(lone[k], support**_POWER)
        lines[k] = Line((number,), min(lines[k].confidence, number.confidence))
    return lines


def _revised(number: Number, support: Floats) -> Number:
    """Bayes' rule. The confidence never rises, and a digit that changes is unsure."""
    (symbol,) = number.symbols
    belief = support * [(symbol.belief or {symbol.text: 1}).get(digit, 0) for digit in DIGITS]
    text, confidence = DIGITS[belief.argmax()], float(belief.max() / belief.sum())
    if text == symbol.text:
        symbol = replace(symbol, confidence=min(symbol.confidence, confidence))
    else:
        second = symbol.text, float(belief[DIGITS.index(symbol.text)] / belief.sum())
        symbol = replace(symbol, text=text, confidence=min(GUESS, confidence), second=second)
    return Number((symbol,), min(number.confidence, symbol.confidence), number.box)


def _shape(crop: Pixels) -> Floats:
    """The ink, centred and scaled, as a unit vector. Two such vectors' product is a correlation."""
    ink = 255 - crop.astype(np.float32)
    ink = (ink - _BACKGROUND * ink.max()).clip(0) + np.float32(1e-6)
    rows, columns = np.arange(len(ink)) + 0.5, np.arange(ink.shape[1]) + 0.5
    y, x = np.average(rows, weights=ink.sum(axis=1)), np.average(columns, weights=ink.sum(axis=0))
    reach = _REACH * (0.3 + np.sqrt(np.average((rows - y) ** 2, weights=ink.sum(axis=1))))
    box = (x - reach, y - reach, x + reach, y + reach)
    fine = Image.fromarray(ink).transform(
        (3 * _SIDE, 3 * _SIDE), Image.Transform.EXTENT, box, Image.Resampling.BILINEAR
    )
    image = np.asarray(fine.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
    # Blurred digits all have the same outline, so the fine detail must count for more.
    detail = (image - 0.9 * ndimage.gaussian_filter(image, 2)).ravel()
    detail -= detail.mean()
    shape: Floats = detail / (np.linalg.norm(detail) + 1e-9)
    return shape
