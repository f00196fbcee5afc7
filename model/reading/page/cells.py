"""Gives each mark in a ruled table to a cell."""

from collections import defaultdict

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.dividing import divided
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lines import phrases
from inkprop.model.reading.page.merging import merge_cells
from inkprop.model.reading.page.pieces import Block, Piece
from inkprop.model.reading.page.writing import Writing

_ASTRIDE = 0.28  # a mark with this share of its width or height on each side lies across a line
_CUT_SHORT = 0.55  # of the usual row
_PALE = 0.33  # of the usual cell's darkness
_SPECK = 0.38  # a small mark that is paler than this share of its cell's writing is dirt
_NARROW = 0.82
_OVERHANG = 1.5  # symbol sizes by which a table's writing may stick out of it
_BESIDE = 0.6  # symbol heights between neighbours in one number, at most
_APART = 1.5  # and between two numbers that share a cell, at least


def ruled_table(grid: Grid, writing: Writing, free: Integers) -> tuple[Block, Integers] | None:
    """The table, and the marks that are left free. None for a frame, or an empty scrap."""
    marks = writing.marks
    members = free[grid.locate(marks.x[free], marks.y[free])[2]]
    whole, boxes = grid.box(0, 0, *grid.shape), marks.boxes[members]
    beyond = np.maximum(whole[:2] - boxes[:, :2], boxes[:, 2:] - whole[2:]).max(axis=1)
    members = members[beyond < _OVERHANG * writing.sheet.size]
    size = writing.height(members)
    grid = _trimmed(grid, writing, members[marks.heights[members] > 0.5 * size], size)
    rows, columns = grid.shape
    if rows * columns < (2 if len(members) else 6):
        return None
    members = members[grid.locate(marks.x[members], marks.y[members])[2]]
    free = np.setdiff1d(free, members)
    members = _without_scraps(grid, writing, members, size)
    grid = divided(grid, writing, members[writing.are_large(members, size)], size)
    members, doubtful = _cut_apart(grid, writing, members, size)
    places, astride = _places(grid, writing, members, size)
    doubtful |= astride
    held = defaultdict(list)
    for mark, place in zip(members.tolist(), places, strict=True):
        held[place].append(mark)
    rows, columns = grid.shape
    cells = [
        [Piece(grid.box(r, c), np.array(held[r, c], np.intp), size) for c in range(columns)]
        for r in range(rows)
    ]
    merged = merge_cells(grid, writing, cells)
    for cell in (cell for row in cells for cell in row if len(cell.marks)):
        cell.doubtful |= cell not in merged and not doubtful.isdisjoint(cell.marks.tolist())
        _tidy(cell, writing)
    table = Block(cells, grid.box(0, 0, rows, columns), is_table=True)
    _doubt_pale(table.written, writing)
    return table, free


def _trimmed(grid: Grid, writing: Writing, symbols: Integers, size: float) -> Grid:
    """Without the rows and columns that are none.

    These are open outer ones that hold nothing or that the picture cuts short, and narrow empty
    ones beside a pale line.
    """
    x, y = writing.marks.x[symbols], writing.marks.y[symbols]
    for _ in range(2):
        written, level, heights = set(grid.rows_at(x, y).tolist()), grid.level, grid.heights
        shares, dropped = heights / np.median(heights), set()
        for end, row in ((0, 0), (len(heights), len(heights) - 1)):
            if not level[end].rulings and (row not in written or shares[row] < _CUT_SHORT):
                dropped.add(end)
        narrow = np.flatnonzero(shares < _NARROW).tolist()
        for row in (row for row in narrow if row not in written or heights[row] < size):
            paler = min(row, row + 1, key=lambda index: level[index].darkness)
            if grid.is_pale(level[paler]):
                dropped.add(paler)
        kept = [border for index, border in enumerate(level) if index not in dropped]
        grid, x, y = grid.with_level(kept).transposed, y, x
        if min(grid.shape) < 1:
            break
    return grid


def _without_scraps(grid: Grid, writing: Writing, members: Integers, size: float) -> Integers:
    """Without the thin marks that lie along a ruling: its other half, or its shadow."""
    marks = writing.marks
    pale = marks.darkness < 0.45 * writing.sheet.darkness
    for view, along, across, lengths, least in (
        (grid, marks.x, marks.y, marks.widths, (0.9, 0.9)),
        (grid.transposed, marks.y, marks.x, marks.heights, (0.35, 1.35)),
    ):
        places = along[members].astype(np.intp)
        lines = np.array([border.rows[places] for border in view.level])
        distances = np.abs(lines - across[members]).min(axis=0) / size
        length = lengths[members] / size
        thin = (marks.widths + marks.heights)[members] / size - length < 0.2 + 0.08 * length
        long = length > np.where(distances < 0.12, *least)
        members = members[~((distances < 0.25) & thin & (long | pale[members]))]
    return members


