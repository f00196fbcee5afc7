"""Erases the printed lines of ruled and squared paper from the ink."""

from functools import lru_cache

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Integers
from inkprop.model.ink.filters import dilated, eroded

_STEEPEST = 0.3  # slope
_COLUMNS = 200  # lines are looked for in a copy that is squeezed to about this width


def without_rulings(ink: Floats, pen_width: int) -> Floats:
    height, width = ink.shape
    across, ruled = _rulings(ink, pen_width, may_be_ruled=True, is_long=width > 1.5 * height)
    # Several upright lines are probably the digit 1, unless they make squares with others.
    down, _ = _rulings(np.ascontiguousarray(ink.T), pen_width, may_be_ruled=ruled, is_long=False)
    if across is None and down is None:
        return ink
    level = np.zeros_like(ink) if across is None else across
    upright = np.zeros_like(ink) if down is None else np.ascontiguousarray(down.T)
    rest = (ink - 1.15 * np.maximum(level, upright) - 0.5 * np.minimum(level, upright)).clip(0)
    # Where a stroke crossed a line, it goes on at both sides: repair it from there.
    reach = 2 * pen_width + 5
    over_level = ndimage.grey_closing(rest, size=(reach, 1))
    mended = np.where(upright > 2 * level, ndimage.grey_closing(rest, size=(1, reach)), over_level)
    # And where ink lies along a line and is far darker than it, keep all its darkness.
    cleaned: Floats = np.minimum(np.maximum(mended, 2 * rest), ink)
    return cleaned


def _rulings(
    ink: Floats, pen_width: int, may_be_ruled: bool, is_long: bool
) -> tuple[Floats | None, bool]:
    """The darkness of the roughly level lines if there are any, and whether there are many."""
    height, width = ink.shape
    squeeze = max(1, width // _COLUMNS)
    columns = width // squeeze
    squeezed = ink[:, : columns * squeeze].reshape(height, columns, squeeze).max(axis=2)
    thick = ndimage.maximum_filter1d(squeezed, 3, axis=0)  # lines bend a little
    drops = _likely_drops(squeezed, squeeze)
    if ruled := may_be_ruled and 0.25 * width >= 10 * pen_width:
        lines, count = _straight_runs(thick, drops, round(0.25 * columns))
        ruled = count >= 4
    if not ruled:
        # A few lines must run from edge to edge, and differ from a closely cropped digit's.
        lines, count = _straight_runs(thick, drops, round(0.9 * columns))
        faint = lines.max() < 0.7 * ink.max()
        if not count or not (faint or is_long or width > 50 * pen_width):
            return None, False
    lines = ndimage.maximum_filter(lines, (3, 3))
    return lines[:, np.minimum(np.arange(width) // squeeze, columns - 1)], ruled


def _likely_drops(squeezed: Floats, squeeze: int) -> list[int]:
    """How many rows a line may fall from end to end: the best few, as perspective varies it."""
    height, columns = squeezed.shape
    most = int(_STEEPEST * columns * squeeze)
    step = max(1, most // 50)
    drops = range(-(most // step) * step, most + 1, step)
    rows, places = np.nonzero(squeezed > np.percentile(squeezed[::2, ::2], 80))
    weights = np.sqrt(squeezed[rows, places])
    sharpness = []
    for drop in drops:
        profile = np.bincount(rows - _falls(drop, columns)[places] + most, weights, height)
        sharpness.append(np.square(profile[4:] - profile[:-4]).sum())
    best = drops[int(np.argmax(sharpness))]
    return [best + turn * max(2, step) for turn in (0, -1, 1, -2, 2, -4, 4, -6, 6)]


def _straight_runs(ink: Floats, drops: list[int], length: int) -> tuple[Floats, int]:
    """The ink that runs straight for `length` columns, and the most lines at any one slope."""
    height, columns = ink.shape
    lines, count = np.zeros_like(ink), 0
    for drop in drops:
        falls = _falls(drop, columns)
        places = np.arange(height)[:, None] - falls + falls.max(), np.arange(columns) + 1
        # A blank column on each side ends the runs at the picture's edges.
        level = np.zeros((height + abs(drop), columns + 2), ink.dtype, order="F")
        level[places] = ink
        runs = dilated(eroded(level, 1, length), 1, length)
        np.maximum(lines, runs[places], out=lines)
        darkest = runs.max(axis=1)
        count = max(count, ndimage.label(darkest > max(0.03, 0.3 * darkest.max()))[1])
    return lines, count


@lru_cache(maxsize=256)
def _falls(drop: int, columns: int) -> Integers:
    return np.rint(np.linspace(0, drop, columns)).astype(np.intp)
