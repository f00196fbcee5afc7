"""What a page is made of before it is read: pieces of writing, in lines and in tables."""

from dataclasses import dataclass, field

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.ink.box import Box


@dataclass(eq=False)
class Piece:
    """The writing that the network reads as one line: a cell's, or a stretch of a line."""

    box: Box  # of the cell, or around the ink
    marks: Integers = field(default_factory=lambda: np.zeros(0, np.intp))  # none if it is empty
    size: float = 0.0  # the height of a usual symbol there
    doubtful: bool = False  # whether it may have the wrong marks, or be in the wrong place


@dataclass(eq=False)
class Block:
    rows: list[list[Piece]]  # a line has one
    box: Box
    is_table: bool

    @property
    def written(self) -> list[Piece]:
        return [piece for row in self.rows for piece in row if len(piece.marks)]
