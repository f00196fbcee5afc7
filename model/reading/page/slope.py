"""The angle at which a page's rulings or lines of writing run."""

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.page.sheet import Sheet

_LEAST = 0.03  # radians; a smaller slope is followed, without rotating the picture
_LEAST_RULED = 0.05
_SKEW = 10  # degrees
_POINTS = 2500  # at most so many are projected
_FEWEST_TO_BEND = 12
_MOST_BEND = 0.08  # of the width of the writing
_WORTH = 1.04  # by how much a bend must sharpen the rows
_FEWEST = 4  # symbols; fewer may be out of line by chance


def find_slope(sheet: Sheet) -> float:
    """In radians, falling to the right, within 45° of level. Quarter turns are found later."""
    marks, size = sheet.marks, sheet.size
    clear = marks.darkness > 0.3 * sheet.darkness
    is_shadow = marks.at_edge & (marks.areas > 0.3 * marks.widths * marks.heights)
    ruled = np.r_[False, (marks.sizes > 4 * size) & ~is_shadow]
    symbols = clear & (marks.sizes > 0.4 * size) & ~ruled[1:] & ~marks.at_edge
    y, x = np.nonzero(ruled[marks.labels[::2, ::2]])
    if len(x) and marks.sizes[ruled[1:]].sum() > 0.3 * marks.sizes[symbols].sum():
        slope, least = _level_of(2.0 * x, 2.0 * y, size / 4), _LEAST_RULED
    elif symbols.sum() >= _FEWEST:
        slope, least = _level_of(marks.x[symbols], marks.y[symbols], size / 3), _LEAST
    else:
        return 0.0
    return slope if abs(slope) > least else 0.0


def _level_of(x: Floats, y: Floats, width: float) -> float:
    every = 1 + len(x) // _POINTS
    x, y = x[::every] - x.mean(), y[::every] - y.mean()
    degrees = np.arange(-90, 90, 1.5)
    sharpness = _sharpness(_depths(x, y, degrees) / width)
    best = (degrees[sharpness.argmax()] + 45) % 90 - 45
    # Seen at an angle, rows and columns are not square to each other. The rows matter more.
    rows = np.where(np.abs(degrees - best) < _SKEW, sharpness, 0)
    if rows.max() > 0.2 * sharpness.max():
        best = degrees[rows.argmax()]
        degrees = best + np.arange(-1, 1.1, 0.25)
        best = degrees[_sharpness(_depths(x, y, degrees) / width).argmax()]
    return float(np.radians(best))


def straightened(x: Floats, y: Floats, symbols: Integers, size: float) -> Floats:
    """Each point's `y` if the rows of these symbols did not slope, fan out or bend."""
    if len(symbols) < _FEWEST_TO_BEND:
        return y
    across, down = (
        (each - each[symbols].mean()) / max(np.ptp(each[symbols]), size) for each in (x, y)
    )
    reach = _MOST_BEND * np.ptp(x[symbols]) * np.linspace(-1, 1, 21)[:, None]
    some = symbols[:: 1 + len(symbols) // _POINTS]
    for drop in (across, 2 * across * down, 2 * across**2) * 2:
        sharpness = _sharpness((y[some] + reach * drop[some]) / (size / 3))
        if sharpness.max() > _WORTH * sharpness[len(reach) // 2]:
            y = y + reach[sharpness.argmax()] * drop
    return y


def _depths(x: Floats, y: Floats, degrees: Floats) -> Floats:
    angles = np.radians(degrees)[:, None]
    depths: Floats = y * np.cos(angles) - x * np.sin(angles)
    return depths


def _sharpness(depths: Floats) -> Floats:
    """For each row of depths, how well they gather in bands of width 1."""
    depths -= depths.min() - 4
    bands, whole = int(depths.max()) + 6, depths.astype(np.intp)
    index, share = (
        (whole + bands * np.arange(len(depths))[:, None]).ravel(),
        (depths - whole).ravel(),
    )
    counts = np.bincount(index, 1 - share, len(depths) * bands)
    profiles = (counts + np.bincount(index + 1, share, len(counts))).reshape(-1, bands)
    profiles = profiles[:, 1:] + profiles[:, :-1]
    sharpness: Floats = np.square(profiles[:, 2:] - profiles[:, :-2]).sum(axis=1)
    return sharpness
