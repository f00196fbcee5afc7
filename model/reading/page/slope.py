"""The angle at which a page's rulings or lines of writing run."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.page.sheet import Sheet

_LEAST = 0.03  # radians; a smaller slope is followed, without rotating the picture
_LEAST_RULED = 0.05
_SKEW = 10  # degrees
_POINTS = 2500  # at most so many are projected
_FEWEST = 4  # symbols; fewer may be out of line by chance


def find_slope(sheet: Sheet) -> float:
    """In radians, falling to the right, within 45° of level. A quarter turn is not told apart."""
    marks, size = sheet.marks(), sheet.size
    clear = marks.darkness > 0.3 * sheet.darkness
    ruled = np.r_[False, marks.sizes > 4 * size]
    symbols = clear & (marks.sizes > 0.4 * size) & ~ruled[1:]
    if marks.sizes[ruled[1:]].sum() > 0.3 * marks.sizes[symbols].sum():
        y, x = np.nonzero(ruled[marks.labels[::2, ::2]])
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
    sharpness = _sharpness(x, y, degrees, width)
    best = (degrees[sharpness.argmax()] + 45) % 90 - 45
    # Seen at an angle, rows and columns are not square to each other. The rows matter more.
    rows = np.where(np.abs(degrees - best) < _SKEW, sharpness, 0)
    if rows.max() > 0.2 * sharpness.max():
        best = degrees[rows.argmax()]
        degrees = best + np.arange(-1, 1.1, 0.25)
        best = degrees[_sharpness(x, y, degrees, width).argmax()]
    return float(np.radians(best))


def _sharpness(x: Floats, y: Floats, degrees: Floats, width: float) -> Floats:
    """For each angle, how well the points gather in bands of this width that run along it."""
    angles = np.radians(degrees)[:, None]
    depths = (y * np.cos(angles) - x * np.sin(angles)) / width
    depths -= depths.min() - 4
    bands, whole = int(depths.max()) + 6, depths.astype(np.intp)
    index, share = (
        (whole + bands * np.arange(len(angles))[:, None]).ravel(),
        (depths - whole).ravel(),
    )
    counts = np.bincount(index, 1 - share, len(angles) * bands)
    profiles = (counts + np.bincount(index + 1, share, len(counts))).reshape(-1, bands)
    profiles = profiles[:, 1:] + profiles[:, :-1]
    sharpness: Floats = np.square(profiles[:, 2:] - profiles[:, :-2]).sum(axis=1)
    return sharpness
