"""Turns meshes of rulings into grids. The lines of squared or lined paper make no grid."""

from collections.abc import Callable

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.page.gaps import EVEN, with_missed_rulings
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import DOUBLE, borders_of, overshoots, with_open_ends
from inkprop.model.reading.page.meshes import find_meshes
from inkprop.model.reading.page.parting import parts_of
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.strays import without_strays
from inkprop.model.reading.page.tracing import Mesh, Ruling

_PATTERN = 7  # so many evenly spaced lines may be the paper's own
_CRAMPED = 1.1  # symbol sizes; smaller squares are not meant to hold a symbol each
_DRAWN = 1.7  # a line that is drawn on patterned paper is so many times as dark as the pattern


def find_grids(sheet: Sheet, rulings: Mesh) -> tuple[list[Grid], Mesh]:
    """The tables and frames, and the rulings that are printed on squared or lined paper."""
    grids, pattern = [], Mesh([], [])
    meshes = find_meshes(sheet, rulings)
    for mesh in meshes:
        own = _pattern(sheet, mesh)
        if own.horizontal or own.vertical:
            drawn = Mesh(*([r for r in a if r not in b] for a, b in zip(mesh, own, strict=True)))
            meshes += find_meshes(sheet, drawn)
            pattern = Mesh(pattern.horizontal + own.horizontal, pattern.vertical + own.vertical)
        elif mesh.horizontal and mesh.vertical:
            grid = _both_ways(_grid(sheet, mesh, sheet.size), without_strays, sheet.size)
            for part in parts_of(_opened(grid, sheet.size)):
                part = _both_ways(part, _without_doubles, sheet.size)
                if not pattern.horizontal:  # which would be taken for the missing rulings
                    part = _both_ways(part, with_missed_rulings, sheet.size)
                grids += [part] if min(part.shape) > 0 else []
    return grids, pattern


def _grid(sheet: Sheet, mesh: Mesh, size: float) -> Grid:
    height, width = sheet.ink.shape
    horizontal = borders_of(mesh.horizontal, width, size)
    vertical = borders_of(mesh.vertical, height, size)
    return Grid(sheet.ink, horizontal, vertical)


def _both_ways(grid: Grid, rule: Callable[[Grid, float], Grid], size: float) -> Grid:
    """Apply a rule for rows to the rows and to the columns."""
    for _ in range(2):
        grid = (rule(grid, size) if min(grid.shape) > 0 else grid).transposed
    return grid


def _without_doubles(grid: Grid, size: float) -> Grid:
    """Lines with no room for writing between them are one."""
    room = min(DOUBLE * size, 0.45 * np.percentile(grid.heights, 75))
    horizontal = grid.horizontal[:1]
    for border, height in zip(grid.horizontal[1:], grid.heights, strict=True):
        if height < room:
            horizontal[-1] = horizontal[-1].joined(border)
        else:
            horizontal.append(border)
    return grid.with_horizontal(horizontal)


def _opened(grid: Grid, size: float) -> Grid:
    if min(grid.shape) < 1:
        return grid
    horizontal = with_open_ends(grid.horizontal, grid.vertical, size)
    return Grid(grid.ink, horizontal, with_open_ends(grid.vertical, grid.horizontal, size))


def _pattern(sheet: Sheet, mesh: Mesh) -> Mesh:
    """Those of a mesh's rulings that were on the paper before anyone drew a table."""
    if max(len(mesh.horizontal), len(mesh.vertical)) < _PATTERN:
        return Mesh([], [])
    pale = _pale(mesh)
    # The paper's lines run on past a table that was drawn on it.
    drawn = [[r for r in a if r not in b] for a, b in zip(mesh, pale, strict=True)]
    is_drawn = min(map(len, drawn)) >= 2
    if is_drawn and len(pale.horizontal) + len(pale.vertical) >= _PATTERN:
        own = [a if _runs_past(a, b, sheet.size) else [] for a, b in zip(pale, drawn, strict=True)]
        if any(own):
            return pale if min(map(len, pale)) >= _PATTERN else Mesh(*own)
    if min(map(len, pale)) >= _PATTERN:
        grid = _grid(sheet, pale, sheet.size / 3)
        pitch = _pitch(grid)
        if pitch and (pitch < _CRAMPED * sheet.size or (not is_drawn and _is_endless(grid, sheet))):
            return pale
    return Mesh([], [])


def _runs_past(pale: list[Ruling], drawn: list[Ruling], size: float) -> bool:
    ends, lengths = [(each.start, -each.stop) for each in drawn], [len(each) for each in drawn]
    start, stop = np.percentile(ends, 30, 0, weights=lengths, method="inverted_cdf") * (1, -1)
    before = sum(ruling.start < start - size for ruling in pale)
    after = sum(ruling.stop > stop + size for ruling in pale)
    return bool(min(before, after) >= max(3, 0.3 * len(pale)))


def _pale(mesh: Mesh) -> Mesh:
    every = mesh.horizontal + mesh.vertical
    darkness, lengths = [each.darkness for each in every], [len(each) for each in every]
    usual = np.percentile(darkness, 25, weights=lengths, method="inverted_cdf")
    return Mesh(*([r for r in rulings if r.darkness < _DRAWN * usual] for rulings in mesh))


def _pitch(grid: Grid) -> float | None:
    """The side of a grid's squares, if it is made of even squares."""
    if min(grid.shape) < _PATTERN - 1:
        return None
    sides = grid.heights, grid.transposed.heights
    pitch = float(np.median(sides[0]))
    is_square = abs(np.median(sides[1]) / pitch - 1) < 2 * EVEN
    return pitch if is_square and min(map(_evenness, sides)) >= 0.6 else None


def _is_endless(grid: Grid, sheet: Sheet) -> bool:
    """Whether a grid is paler than the writing, and has no border on three sides."""
    pitch = np.median(grid.heights)
    unbordered = 0
    for view in (grid, grid.transposed):
        usual = np.median([border.darkness for border in view.horizontal])
        beyond = overshoots(view.horizontal, view.vertical)
        for border, past in zip((view.horizontal[0], view.horizontal[-1]), beyond, strict=True):
            at_edge = min(border.rows.mean(), len(view.ink) - border.rows.mean()) < 0.3 * pitch
            is_open = np.median(past) > 0.3 * sheet.size or at_edge
            unbordered += bool(is_open and border.darkness < _DRAWN * usual)
    return (
        unbordered >= 3
        and grid.horizontal[len(grid.horizontal) // 2].darkness < 0.7 * sheet.darkness
    )


def _evenness(spaces: Floats) -> float:
    return float(np.mean(np.abs(np.diff(spaces)) < EVEN * spaces[1:]))
