"""A page's structure: its tables and its lines of writing, in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.cells import ruled_table
from inkprop.model.reading.page.columns import blocks_of
from inkprop.model.reading.page.dots import with_dots_joined
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.grids import find_grids
from inkprop.model.reading.page.lines import TextLine, find_lines
from inkprop.model.reading.page.meshes import LONG
from inkprop.model.reading.page.pieces import Block
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Mesh, Ruling, trace
from inkprop.model.reading.page.writing import Writing, find_writing

_PALE = 0.35  # of the writing's darkness; such a line was not drawn with the same pen
_SLENDER = 40  # times its thickness; a shorter line may be a stroke of much larger writing
_THIN = 0.35  # symbol sizes
_LONE_RULING = 5  # symbol sizes; a line that is no part of a table is writing if it is shorter


@dataclass(frozen=True, eq=False)
class Layout:
    writing: Writing
    blocks: list[Block]


def find_layout(sheet: Sheet, pause: Callable[[], object]) -> Layout:
    """`pause` is called between the steps, and may raise to cancel."""
    sheet = with_dots_joined(sheet)
    horizontal = trace(sheet.ink, sheet.faintest, sheet.size)
    pause()
    rulings = Mesh(horizontal, trace(sheet.ink.T, sheet.faintest.T, sheet.size))
    pause()
    grids, pattern = find_grids(sheet, rulings)
    grids = [grid for grid in grids if _is_ruled(grid, sheet)]
    pause()
    horizontal = _to_erase(rulings.horizontal, pattern.horizontal, grids, sheet)
    vertical = _to_erase(rulings.vertical, pattern.vertical, [g.transposed for g in grids], sheet)
    known = {r for grid in grids for border in grid.vertical for r in border.rulings}
    brackets = list(set(vertical) & set(rulings.vertical) - known - set(pattern.vertical))
    writing = find_writing(sheet, Mesh(horizontal, vertical), brackets, pattern)
    blocks, free = [], writing.candidates()
    # A table that stands inside another takes its marks first.
    for grid in sorted(grids, key=lambda grid: grid.heights.sum() * grid.transposed.heights.sum()):
        pause()
        if found := ruled_table(grid, writing, free):
            table, free = found
            blocks.append(table)
    pause()
    lines = find_lines(writing, _without_clutter(writing, free))
    loose = blocks_of(writing, [line for line in lines if not _is_border(line, blocks, writing)])
    blocks += loose
    if len(blocks) > 1:  # writing that is alone in a picture is often cropped closely
        for piece in (piece for block in loose for piece in block.written):
            piece.doubtful |= len(writing.cut_off(piece.marks, piece.size)) > 0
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
    horizontal: list[Ruling], pattern: list[Ruling], grids: list[Grid], sheet: Sheet
) -> list[Ruling]:
    lone = [
        r
        for r in horizontal
        if r.is_whole and len(r) > max(_LONE_RULING * sheet.size, _SLENDER * r.thickness)
    ]
    lone += [
        r for r in horizontal if r.darkness < _PALE * sheet.darkness and len(r) > LONG * sheet.size
    ]
    in_tables = [r for grid in grids for r in grid.horizontal_rulings()]
    return list(dict.fromkeys(in_tables + pattern + lone))


def _without_clutter(writing: Writing, members: Integers) -> Integers:
    """Without the desk, the paper's edges, pictures, and what the picture's edge cuts off."""
    marks, sheet = writing.marks, writing.sheet
    members = members[marks.count(sheet.desk)[members] < 0.5 * marks.areas[members]]
    size = writing.height(members)
    widths, heights = marks.widths[members], marks.heights[members]
    underline = (widths > 2.5 * size) & (heights < 0.4 * size)
    at_edge = writing.at_edge(members)
    is_outline = marks.areas[members] < heights**2 / (1.5 * _SLENDER)
    huge = heights > np.where(
        at_edge, 2.5 * min(size, 1.5 * sheet.size), np.where(is_outline, 5, 15) * size
    )
    is_thin = np.minimum(widths, heights) < 0.45 * size
    shadow = at_edge & (marks.darkness[members] < np.where(is_thin, 0.7, 0.5) * sheet.darkness)
    return members[~(underline | huge | shadow)]


def _is_border(line: TextLine, tables: list[Block], writing: Writing) -> bool:
    """Whether a line is only thin marks just outside a table, which are left from its border."""
    marks, size, box = writing.marks, writing.sheet.size, writing.box(line.marks)
    is_flat = marks.heights[line.marks].max() < _THIN * size
    reach = size if is_flat else _THIN * size  # a vertical stroke further away may be a 1
    return bool(is_flat or box.width < _THIN * size) and any(
        max(left - box.x, box.x - right, top - box.y, box.y - bottom) < reach
        for left, top, right, bottom in (table.box for table in tables)
    )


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
