"""Finds the range that a data set's pixel values use, and scales them to 0..255."""

from typing import Any

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.errors import InkpropError

_USUAL_TOPS = (1, 255, 65_535)
_PERCENT = 100
_OVERSHOOT = 1.5  # resizing and noise push fractional values this far past the top
_UNDERSHOOT = 0.25  # and this share of the range below 0
_DIM = 0.26  # data that stays under this share of a usual range has a range of its own
_STANDARDISED = 20  # values centred on 0 lie within this distance of it
_OUTLIERS = 0.01  # this share of the images is ignored when the range is found
_BLACK = 1 / 50  # an image that stays under this share of the range shows nothing
_CHUNK = 1000  # images converted at a time, which saves memory


def as_pixels(values: Any) -> tuple[Pixels, list[str]]:
    """Images (N, …) as grey levels from 0 to 255, and a remark if their range was unusual."""
    each = tuple(range(1, values.ndim))
    lows, highs = values.min(axis=each).astype(float), values.max(axis=each).astype(float)
    if not (finite := np.isfinite(lows) & np.isfinite(highs)).all():
        raise InkpropError(f"image {finite.argmin() + 1:,} has a pixel that is not a finite number")
    bottom, top = _range(values[:: 1 + len(values) // _CHUNK], lows, highs)
    _require_one_range(lows, highs, bottom, top)
    usual = bottom == 0 and top in _USUAL_TOPS
    remarks = [] if usual else [f"Pixel values from {bottom:.4g} to {top:.4g} became 0 to 255."]
    if values.dtype == np.uint8 and top == 255:
        return np.asarray(values), remarks
    pixels = np.empty(values.shape, np.uint8)
    for start in range(0, len(values), _CHUNK):
        part = values[start : start + _CHUNK].astype(np.float32) - bottom
        pixels[start : start + _CHUNK] = np.rint(part * (255 / (top - bottom))).clip(0, 255)
    return pixels, remarks


def _range(sample: Any, lows: Any, highs: Any) -> tuple[float, float]:
    """The values that mean black and white."""
    low = float(np.quantile(lows, _OUTLIERS, method="higher"))
    high = float(np.quantile(highs, 1 - _OUTLIERS, method="lower")) or float(highs.max())
    fractional = sample.dtype.kind == "f" and bool((sample % 1).any())
    if low < 0 and (low < -_UNDERSHOOT * high or np.median(sample) < -_BLACK * high):
        if -_STANDARDISED < low < high < _STANDARDISED:  # such as -1..1
            return low, high
    elif tops := [top for top in _USUAL_TOPS if high <= _most(top, fractional)]:
        if 0 < high < _DIM * tops[0] or high == _PERCENT:  # such as 0..16
            return 0, min(float(highs.max()), _OVERSHOOT * high)
        return 0, tops[0]
    raise InkpropError(f"pixels must be in 0..255 or 0..1, not {lows.min():g}..{highs.max():g}")


def _most(top: int, fractional: bool) -> float:
    return top * _OVERSHOOT if fractional else top + (top == 255)  # 0..256 is a common mistake


def _require_one_range(lows: Any, highs: Any, bottom: float, top: float) -> None:
    width = top - bottom
    outside = (lows < bottom - width / 2) | (highs > top + width / 2)
    black = (highs > bottom) & (highs < bottom + _BLACK * width)
    if outside.any() or black.mean() > _OUTLIERS:
        first = int((outside if outside.any() else black).argmax())
        raise InkpropError(
            f"image {first + 1:,} has pixels from {lows[first]:g} to {highs[first]:g}, but others "
            f"run from {bottom:g} to {top:g}; all the images must use the same range"
        )
