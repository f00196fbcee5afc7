"""Merged cells: neighbours with no wall (cell border) between them."""

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.pieces import Piece
from inkprop.model.reading.page.writing import Writing

_ABSENT = 0.3  # a wall of which less is seen was never there
_ACROSS = 0.15  # symbol heights by which writing must reach into a cell
_TOGETHER = 1.2  # symbol heights; parts of one text have narrower gaps


def merge_cells(grid: Grid, writing: Writing, cells: list[list[Piece]]) -> set[Piece]:
    """Move the writing of each merged cell to its first place, and return those places."""
    rows, columns = grid.shape
    # A plan of the table, with a pixel for each cell and one for each wall that is missing.
    plan = np.zeros((2 * rows - 1, 2 * columns - 1), bool)
    plan[::2, ::2] = True
    plan[1::2, ::2] = ~grid.walls[1:-1]
    plan[::2, 1::2] = ~grid.transposed.walls[1:-1].T
    labels = ndimage.label(plan)[0][::2, ::2]
    merged = set()
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        if labels[down, across].size == 1 or (labels[down, across] != label).any():
            continue
        places = [cell for row in cells[down] for cell in row[across]]
        members = np.concatenate([cell.marks for cell in places])
        # A wall may only be too pale to see. Then each side has writing of its own.
        inside = np.r_[
            grid.shares[down.start + 1 : down.stop, across].ravel(),
            grid.transposed.shares[across.start + 1 : across.stop, down].ravel(),
        ]
        large = members[writing.are_large(members, places[0].size)]
        # Writing that runs across the place of a wall shows that there is none.
        ends = writing.marks.boxes[large][:, ::2] + (_ACROSS * places[0].size * np.array([1, -1]))
        row, column, _ = grid.locate(ends.ravel(), writing.marks.y[large].repeat(2))
        row, column = (
            row.clip(down.start, down.stop - 1),
            column.clip(across.start, across.stop - 1),
        )
        spans = len(set(zip(row, column, strict=True))) > 1
        if (spans or np.median(inside) < _ABSENT) and _is_one_text(
            writing, members, places[0].size
        ):
            for cell in places:
                cell.marks = members[:0]
            first, shape = places[0], labels[down, across].shape
            first.marks, first.box = members, grid.box(down.start, across.start, *shape)
            merged.add(first)
    return merged


def _is_one_text(writing: Writing, members: Integers, size: float) -> bool:
    large = members[writing.are_large(members, size)]
    if not len(large):
        return True
    large = writing.in_order(large)
    level = np.ptp(writing.marks.y[large]) < size
    return bool(level) and len(writing.phrases(large, _TOGETHER * size)) == 1
