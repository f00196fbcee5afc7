"""A page's structure: its tables and its lines of writing, in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.cells import ruled_table
from inkprop.model.reading.page.columns import blocks_of
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.grids import find_grids
from inkprop.model.reading.page.lines import find_lines
from inkprop.model.reading.page.meshes import Mesh
from inkprop.model.reading.page.pieces import Block
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Ruling, trace
from inkprop.model.reading.page.writing import Writing, find_writing

_LONE_RULING = 5  # symbol sizes; a line that is no part of a table is writing if it is shorter


@dataclass(frozen=True, eq=False)
class Layout:
    writing: Writing
    blocks: list[Block]


def find_layout(sheet: Sheet, pause: Callable[[], None]) -> Layout:
    """`pause` is called between the steps, and may raise to cancel."""
    level = trace(sheet.ink, sheet.faintest, sheet.size)
    pause()
    rulings = Mesh(level, trace(sheet.ink.T, sheet.faintest.T, sheet.size))
    pause()
    grids, pattern = find_grids(sheet, rulings)
    grids = [grid for grid in grids if _is_ruled(grid, sheet)]
    pause()
    level = _to_erase(rulings.level, pattern.level, grids, sheet.size)
    upright = _to_erase(rulings.upright, pattern.upright, [g.transposed for g in grids], sheet.size)
    writing = find_writing(sheet, Mesh(level, upright))
    blocks, free = [], writing.candidates()
    # A table that stands inside another takes its marks first.
    for grid in sorted(grids, key=lambda grid: grid.heights.sum() * grid.transposed.heights.sum()):
        pause()
        if found := ruled_table(grid, writing, free):
            table, free = found
            blocks.append(table)
    pause()
    blocks += blocks_of(writing, find_lines(writing, _without_clutter(writing, free)))
    return Layout(writing, _in_reading_order(blocks))


def _is_ruled(grid: Grid, sheet: Sheet) -> bool:
    """A single small square is a box only if it holds something; otherwise it is a 0."""
    box = grid.box(0, 0, *grid.shape)
    if box.size > 2.5 * sheet.size:
        return True
    dx, dy = 0.25 * box.width, 0.25 * box.height
    inside = sheet.ink[
        max(0, round(box.top + dy)) : round(box.bottom - dy),
        max(0, round(box.left + dx)) : round(box.right - dx),
    ]
    return grid.shape == (1, 1) and bool(np.mean(inside > 0.5 * sheet.darkness) > 0.05)


def _to_erase(
    level: list[Ruling], pattern: list[Ruling], grids: list[Grid], size: float
) -> list[Ruling]:
    known = {r for grid in grids for border in grid.level for r in border.rulings} | set(pattern)
    return [ruling for ruling in level if ruling in known or len(ruling) > _LONE_RULING * size]


def _without_clutter(writing: Writing, members: Integers) -> Integers:
    """Without the desk, the paper's edges, pictures, and what the picture's edge cuts off."""
    marks, sheet = writing.marks, writing.sheet
    members = members[marks.count(sheet.desk)[members] < 0.5 * marks.areas[members]]
    size = writing.height(members)
    widths, heights = marks.widths[members], marks.heights[members]
    underline = (widths > 2.5 * size) & (heights < 0.4 * size)
    at_edge = writing.at_edge(members)
    huge = heights > np.where(at_edge, 2.5, 6) * size
    sliver = (
        at_edge
        & (np.minimum(widths, heights) < 0.45 * size)
        & (marks.darkness[members] < 0.7 * sheet.darkness)
    )
    return members[~(underline | huge | sliver)]


def _in_reading_order(blocks: list[Block]) -> list[Block]:
    """From top to bottom, and tables that stand side by side from left to right."""
    ordered: list[Block] = []
    for block in sorted(blocks, key=lambda block: block.box.top if block.is_table else block.box.y):
        place = len(ordered)
        while place and block.is_table and (before := ordered[place - 1]).is_table:
            if before.box.left < block.box.x or before.box.y < block.box.top:
                break
            place -= 1
        ordered.insert(place, block)
    return ordered