def _cut_apart(
    grid: Grid, writing: Writing, members: Integers, size: float
) -> tuple[Integers, set[int]]:
    """Symbols of two cells that touch through the wall are parted there, and are doubtful."""
    marks, doubtful = writing.marks, set()
    for axis, view, longest in ((0, grid.transposed, 1.25), (1, grid, 1.9)):
        lengths = (marks.widths, marks.heights)[axis]
        for mark in members[lengths[members] > longest * size].tolist():
            start, stop = marks.boxes[mark, axis::2]
            across = int((marks.y, marks.x)[axis][mark])
            for index, border in enumerate(view.level[1:-1], 1):
                place = round(border.rows[across])
                if min(place - start, stop - place) > 0.4 * longest * size:
                    column = np.searchsorted(view.corners[0][index, 1:-1], across)
                    if view.walls[index, column]:
                        doubtful |= {mark, len(marks)}
                        members = np.r_[members, len(marks)]
                        marks.split(mark, axis, place)
                    break
    return members, doubtful


def _places(
    grid: Grid, writing: Writing, members: Integers, size: float
) -> tuple[list[tuple[int, int]], set[int]]:
    """Each mark's row and column, and the marks for which that is a guess."""
    marks = writing.marks
    x, y, boxes = marks.x[members], marks.y[members], marks.boxes[members]
    dx, dy = (0.5 - _ASTRIDE) * marks.widths[members], (0.5 - _ASTRIDE) * marks.heights[members]
    middle, first, last = (
        np.stack(grid.locate(x + way * dx, y + way * dy)[:2], axis=1).clip(
            0, np.subtract(grid.shape, 1)
        )
        for way in (0, -1, 1)
    )
    large = writing.are_large(members, size)
    settled = (first == last).all(axis=1) & large
    guessed = set()
    # A mark that lies across a line goes with the symbol beside it.
    for index in np.flatnonzero((first != last).any(axis=1) | ~large):
        gaps = np.maximum(boxes[:, 0] - boxes[index, 2], boxes[index, 0] - boxes[:, 2])
        overlaps = np.minimum(boxes[:, 3], boxes[index, 3]) - np.maximum(
            boxes[:, 1], boxes[index, 1]
        )
        near = settled & (gaps < _BESIDE * size)
        if large[index]:
            near &= (overlaps > 0.3 * size) & (
                (middle >= first[index]) & (middle <= last[index])
            ).all(axis=1)
        else:  # a point or a comma may hang below the line that its number stands on
            near &= (overlaps > -0.2 * size) & (middle[:, 1] == middle[index, 1])
        if near.any():
            middle[index] = middle[np.where(near, gaps, np.inf).argmin()]
        if large[index] and len(np.unique(middle[near], axis=0)) != 1:
            guessed.add(int(members[index]))
    return [(row, column) for row, column in middle.tolist()], guessed


def _doubt_pale(cells: list[Piece], writing: Writing) -> None:
    """Writing far paler than the rest may have been rubbed out, or show through from the back."""
    darkness = [writing.marks.darkness[cell.marks].max() for cell in cells]
    usual = np.median(darkness) if cells else 0
    for cell, each in zip(cells, darkness, strict=True):
        cell.pale = each < _PALE * usual


def _tidy(cell: Piece, writing: Writing) -> None:
    """Drop the specks that are far from the writing, and doubt a cell with more than one number."""
    marks = writing.marks
    members = cell.marks[np.argsort(marks.boxes[cell.marks, 0])]
    darkness = marks.darkness[members] / marks.darkness[members].max()
    members = members[darkness > np.where(writing.are_large(members, cell.size), 0, _SPECK)]
    parts = phrases(writing, members, cell.size)
    parts = [part for part in parts if writing.are_large(part, cell.size).any()]
    cell.marks = np.concatenate([members[:0], *parts])
    if parts:
        large = cell.marks[writing.are_large(cell.marks, cell.size)]
        box = writing.box(large)
        cell.marks = cell.marks[
            np.abs(marks.y[cell.marks] - box.y) < box.height / 2 + 0.5 * cell.size
        ]
        tall = marks.boxes[large[marks.heights[large] > 0.6 * cell.size]]
        stacked = len(tall) > 1 and tall[:, 1].max() > tall[:, 3].min()
        cell.doubtful |= bool(stacked) or len(phrases(writing, cell.marks, _APART * cell.size)) > 1
