"""From a grid and the marks inside it to a table of cells."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.dividing import divided
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.merging import merge_cells
from inkprop.model.reading.page.pieces import Block, Piece
from inkprop.model.reading.page.placing import cut_apart, places_of
from inkprop.model.reading.page.trimming import trimmed, without_scraps
from inkprop.model.reading.page.writing import Writing

_FEWEST_EMPTY = 6  # cells; a smaller grid with nothing in it is a drawing, or a large letter
_OVERHANG = 1.5  # symbol sizes by which a table's writing may stick out of it
_SPECK = 0.38  # a small mark that is paler than this share of its cell's writing is dirt
_SPECKLED = 8  # small marks in one cell
_POINT = 0.9  # stroke widths; no point is smaller
_APART = 1.5  # symbol heights between two numbers that share a cell, at least
_CROWDED = 0.15  # symbol heights; the writing of two cells that is closer may be one number


def ruled_table(grid: Grid, writing: Writing, free: Integers) -> tuple[Block, Integers] | None:
    """The table, and the marks that are left free. None for a frame, or a small empty grid."""
    members = _inside(grid, writing, free)
    size = writing.height(members)
    grid = trimmed(grid, writing, members[writing.marks.heights[members] > 0.5 * size], size)
    if min(grid.shape) < 1 or np.prod(grid.shape) < (2 if len(members) else _FEWEST_EMPTY):
        return None
    members = _inside(grid, writing, members)
    free = np.setdiff1d(free, members)
    members = without_scraps(grid, writing, members, size)
    grid = divided(grid, writing, members[writing.are_large(members, size)], size)
    members, parted = cut_apart(grid, writing, members, size)
    places, guessed = places_of(grid, writing, members, size)
    held = defaultdict(list)
    for mark, (row, column) in zip(members.tolist(), places.tolist(), strict=True):
        held[row, column].append(mark)
    rows, columns = grid.shape
    cells = [
        [Piece(grid.box(r, c), np.array(held[r, c], np.intp), size) for c in range(columns)]
        for r in range(rows)
    ]
    merged = merge_cells(grid, writing, cells)
    table = Block(cells, grid.box(0, 0, rows, columns), is_table=True)
    doubtful = parted | guessed | set(writing.cut_off(members, size).tolist())
    for cell in table.written:
        cell.doubtful |= cell not in merged and not doubtful.isdisjoint(cell.marks.tolist())
        _tidy(cell, writing)
    _doubt_crowded(cells, writing)
    _doubt_dark(cells, writing)
    return table, free


def _inside(grid: Grid, writing: Writing, members: Integers) -> Integers:
    marks = writing.marks
    whole, boxes = grid.box(0, 0, *grid.shape), marks.boxes[members]
    beyond = np.maximum(whole[:2] - boxes[:, :2], boxes[:, 2:] - whole[2:]).max(axis=1)
    members = members[beyond < _OVERHANG * writing.sheet.size]
    inside: Integers = members[grid.locate(marks.x[members], marks.y[members])[2]]
    return inside


def _tidy(cell: Piece, writing: Writing) -> None:
    """Drop the specks that are far from the writing, and mark a cell with two numbers as unsure."""
    marks, members = writing.marks, writing.in_order(cell.marks)
    is_large = writing.are_large(members, cell.size)
    if len(members) == 1 or not is_large.any():
        cell.marks = members[is_large]
        return
    shares = marks.darkness[members] / marks.darkness[members].max()
    is_tall = np.abs(marks.heights[members] / cell.size - 1.1) < 0.5
    is_large &= is_tall | (shares > _SPECK) | (shares == shares[is_large].max())
    large = members[is_large]
    size = cell.size = max(cell.size, 0.7 * float(marks.heights[large].max()))
    box = writing.box(large)
    palest = np.full(len(members), _SPECK)
    if len(members) >= _SPECKLED + len(large):  # as on a shaded cell: a point must stand out
        is_full = marks.areas[members] > 0.6 * writing.pen(large) ** 2
        is_inside = (marks.x[members] > box.left) & (marks.x[members] < box.right)
        palest *= np.where(is_full, np.where(is_inside, 1, 1.5), 2)
    in_line = np.abs(marks.y[members] - box.y) < (box.height + size) / 2
    members = members[is_large | (in_line & (shares > palest))]
    members = _without_specks(cell, writing, members, large)
    parts = [part for part in writing.phrases(members, size) if np.isin(part, large).any()]
    cell.marks = np.concatenate(parts)
    tall = marks.boxes[large[marks.heights[large] > 0.6 * size]]
    stacked = len(tall) > 1 and tall[:, 1].max() > tall[:, 3].min()
    cell.doubtful |= bool(stacked or (writing.gaps(cell.marks) > _APART * size).any())


def _without_specks(cell: Piece, writing: Writing, members: Integers, large: Integers) -> Integers:
    """Without what is before or after the writing, and smaller than a dot of the pen."""
    marks, box = writing.marks, writing.box(large)
    if len(members) == len(large):
        return members
    tiny = marks.sizes[members] < _POINT * writing.pen(large)
    before, after = tiny & (marks.x[members] < box.left), tiny & (marks.x[members] > box.right)
    cell.doubtful |= bool((before & (marks.x[members] > box.left - cell.size)).any())
    return members.compress(~(before | after))


def _doubt_crowded(cells: list[list[Piece]], writing: Writing) -> None:
    """Where a number runs on into the next cell, its last digits may have been put there."""
    boxes = writing.marks.boxes
    for left, right in (pair for row in cells for pair in pairwise(row)):
        if len(left.marks) and len(right.marks):
            gap = boxes[right.marks, 0].min() - boxes[left.marks, 2].max()
            if gap < _CROWDED * left.size:
                left.doubtful = right.doubtful = True


def _doubt_dark(cells: list[list[Piece]], writing: Writing) -> None:
    """A cell in deep shadow may only seem to be empty."""
    dark = writing.sheet.dark
    for cell in (cell for row in cells for cell in row if not len(cell.marks)):
        y, x = np.clip((cell.box.y, cell.box.x), 0, np.subtract(dark.shape, 1)).astype(int)
        cell.doubtful |= bool(dark[y, x])
