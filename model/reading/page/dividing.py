"""Adds the lines that a ruled table leaves out, where its writing stands in rows or columns."""

from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.page.columns import united
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import Border
from inkprop.model.reading.page.writing import Writing

_ROW_GAP = 1.1  # symbol heights between the middles of two rows, at least
_GUTTER = 1.3  # symbol heights of clear paper between two columns


def divided(grid: Grid, writing: Writing, members: Integers, size: float) -> Grid:
    """`members` are the large marks in the table."""
    tall = members[writing.marks.heights[members] > 0.5 * size]
    grid = _with_rows(grid, writing.marks.x[tall], writing.marks.y[tall], size)
    return _with_columns(grid, writing, members, size)


def _with_rows(grid: Grid, x: Floats, y: Floats, size: float) -> Grid:
    row, column, _ = grid.locate(x, y)
    horizontal = grid.horizontal[:1]
    for index, (above, below) in enumerate(pairwise(grid.horizontal)):
        here, height = row == index, grid.heights[index]
        if height > 2.2 * size and here.any():
            top, bottom = (each.rows[x[here].astype(np.intp)] for each in (above, below))
            depths = (y[here] - top) / (bottom - top) * height
            cuts = _between_rows(depths, size)
            # Rows run across the table. Words that wrap in one cell make none.
            places = np.unique(np.c_[column[here], np.searchsorted(cuts, depths)], axis=0)
            lines = np.unique(places[:, 0], return_counts=True)[1]
            if np.mean(lines > 1) > 0.5:
                horizontal += _between(above, below, cuts / height)
        horizontal.append(below)
    return grid.with_horizontal(horizontal)


def _between_rows(depths: Floats, size: float) -> Floats:
    """The places halfway between the depths at which symbols gather."""
    places = np.arange(depths.min() - size, depths.max() + size, size / 8)
    crowd = np.exp(-(((places[:, None] - depths) / (0.5 * size)) ** 2)).sum(axis=1)
    peaks = np.flatnonzero((crowd[1:-1] > crowd[:-2]) & (crowd[1:-1] >= crowd[2:])) + 1
    kept: list[float] = []
    for peak in peaks[np.argsort(-crowd[peaks])]:
        # A few long tails below a full row are not a row of their own.
        gap = _ROW_GAP * size * (1.4 if crowd[peak] < 0.25 * crowd.max() else 1)
        if all(abs(places[peak] - other) > gap for other in kept):
            kept.append(places[peak])
    rows = np.sort(kept)
    cuts: Floats = (rows[1:] + rows[:-1]) / 2
    return cuts


def _with_columns(grid: Grid, writing: Writing, members: Integers, size: float) -> Grid:
    marks = writing.marks
    row, column, _ = grid.locate(marks.x[members], marks.y[members])
    vertical = grid.vertical[:1]
    for index, (left, right) in enumerate(pairwise(grid.vertical)):
        here, width = column == index, grid.transposed.heights[index]
        if width > 3 * size and here.any():
            y = marks.y[members[here]].astype(np.intp)
            spans = marks.boxes[members[here]][:, ::2] - left.rows[y, None]
            spans *= width / (right.rows[y] - left.rows[y])[:, None]
            columns = united(spans, _GUTTER * size)
            cuts = (columns[1:, 0] + columns[:-1, 1]) / 2
            rows = row[here]
            shared = [
                len(set(rows[spans[:, 0] < cut]) & set(rows[spans[:, 0] > cut])) for cut in cuts
            ]
            is_gutter = np.array(shared) >= max(2, 0.5 * len(set(rows)))
            vertical += _between(left, right, cuts[is_gutter] / width)
        vertical.append(right)
    return Grid(grid.ink, grid.horizontal, vertical)


def _between(first: Border, second: Border, shares: Floats) -> list[Border]:
    return [Border((1 - share) * first.rows + share * second.rows) for share in shares]
