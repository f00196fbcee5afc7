"""Grey-level morphology with rectangular windows.

These give what scipy.ndimage's filters give, many times faster on bytes: a window is doubled
by each pass, and a pass is one vectorised comparison of two shifted copies.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Picture = TypeVar("Picture", bound=NDArray[Any])


def dilated(picture: Picture, rows: int, columns: int) -> Picture:
    """The greatest value in a window around each pixel. An even side grows by one."""
    return _filtered(picture, rows, columns, np.maximum)


def eroded(picture: Picture, rows: int, columns: int) -> Picture:
    """The least value in a window around each pixel."""
    return _filtered(picture, rows, columns, np.minimum)


def closed(picture: Picture, window: int) -> Picture:
    """Without whatever is dark and narrower than the window."""
    return eroded(dilated(picture, window, window), window, window)


def opened(picture: Picture, window: int) -> Picture:
    """Without whatever is light and narrower than the window."""
    return dilated(eroded(picture, window, window), window, window)


def _filtered(picture: Picture, rows: int, columns: int, extreme: np.ufunc) -> Picture:
    filtered: Picture = _along(_along(picture, rows, extreme).T, columns, extreme).T
    return filtered


def _along(picture: Any, window: int, extreme: np.ufunc) -> Any:
    reach = min(window // 2, len(picture) - 1)
    if reach < 1:
        return picture
    padded = np.empty_like(picture, shape=(len(picture) + 2 * reach, *picture.shape[1:]))
    padded[:reach], padded[reach:-reach], padded[-reach:] = picture[0], picture, picture[-1]
    covered = 1
    while covered <= 2 * reach:
        step = min(covered, 2 * reach + 1 - covered)
        padded = extreme(padded[:-step], padded[step:])
        covered += step
    return padded
