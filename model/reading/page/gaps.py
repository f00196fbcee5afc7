"""Looks again for rulings that tracing missed, where the spacing of the others suggests one."""

import numpy as np

from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.lattice import Border
from inkprop.model.reading.page.tracing import Ruling, band

EVEN = 0.15  # spaces that differ by less than this share are alike
_MOST = 4  # rows in a space whose rulings were all missed
_FAINTEST = 4  # of 255


def with_missed_rulings(grid: Grid, size: float) -> Grid:
    heights = grid.heights
    usual = float(np.percentile(heights, 35, method="lower"))
    if usual < size or np.count_nonzero(np.abs(heights / usual - 1) < EVEN) < max(
        2, len(heights) / 3
    ):
        return grid
    horizontal = grid.horizontal[:1]
    for index, height in enumerate(heights):
        count = round(height / usual)
        if 1 < count <= _MOST and abs(height / usual / count - 1) < EVEN:
            found = (_seen(grid, index, step / count, usual) for step in range(1, count))
            horizontal += filter(None, found)
        horizontal.append(grid.horizontal[index + 1])
    return grid.with_horizontal(horizontal)


def _seen(grid: Grid, row: int, share: float, usual: float) -> Border | None:
    """The line that runs through a row near this share of its height, if there is one."""
    rows = (1 - share) * grid.horizontal[row].rows + share * grid.horizontal[row + 1].rows
    ends = grid.corners[0][row : row + 2, [0, -1]].mean(axis=0)
    start, stop = ends.clip(0, len(rows)).astype(int)
    if stop - start < usual / 2:
        return None
    reach = max(4, round(EVEN * usual))
    pixels = grid.ink[band(grid.ink, start, rows[start:stop], reach + 1)]
    pixels = np.maximum(np.maximum(pixels[:-2], pixels[2:]), pixels[1:-1])
    # Writing leaves gaps, so only a ruling darkens four fifths of the way.
    across = np.percentile(pixels, 20, axis=1)
    darkest = np.flatnonzero(across == across.max())
    best = int(darkest[len(darkest) // 2])
    if across[best] < _FAINTEST + 2 * across.min():
        return None
    rows += best - reach
    thickness = max(1, int(np.count_nonzero(across > across[best] / 2)) - 2)
    return Border(rows, [Ruling(start, rows[start:stop], float(across[best]), thickness)])
