"""Assigns each mark to a cell, even if it lies across a cell border."""

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.writing import Writing

_ASTRIDE = 0.28  # a mark with this share of its width or height on each side lies across a line
_BESIDE = 0.6  # symbol heights between neighbours in one number, at most
_WIDEST, _TALLEST = 1.25, 1.9  # symbol heights; a larger mark is two symbols that touch
_OVERLAPPING = 1.45  # symbol heights; so is a mark this tall, if it has much ink on each side
_OWN_INK = 0.55  # of a usual symbol's ink; the tail of a 7 or a 9 has less


def cut_apart(
    grid: Grid, writing: Writing, members: Integers, size: float
) -> tuple[Integers, set[int]]:
    """Split symbols that touch across a border. Returns all the marks, and the split ones."""
    marks, parted = writing.marks, set()
    areas = marks.areas[members[marks.heights[members] > 0.6 * size]]
    least_ink = _OWN_INK * float(np.median(areas)) if len(areas) else np.inf
    for axis, view, longest in ((0, grid.transposed, _WIDEST), (1, grid, _TALLEST)):
        lengths, middles = ((marks.widths, marks.y), (marks.heights, marks.x))[axis]
        for mark in members[lengths[members] > min(longest, _OVERLAPPING) * size].tolist():
            start, stop = marks.boxes[mark, axis::2]
            for index, border in enumerate(view.horizontal[1:-1], 1):
                place = round(border.rows[int(middles[mark])])
                shorter = min(place - start, stop - place) / size
                is_long = stop - start > longest * size and shorter > 0.4 * longest
                if is_long or (
                    shorter > _OVERLAPPING / 3 and min(marks.sides(mark, axis, place)) > least_ink
                ):
                    if view.walls[index, view.corners[0][index, 1:-1].searchsorted(middles[mark])]:
                        parted |= {mark, len(marks)}
                        members = np.r_[members, len(marks)]
                        marks.split(mark, axis, place)
                    break
    return members, parted


def places_of(
    grid: Grid, writing: Writing, members: Integers, size: float
) -> tuple[Integers, set[int]]:
    """Each mark's row and column (marks, 2), and the marks for which that is a guess."""
    marks = writing.marks
    x, y, boxes = marks.x[members], marks.y[members], marks.boxes[members]
    dx, dy = (0.5 - _ASTRIDE) * marks.widths[members], (0.5 - _ASTRIDE) * marks.heights[members]
    corner = np.subtract(grid.shape, 1)
    places, first, last = (
        np.stack(grid.locate(x + way * dx, y + way * dy)[:2], axis=1).clip(0, corner)
        for way in (0, -1, 1)
    )
    large = writing.are_large(members, size)
    is_settled = (first == last).all(axis=1) & large
    settled = np.flatnonzero(is_settled)[np.argsort(y[is_settled])]
    levels, guessed = y[settled], set()
    # A mark that lies across a line goes with the symbol beside it.
    for index in np.flatnonzero(~is_settled):
        left, top, right, bottom = boxes[index]
        near = settled[slice(*levels.searchsorted([top - size, bottom + size]))]
        gaps = np.maximum(boxes[near, 0] - right, left - boxes[near, 2])
        overlaps = np.minimum(boxes[near, 3], bottom) - np.maximum(boxes[near, 1], top)
        if large[index]:
            possible = (places[near] >= first[index]) & (places[near] <= last[index])
            fits = (overlaps > 0.3 * size) & possible.all(axis=1)
        else:  # a point or a comma may hang below the line that its number stands on
            fits = (overlaps > -0.2 * size) & (places[near, 1] == places[index, 1])
        fits &= gaps < _BESIDE * size
        if fits.any():
            places[index] = places[near[fits][gaps[fits].argmin()]]
        if large[index] and not (fits.any() and (places[near[fits]] == places[index]).all()):
            guessed.add(int(members[index]))
    return places, guessed
