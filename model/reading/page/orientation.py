"""Finds which way up a page is, by reading a sample of it in each orientation."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.formats import DIGITS, UNKNOWN
from inkprop.model.reading.answer import Line
from inkprop.model.reading.page.crops import cut
from inkprop.model.reading.page.layout import Layout
from inkprop.model.reading.page.pieces import Piece
from inkprop.model.reading.page.smudges import is_pale

ReadCrops: TypeAlias = Callable[[Sequence[Pixels]], list[Line]]

# A page that reads this well is not sideways, and not upside down, when most digits still read.
_LEGIBLE, _UPRIGHT = 0.85, 0.97
_DOUBT = 0.04  # a page that reads this much better another way, and is not turned, is unsure
_NUMBERS = 0.55  # upside-down prose reads as digits too, but less well than this
_FEWEST_PAIRS = 8
_CLEAR = 0.4  # from this `_uprightness` on, shapes alone show whether a page is sideways
_COMPARED = 100  # symbols whose nearest neighbours are looked for
_FIRST_SAMPLE = 14  # pieces
_SAMPLE_MARKS = 42  # short pieces are added to the sample until it has about so many marks
_LONGEST = 12  # symbol heights of each, at most
_WORD = 0.3  # how well a word reads: any scribble may be read as one


def upright(layout_of: Callable[[int], Layout], read_crops: ReadCrops) -> tuple[int, Layout]:
    """The quarter turns that a page needs, and its layout then. In doubt it stays as it is."""
    layouts = {0: layout_of(0)}
    shapes, symbols = _uprightness(layouts[0])
    if symbols < 2:
        return 0, layouts[0]
    crops = _sample(layouts[0])
    first = _legibilities(read_crops(crops[:: math.ceil(len(crops) / _FIRST_SAMPLE)]))
    if first.mean() >= _UPRIGHT and shapes > -_CLEAR:
        return 0, layouts[0]
    own = first if len(first) == len(crops) else _legibilities(read_crops(crops))
    # How much better it reads with each number of turns, and how much of that may be chance.
    differences = _legibilities(read_crops(_upside_down(crops))) - own
    gains = {0: 0.0, 2: differences.mean()}
    chance = {0: 0.0} | dict.fromkeys((1, 2, 3), 0.07 + 0.35 / math.sqrt(symbols))
    if own.mean() + gains[2] < _NUMBERS:
        chance[2] = max(chance[2], _NUMBERS - _WORD)
    elif len(differences) >= _FEWEST_PAIRS:  # the same crops both ways give a standard error
        chance[2] = min(chance[2], 0.02 + 2 * differences.std() / math.sqrt(len(differences)))
    if shapes < (_CLEAR if first.mean() < _LEGIBLE else -_CLEAR):
        layouts[1] = layout_of(1)
        crops, bonus = _sample(layouts[1]), _WORD * (shapes < -_CLEAR)
        for turns, turned in ((1, crops), (3, _upside_down(crops))) if crops else ():
            gains[turns] = bonus + _legibilities(read_crops(turned)).mean() - own.mean()
    best = max(gains, key=lambda turns: gains[turns] - chance[turns])
    if best == 0 and max(gains.values()) > max(_DOUBT, _NUMBERS - own.mean()):
        for piece in (piece for block in layouts[0].blocks for piece in block.written):
            piece.doubtful = True
    return best, layouts.get(best) or layout_of(best)


def _upside_down(crops: list[Pixels]) -> list[Pixels]:
    return [np.rot90(crop, 2) for crop in crops]


def _sample(layout: Layout) -> list[Pixels]:
    """Crops from all over the page, from its tables if it has any."""
    writing = layout.writing
    tables = [piece for block in layout.blocks if block.is_table for piece in block.written]
    pieces = tables if len(tables) > 3 else [p for block in layout.blocks for p in block.written]
    pieces = [piece for piece in pieces if not is_pale(piece, writing)] or pieces
    marks = sum(len(piece.marks) for piece in pieces)
    count = min(len(pieces), max(_FIRST_SAMPLE, _SAMPLE_MARKS * len(pieces) // max(marks, 1)))
    crops = []
    for index in np.linspace(0, len(pieces) - 1, count).astype(int):
        piece = pieces[index]
        x = writing.marks.x[piece.marks]
        start = piece.marks[x <= x.min() + _LONGEST * piece.size]
        crops.append(cut(writing, Piece(piece.box, start, piece.size)).grey)
    return crops


def _legibilities(lines: list[Line]) -> Floats:
    """From 0 to 1: how well each reads as a number."""
    scores = []
    for line in lines:
        symbols = [symbol for number in line.numbers for symbol in number.symbols]
        if any(symbol.text in DIGITS for symbol in symbols):
            each = line.confidence ** (1 / np.sqrt(len(symbols)))
            words = np.mean([symbol.text == UNKNOWN for symbol in symbols])
            scores.append((1 - words) * each + words * _WORD)
        else:
            scores.append(_WORD)
    return np.array(scores)


def _uprightness(layout: Layout) -> tuple[float, int]:
    """Above 0 if symbols are tall and stand side by side, and below if not; and their number."""
    marks, size = layout.writing.marks, layout.writing.sheet.size
    pieces = [piece.marks for block in layout.blocks for piece in block.written]
    members = np.concatenate([np.zeros(0, np.intp), *pieces])
    members = members[marks.sizes[members] > 0.5 * size]
    if len(members) < 2:
        return 0.0, int(np.sum(marks.sizes[members] / size).round())
    single = members[marks.sizes[members] < 1.5 * size]
    tall = np.clip(4 * np.log(marks.heights[single] / marks.widths[single]), -1, 1).sum()
    some = members[:: 1 + len(members) // _COMPARED]
    dx, dy = (np.abs(each[some, None] - each[members]) for each in (marks.x, marks.y))
    distances = np.where(some[:, None] == members, np.inf, dx + dy)
    nearest = np.arange(len(some)), distances.argmin(axis=1)
    beside = np.sign(dx - dy)[nearest][distances[nearest] < 1.2 * size].sum()
    return float(tall / (len(members) + 3) + beside / (len(some) + 3)), len(members)
