"""Lines in a grid that are only strokes of writing, creases, or parts of paler lines."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.page.gaps import EVEN
from inkprop.model.reading.page.grid import Grid
from inkprop.model.reading.page.meshes import LONG

_MOST = 0.75  # of its walls that a short or a pale line must have
_MANY_PALE = 7  # lines


def without_strays(grid: Grid, size: float) -> Grid:
    """This looks at the horizontal lines."""
    inked = np.array([border.inked(grid.ink)[border.traced()].mean() for border in grid.horizontal])
    solidity = inked / max(np.median(inked), 0.1)
    kept = [
        border
        for index, border in enumerate(grid.horizontal)
        if grid.walls[index].any() and not _is_stray(grid, index, solidity[index], size)
    ]
    # Pale lines that are mostly lost are a worse guide to the rows than the writing.
    pale = [border for border in grid.horizontal if grid.is_pale(border)]
    if len(pale) >= _MANY_PALE and 2 * sum(border in kept for border in pale) < len(pale):
        kept = [border for border in kept if border not in pale]
    return grid.with_horizontal(kept)


def _is_stray(grid: Grid, index: int, solidity: float, size: float) -> bool:
    """`solidity` is its inked share, relative to the others. A row of strokes has breaks."""
    border, walls = grid.horizontal[index], grid.walls[index]
    share = float(walls.mean())
    is_short = max(map(len, border.rulings)) < LONG * size
    if is_short and 0 < index < len(grid.horizontal) - 1:
        return share <= _MOST or _halves_a_box(grid.heights, index)
    if is_short or grid.is_pale(border):
        return share < _MOST
    if share < 0.5:  # a line that parts only a few cells must end at crossings
        is_loose = border.traced().sum() > grid.transposed.heights[walls].sum() + 1.5 * size
        return bool(is_loose or solidity < 0.95)
    return solidity < 0.87


def _halves_a_box(heights: Floats, index: int) -> bool:
    """Whether a line stands inside one of a run of equal boxes, as a tall 1 does."""
    shares = heights / np.percentile(heights, 70)
    halves = shares[index - 1 : index + 1]
    is_regular = np.count_nonzero(np.abs(shares - 1) < EVEN) >= max(2, len(shares) / 2)
    return bool(is_regular and abs(halves.sum() - 1) < EVEN and (abs(halves - 0.5) < 0.3).all())
