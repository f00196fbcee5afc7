"""Removes the lines of a grid that separate no cells, and the marks that are parts of rulings."""

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import Border
from inkprop.model.reading.page.writing import Writing

_NARROW = 0.82  # of the usual row
_ROOM = 1.1  # symbol heights; a lower row holds only what the picture cuts off, or tails
_PALER = 0.6  # of the table's darker lines; such a line may be the paper's own
_BESIDE, _ON = 0.25, 0.12  # symbol heights, from a ruling to a scrap of it
_OPEN, _LOST = 0.8, 1.6  # symbol heights: from an open side to a piece of ruling, and its length
_PALE_SCRAP = 0.45  # of the writing's darkness


def trimmed(grid: Grid, writing: Writing, symbols: Integers, size: float) -> Grid:
    marks = writing.marks
    x, y = marks.x[symbols], marks.y[symbols]
    grid = _without_paper_lines(grid, x, y, marks.heights[symbols])
    for _ in range(2):
        if min(grid.shape) > 0:
            grid, x, y = grid.with_horizontal(_needed(grid, x, y, size)).transposed, y, x
    return grid


def _without_paper_lines(grid: Grid, x: Floats, y: Floats, heights: Integers) -> Grid:
    """If the writing runs through a table's paler lines, they are the lines of the paper."""
    paler = [border for border in grid.horizontal[1:-1] if grid.is_pale(border, _PALER)]
    columns = x.astype(np.intp)
    struck = sum(np.sum(np.abs(border.rows[columns] - y) < 0.25 * heights) for border in paler)
    if struck < max(3, 0.15 * len(y)):
        return grid
    return grid.with_horizontal([border for border in grid.horizontal if border not in paler])


def _needed(grid: Grid, x: Floats, y: Floats, size: float) -> list[Border]:
    """The horizontal lines, without those that only add an empty row that is open or narrow."""
    written, horizontal, heights = set(grid.rows_at(x, y).tolist()), grid.horizontal, grid.heights
    dropped = set()
    for end, row in ((horizontal[0], 0), (horizontal[-1], len(heights) - 1)):
        is_cut_off = not end.rulings and heights[row] < _ROOM * size
        if is_cut_off or (row not in written and grid.is_pale(end)):
            dropped.add(end)
    for row in np.flatnonzero(heights < _NARROW * np.median(heights)).tolist():
        paler = min(horizontal[row : row + 2], key=lambda border: border.darkness)
        if (row not in written or heights[row] < size) and grid.is_pale(paler):
            dropped.add(paler)
    return [border for border in horizontal if border not in dropped]


def without_scraps(grid: Grid, writing: Writing, members: Integers, size: float) -> Integers:
    """Without the thin marks that lie along a ruling: its other half, or its shadow."""
    marks = writing.marks
    # Last come the least lengths of a scrap on a ruling and beside it: a minus or a 1 is less.
    for view, along, across, lengths, least in (
        (grid, marks.x, marks.y, marks.widths, (0.9, 0.9)),
        (grid.transposed, marks.y, marks.x, marks.heights, (0.35, 1.35)),
    ):
        places = along[members].astype(np.intp)
        lines = np.array([border.rows[places] for border in view.horizontal])
        distances = np.abs(lines - across[members]) / size
        # An open side is only roughly known, and may have a ruling that was too faint to trace.
        is_open = [not border.rulings for border in view.horizontal]
        lost = (distances[is_open] < _OPEN).any(axis=0) & (lengths[members] > _LOST * size)
        distances = distances.min(axis=0)
        length = lengths[members] / size
        thin = (marks.widths + marks.heights)[members] / size - length < 0.18 + 0.14 * length
        long = length > np.where(distances < _ON, *least)
        pale = marks.darkness[members] < _PALE_SCRAP * writing.sheet.darkness
        members = members[~(thin & (lost | (distances < _BESIDE) & (long | pale)))]
    return members
