"""Which way up a page is. The line network reads a sample of it each way, and the best way wins."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy.spatial import KDTree

from inkprop.model.arrays import Pixels
from inkprop.model.formats import DIGITS, UNKNOWN
from inkprop.model.reading.answer import Line
from inkprop.model.reading.page.crops import cut
from inkprop.model.reading.page.layout import Layout
from inkprop.model.reading.page.pieces import Piece

ReadCrops: TypeAlias = Callable[[Sequence[Pixels]], list[Line]]

PLAIN = 0.9  # a page that reads as well as this is upright
MARGIN = 0.15  # another way up must read so much better than the page as it is
_SAMPLE = 14  # pieces
_LONGEST = 12  # symbol heights of each, at most
_WORD = 0.3  # how well a word reads: any scribble may pass for one


def sample(layout: Layout) -> list[Pixels]:
    """Crops from all over the page, from its tables if it has any."""
    writing = layout.writing
    tables = [piece for block in layout.blocks if block.is_table for piece in block.written]
    pieces = tables if len(tables) > 3 else [p for block in layout.blocks for p in block.written]
    crops = []
    for index in np.unique(np.linspace(0, len(pieces) - 1, min(_SAMPLE, len(pieces))).astype(int)):
        piece = pieces[index]
        x = writing.marks.x[piece.marks]
        start = piece.marks[x <= x.min() + _LONGEST * piece.size]
        crops.append(cut(writing, Piece(piece.box, start, piece.size)).grey)
    return crops


def legibility(lines: list[Line]) -> float:
    """From 0 to 1: how well these read as numbers."""
    scores = []
    for line in lines:
        symbols = [symbol for number in line.numbers for symbol in number.symbols]
        if any(symbol.text in DIGITS for symbol in symbols):
            each = line.confidence ** (1 / np.sqrt(len(symbols)))
            words = np.mean([symbol.text == UNKNOWN for symbol in symbols])
            scores.append((1 - words) * each + words * _WORD)
        else:
            scores.append(_WORD * line.confidence)
    return float(np.mean(scores)) if scores else 0.0


def lines_run_level(layout: Layout) -> float:
    """From -1 to 1: whether the symbols that stand close together are stacked, or side by side."""
    writing = layout.writing
    marks, size = writing.marks, writing.sheet.size
    members = writing.candidates()
    members = members[marks.sizes[members] > 0.5 * size]
    if len(members) < 2:
        return 0.0
    centres = np.c_[marks.x[members], marks.y[members]]
    distances, nearest = KDTree(centres).query(centres, [2])
    dx, dy = np.abs(centres[nearest[:, 0]] - centres)[distances[:, 0] < 1.1 * size].T
    return float(np.sign(dx - dy).sum() / (len(members) + 4))
