"""A ruled table's geometry: its lines, their crossings, and which walls are drawn.

A wall is the border between two cells.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.ink.box import Box
from inkprop.model.reading.page.lattice import Border
from inkprop.model.reading.page.tracing import Ruling

_PALE = 0.25  # of the darkness of a table's darker lines
_WALL = 0.7  # the share of a wall that must be seen


@dataclass(frozen=True, eq=False)
class Grid:
    ink: Pixels
    horizontal: list[Border]  # from top to bottom
    vertical: list[Border]  # from left to right

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.horizontal) - 1, len(self.vertical) - 1

    @cached_property
    def transposed(self) -> "Grid":
        """With rows and columns swapped, so that a rule needs to be written for rows only."""
        return Grid(self.ink.T, self.vertical, self.horizontal)

    def with_horizontal(self, horizontal: list[Border]) -> "Grid":
        return Grid(self.ink, horizontal, self.vertical)

    @cached_property
    def corners(self) -> tuple[Floats, Floats]:
        """The x and y of every crossing, each (rows + 1, columns + 1)."""
        horizontal, vertical = (
            np.array([b.rows for b in each]) for each in (self.horizontal, self.vertical)
        )
        height, width = self.ink.shape
        row, column = np.indices((len(horizontal), len(vertical)))
        y = horizontal[row, width // 2]
        for _ in range(4):
            x = vertical[column, y.astype(np.intp).clip(0, height - 1)]
            y = horizontal[row, x.astype(np.intp).clip(0, width - 1)]
        return x, y

    @cached_property
    def heights(self) -> Floats:
        heights: Floats = np.diff(self.corners[1], axis=0).mean(axis=1)
        return heights

    @cached_property
    def shares(self) -> Floats:
        """(rows + 1, columns): how much of a horizontal line is to be seen above each cell."""
        ends = self.corners[0].astype(np.intp).clip(0, self.ink.shape[1])
        gaps = np.zeros((len(self.horizontal), self.ink.shape[1] + 1), np.int32)
        for row, border in zip(gaps, self.horizontal, strict=True):
            row[1:] = ~border.inked(self.ink) if border.rulings else 0
        gaps.cumsum(axis=1, out=gaps)
        margin = np.diff(ends) // 6  # the crossing lines are no evidence
        left, right, line = (
            ends[:, :-1] + margin,
            ends[:, 1:] - margin,
            np.arange(len(ends))[:, None],
        )
        shares: Floats = 1 - (gaps[line, right] - gaps[line, left]) / np.maximum(right - left, 1)
        return shares

    @property
    def walls(self) -> Mask:
        return self.shares >= _WALL

    def is_pale(self, border: Border, share: float = _PALE) -> bool:
        """Whether a line is so much paler than the table's others that it may be no part of it."""
        darkness = sorted(each.darkness for each in self.horizontal + self.vertical)
        return border.darkness < share * darkness[3 * len(darkness) // 4]

    def horizontal_rulings(self) -> list[Ruling]:
        """Those that were traced, and the walls that are seen in line with them."""
        rulings = []
        ends = self.corners[0].astype(np.intp).clip(0, self.ink.shape[1])
        for border, walls, corners in zip(self.horizontal, self.walls, ends, strict=True):
            rulings += border.rulings
            traced = border.traced()
            for left, right in zip(corners[:-1][walls], corners[1:][walls], strict=True):
                if (
                    border.rulings
                    and np.count_nonzero(~traced[left:right]) > 0.3 * (right - left) > 0
                ):
                    rows = border.rows[left:right]
                    rulings.append(replace(border.rulings[0], start=int(left), rows=rows))
        return rulings

    def rows_at(self, x: Floats, y: Floats) -> Integers:
        """The row of each point: -1 above the table, and the number of rows below it."""
        columns = x.astype(np.intp).clip(0, self.ink.shape[1] - 1)
        rows: Integers = (
            np.sum([border.rows[columns] < y for border in self.horizontal], axis=0) - 1
        )
        return rows

    def locate(self, x: Floats, y: Floats) -> tuple[Integers, Integers, Mask]:
        """The row and column of each point, and whether it is in the table at all."""
        row, column = self.rows_at(x, y), self.transposed.rows_at(y, x)
        rows, columns = self.shape
        return row, column, (row >= 0) & (row < rows) & (column >= 0) & (column < columns)

    def box(self, row: int, column: int, rows: int = 1, columns: int = 1) -> Box:
        xs, ys = (
            [each[r][c] for r in (row, row + rows) for c in (column, column + columns)]
            for each in self._corner_lists
        )
        return Box(min(xs), min(ys), max(xs), max(ys))

    @cached_property
    def _corner_lists(self) -> list[list[list[float]]]:
        return [each.tolist() for each in self.corners]
