"""The angle at which a page's rulings or lines of writing run."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.reading.page.sheet import Sheet

_POINTS = 4000  # at most so many are projected
_FEWEST = 4  # symbols; fewer may be out of line by chance


def find_slope(sheet: Sheet) -> float:
    """In radians, falling to the right, within 45° of level. A quarter turn is not told apart."""
    marks, size = sheet.marks(), sheet.size
    clear = marks.darkness > 0.3 * sheet.darkness
    ruled = np.r_[False, marks.sizes > 4 * size]
    symbols = clear & (marks.sizes > 0.4 * size) & ~ruled[1:]
    if marks.sizes[ruled[1:]].sum() > 0.3 * marks.sizes[symbols].sum():
        y, x = np.nonzero(ruled[marks.labels[::2, ::2]])
        return _sharpest(2.0 * x, 2.0 * y, size / 4)
    if symbols.sum() < _FEWEST:
        return 0.0
    return _sharpest(marks.x[symbols], marks.y[symbols], size / 3)


def _sharpest(x: Floats, y: Floats, width: float) -> float:
    """The angle along which the points gather most in bands of this width."""
    every = 1 + len(x) // _POINTS
    x, y = x[::every] - x.mean(), y[::every] - y.mean()
    best = 0.0
    for degrees in (np.arange(-90, 90, 1.5), np.arange(-1.5, 1.6, 0.25)):
        angles = best + np.radians(degrees)[:, None]
        depths = (y * np.cos(angles) - x * np.sin(angles)) / width
        depths -= depths.min() - 4
        bands = int(depths.max()) + 6
        index = (depths.astype(np.intp) + bands * np.arange(len(angles))[:, None]).ravel()
        share = (depths % 1).ravel()
        counts = sum(
            np.bincount(index + step, part, len(angles) * bands)
            for step, part in enumerate((1 - share, share))
        )
        profiles = np.reshape(counts, (-1, bands))
        profiles = profiles[:, 1:] + profiles[:, :-1]
        sharpness = np.square(profiles[:, 2:] - profiles[:, :-2]).sum(axis=1)
        best = float(angles[sharpness.argmax(), 0])
    return float((best + np.pi / 4) % (np.pi / 2) - np.pi / 4)
