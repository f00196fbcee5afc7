"""Splits a grid where it holds more than one table, or a table and its surroundings."""

import numpy as np

from inkprop.model.arrays import Mask
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import Border

_Parts = list[list[Border]] | None  # the horizontal lines of each part; None to stay whole


def parts_of(grid: Grid) -> list[Grid]:
    done, waiting = [], [grid]
    while waiting:
        grid = waiting.pop()
        if min(grid.shape) > 0:
            parts = _parted(grid)
            done += [grid] if parts is None else []
            waiting += parts or []
    return done


def _parted(grid: Grid) -> list[Grid] | None:
    for rule in (_without_absent_lines, _without_loose_ends, _at_gap, _at_other_columns):
        if (parts := rule(grid)) is not None:
            return [grid.with_horizontal(horizontal) for horizontal in parts]
        if (parts := rule(grid.transposed)) is not None:
            return [grid.transposed.with_horizontal(horizontal).transposed for horizontal in parts]
    return None


def _sides(grid: Grid) -> Mask:
    """(rows, vertical lines with rulings): whether the line is there."""
    return grid.transposed.walls[[bool(border.rulings) for border in grid.vertical]].T


def _loose(grid: Grid) -> Mask:
    """The rows that have neither both outer walls nor half of all their walls."""
    sides = _sides(grid)
    if not sides.size:
        return np.zeros(len(sides), bool)
    loose: Mask = ~(sides[:, 0] & sides[:, -1]) & (sides.mean(axis=1) <= 0.5)
    return loose


def _without_absent_lines(grid: Grid) -> _Parts:
    drawn = grid.walls.any(axis=1)
    return None if drawn.all() else [[grid.horizontal[index] for index in np.flatnonzero(drawn)]]


def _without_loose_ends(grid: Grid) -> _Parts:
    first, last = _loose(grid)[[0, -1]].tolist()
    return [grid.horizontal[first : len(grid.horizontal) - last]] if first or last else None


def _at_gap(grid: Grid) -> _Parts:
    horizontal, rows = grid.horizontal, grid.shape[0]
    gaps = np.flatnonzero(_loose(grid))
    if not len(gaps):
        return None
    if rows % 2 and np.array_equal(gaps, np.arange(1, rows, 2)):
        # Boxes that stand apart: each takes in the space after it, and the wall there.
        boxes = [
            Border(b.rows, b.rulings + horizontal[k - 1].rulings * (k > 0))
            for k, b in enumerate(horizontal)
            if k % 2 == 0
        ]
        return [[*boxes, horizontal[-1]]]
    return [horizontal[: gaps[0] + 1], horizontal[gaps[0] + 1 :]]


def _at_other_columns(grid: Grid) -> _Parts:
    """Where the rows above have columns that those below lack, and the other way round."""
    sides = _sides(grid)
    best, most = 0, 0.0
    above = np.cumsum(sides, axis=0)
    for index in range(1, len(sides)):
        upper = above[index - 1] / index
        lower = (above[-1] - above[index - 1]) / (len(sides) - index)
        own = min(np.sum(upper - lower > 0.6), np.sum(lower - upper > 0.6))
        unlike = float(np.abs(upper - lower).sum())
        if own >= max(2, np.sum(np.minimum(upper, lower) > 0.5) / 2) and unlike > most:
            best, most = index, unlike
    return [grid.horizontal[: best + 1], grid.horizontal[best:]] if best else None
