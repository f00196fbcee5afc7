"""What a page is made of before it is read: pieces of writing, in lines and in tables."""

from dataclasses import dataclass, field

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.ink.box import Box
from inkprop.model.reading.page.marks import CLEAR_INK
from inkprop.model.reading.page.writing import Writing

DOUBTFUL = 0.5  # the most confidence that writing has where its place or its marks are in doubt
_PALE, _PALEST = 0.5, 0.27  # of the usual darkness


@dataclass(eq=False)
class Piece:
    """The writing that the network reads at one go: a cell's, or a stretch of a line."""

    box: Box  # of the cell, or around the ink
    marks: Integers = field(default_factory=lambda: np.zeros(0, np.intp))  # none if it is empty
    size: float = 0.0  # the height of a usual symbol there
    doubtful: bool = False  # whether it may have the wrong marks, or be in the wrong place
    pale: bool = False  # whether it may be no writing at all


@dataclass(eq=False)
class Block:
    rows: list[list[Piece]]  # a line has one
    box: Box
    is_table: bool

    @property
    def written(self) -> list[Piece]:
        return [piece for row in self.rows for piece in row if len(piece.marks)]


def mark_pale(pieces: list[Piece], writing: Writing) -> None:
    """Ink far paler than the rest may be a smudge, or show through from the back."""
    marks = writing.marks
    for piece in pieces:
        darkness = marks.darkness[piece.marks].max()
        if darkness < min(_PALE * writing.sheet.darkness, 0.6 * CLEAR_INK):
            box = writing.box(piece.marks)
            # Blurred print is pale too, but is whole and has a symbol's proportions.
            is_shapely = (
                len(piece.marks) == 1
                and abs(box.height / piece.size - 1) < 0.3
                and 0.4 < box.width / box.height < 1.1
            )
            piece.pale = not is_shapely or darkness < _PALEST * writing.sheet.darkness
