"""From a mesh of rulings to the tables that it draws. Squared and lined paper draw none."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import Border, borders_of, overshoots, with_open_ends
from inkprop.model.reading.page.meshes import LONG, Mesh, find_meshes
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Ruling

_PATTERN = 7  # so many evenly spaced lines may be the paper's own
_EVEN = 0.15  # neighbouring spaces that differ by less than this share are alike
_DRAWN = 1.7  # a line that is drawn on patterned paper is so many times as dark as the pattern


def find_grids(sheet: Sheet, rulings: Mesh) -> tuple[list[Grid], Mesh]:
    """The tables and frames, and the rulings that are the paper's own pattern."""
    grids, pattern = [], Mesh([], [])
    meshes = find_meshes(sheet.ink, rulings, sheet.size)
    for mesh in meshes:
        grid = _grid(sheet, mesh, sheet.size)
        own = _pattern(sheet, mesh, grid)
        if own.level or own.upright:
            drawn = Mesh(*([r for r in a if r not in b] for a, b in zip(mesh, own, strict=True)))
            meshes += find_meshes(sheet.ink, drawn, sheet.size)
            pattern = Mesh(pattern.level + own.level, pattern.upright + own.upright)
        elif min(grid.shape) > 0:
            grid = _without_strays(_without_strays(grid, sheet.size).transposed, sheet.size)
            grids += _parts(_opened(grid.transposed, sheet.size), sheet.size)
    return grids, pattern


def _grid(sheet: Sheet, mesh: Mesh, size: float) -> Grid:
    height, width = sheet.ink.shape
    level, upright = borders_of(mesh.level, width, size), borders_of(mesh.upright, height, size)
    return Grid(sheet.ink, level, upright)


def _opened(grid: Grid, size: float) -> Grid:
    if min(grid.shape) < 1:
        return grid
    level = with_open_ends(grid.level, grid.upright, size)
    return Grid(grid.ink, level, with_open_ends(grid.upright, grid.level, size))


def _pattern(sheet: Sheet, mesh: Mesh, grid: Grid) -> Mesh:
    """Those of a mesh's rulings that were on the paper before anyone drew a table."""
    if max(len(mesh.level), len(mesh.upright)) < _PATTERN:
        return Mesh([], [])
    pale = Mesh(_pale(mesh.level), _pale(mesh.upright))
    fine = _grid(sheet, mesh, sheet.size / 3)
    if min(fine.shape) >= _PATTERN - 1 and _is_squared(fine, sheet):
        return pale
    # On lined paper, the pale lines run on past a table that has level lines of its own.
    if len(pale.level) >= _PATTERN and len(mesh.level) - len(pale.level) >= 2:
        drawn = [ruling for ruling in mesh.level if ruling not in pale.level]
        if np.median([len(r) for r in pale.level]) > max(map(len, drawn)) + 2 * sheet.size:
            return Mesh(pale.level, [])
    return Mesh([], [])


def _pale(rulings: list[Ruling]) -> list[Ruling]:
    darkness, lengths = [each.darkness for each in rulings], [len(each) for each in rulings]
    usual = np.percentile(darkness, 40, weights=lengths, method="inverted_cdf")
    return [ruling for ruling in rulings if ruling.darkness < _DRAWN * usual]


def _is_squared(grid: Grid, sheet: Sheet) -> bool:
    """Even squares, which are too small for the writing, or have no border on three sides."""
    sides = grid.heights, grid.transposed.heights
    pitch = float(np.median(sides[0]))
    if min(map(_evenness, sides)) < 0.6 or abs(np.median(sides[1]) / pitch - 1) > 2 * _EVEN:
        return False
    if pitch < 1.15 * sheet.size:
        return True
    unbordered = 0
    for view in (grid, grid.transposed):
        usual = np.median([border.darkness for border in view.level])
        beyond = overshoots(view.level, view.upright)
        for border, past in zip((view.level[0], view.level[-1]), beyond, strict=True):
            at_edge = min(border.rows.mean(), len(view.ink) - border.rows.mean()) < 0.3 * pitch
            is_open = np.median(past) > 0.3 * sheet.size or at_edge
            unbordered += bool(is_open and border.darkness < _DRAWN * usual)
    return unbordered >= 3 and grid.level[len(grid.level) // 2].darkness < 0.7 * sheet.darkness


def _evenness(spaces: Floats) -> float:
    return float(np.mean(np.abs(np.diff(spaces)) < _EVEN * spaces[1:]))


def _without_strays(grid: Grid, size: float) -> Grid:
    """Without level lines that are only strokes of writing, creases or scraps."""
    if min(grid.shape) < 1:
        return grid
    darkest = np.percentile([border.darkness for border in grid.level + grid.upright], 75)
    short = [max(map(len, border.rulings)) < LONG * size for border in grid.level]
    kept = []
    for index, (border, walls) in enumerate(zip(grid.level, grid.walls, strict=True)):
        outer = index in (0, len(grid.level) - 1)
        if short[index] and walls.mean() < 0.8:
            is_stray = True
        elif short[index] and not outer:
            is_stray = _halves_a_box(grid.heights, index)
        else:
            is_stray = border.darkness < 0.2 * darkest and walls.mean() < 0.75
        if walls.any() and not is_stray:
            kept.append(border)
    return grid.with_level(kept)


def _halves_a_box(heights: Floats, index: int) -> bool:
    """Whether a line stands inside one of a run of equal boxes, as a tall 1 does."""
    usual = np.percentile(heights, 70)
    above, below = heights[index - 1 : index + 1]
    return bool(
        abs((above + below) / usual - 1) < _EVEN
        and min(above, below) > 0.2 * usual
        and max(above, below) < 0.8 * usual
        and np.count_nonzero(np.abs(heights / usual - 1) < _EVEN) >= 2
        and np.count_nonzero(np.abs(heights / usual - 1) >= _EVEN) <= 0.5 * len(heights)
    )


def _parts(grid: Grid, size: float) -> list[Grid]:
    """A grid falls apart where no walls join its rows, or where their columns are different."""
    if min(grid.shape) < 1:
        return []
    for swapped, view in enumerate((grid, grid.transposed)):
        parts = _cut(view)
        if parts is not None:
            grids = [view.with_level(level) for level in parts if len(level) > 1]
            grids = [each.transposed if swapped else each for each in grids]
            return [part for each in grids for part in _parts(each, size)]
    return [grid]


def _cut(grid: Grid) -> list[list[Border]] | None:
    """The level lines of each part, or None if the rows belong together."""
    level = grid.level
    if not (drawn := grid.walls.any(axis=1)).all():
        return [[border for border, seen in zip(level, drawn, strict=True) if seen]]
    ruled = [bool(border.rulings) for border in grid.upright]
    sides = grid.transposed.walls[ruled].T  # (rows, upright lines)
    if not sides.size:
        return None
    gaps = np.flatnonzero(sides.sum(axis=1) < min(2, sides.shape[1]))
    if len(gaps) and np.array_equal(gaps, np.arange(1, len(sides), 2)) and len(sides) % 2:
        # Boxes that stand apart, in a row: each one takes in the space after it.
        return [[*level[:-1:2], level[-1]]]
    if len(gaps):
        return [level[: gaps[0] + 1], level[gaps[0] + 1 :]]
    for index in range(1, len(sides)):
        above, below = sides[:index].mean(axis=0) > 0.3, sides[index:].mean(axis=0) > 0.3
        if min((above & ~below).sum(), (below & ~above).sum()) >= max(2, (above & below).sum() / 2):
            return [level[: index + 1], level[index:]]
    return None
