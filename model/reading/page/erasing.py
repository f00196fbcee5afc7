"""Erases rulings from the ink, and keeps the strokes that cross them."""

import numpy as np

from inkprop.model.arrays import Mask, Pixels
from inkprop.model.ink.filters import dilated, eroded
from inkprop.model.reading.page.tracing import Mesh, Ruling, band

_UNEVEN = 1.35  # a stretch of a ruling may be so many times as dark as most of it
_THICKER = 1.35  # times the ruling's usual amount of ink
_SHARP = 0.22  # symbol sizes; beside a thicker ruling, a stroke cannot be told from blur
_CROSSING = 12  # of 255: the least darkness of a stroke that is repaired


def without_rulings(ink: Pixels, rulings: Mesh, size: float) -> tuple[Pixels, Pixels]:
    """The ink that is left, and how dark a ruling was where one has been taken out."""
    left, erased = ink.copy(), np.zeros_like(ink)
    for ruling in rulings.horizontal:
        _erase(left, erased, ruling, size)
    for ruling in rulings.vertical:
        _erase(left.T, erased.T, ruling, size)
    return left, erased


def _erase(ink: Pixels, erased: Pixels, ruling: Ruling, size: float) -> None:
    spare = round(size / 4 + ruling.thickness)  # tracing stops a little short of the ends
    columns = np.arange(max(0, ruling.start - spare), min(ink.shape[1], ruling.stop + spare))
    reach = round(ruling.thickness) + 3
    index = band(ink, columns[0], ruling.at(columns), reach)
    pixels = ink[index]
    usual = _usual(pixels, max(12, round(2 * size)))
    rest = (pixels - np.float32(1.15) * usual).clip(0)
    # Ink that is far darker than the ruling is writing, and keeps all its darkness.
    rest = np.minimum(pixels, 2.5 * rest * (rest > 0.25 * usual)).astype(np.uint8)
    if ruling.thickness < _SHARP * size:
        along = _along(pixels, usual, size)
        rest[:, along] = pixels[:, along]
    core: Mask = usual > 0.3 * ruling.darkness
    half = min(reach, int(ruling.thickness / 2 + 2.5))
    ink[index] = np.maximum(rest, np.minimum(pixels, _crossing(rest, reach, half)))
    erased[index] = np.maximum(erased[index], dilated(core, 3, 1) * np.uint8(ruling.darkness))


def _along(pixels: Pixels, usual: Pixels, size: float) -> Mask:
    """The columns in which a stroke runs along the ruling, as the top of a 7 may."""
    amounts = np.sum(pixels, axis=0, where=usual > usual.max() // 3, dtype=np.float32)
    is_thick = np.atleast_2d(amounts > _THICKER * np.median(amounts))
    # It is thick where other lines cross it too, but there the ink goes on at its side.
    beside = np.maximum(pixels[0], pixels[-1])[None]
    is_clear, is_joined = beside < usual.max() // 4, beside > usual.max() // 2
    shortest, longest = round(0.2 * size), round(size)
    strokes = eroded(is_thick & is_clear, 1, shortest) & dilated(is_joined, 1, longest)
    strokes &= ~dilated(np.minimum(pixels[:1], pixels[-1:]) > usual.max() // 4, 1, longest)
    is_long = dilated(eroded(is_thick, 1, longest), 1, longest)
    along: Mask = (is_thick & ~is_long & dilated(strokes, 1, longest))[0]
    return along


def _usual(pixels: Pixels, length: int) -> Pixels:
    """The ruling by itself: the median of each stretch of it, made a little wider."""
    count = max(1, pixels.shape[1] // length)
    length = pixels.shape[1] // count
    stretches = pixels[:, : count * length].reshape(len(pixels), count, length)
    medians = dilated(np.sort(stretches, kind="stable")[..., length // 2], 3, 1)
    # Where writing lies along it, a stretch is darker than the ruling ever is.
    most = np.sort(medians)[:, 3 * (count - 1) // 5, None]
    medians = dilated(np.minimum(medians, (_UNEVEN * most + 5).clip(max=255)), 1, 3).astype(
        np.uint8
    )
    usual: Pixels = medians[:, (np.arange(pixels.shape[1]) // length).clip(max=count - 1)]
    return usual


def _crossing(rest: Pixels, middle: int, half: int) -> Pixels:
    """The strokes that come up to a ruling on one side and go on at the other, at any slant."""
    above, below = rest[middle - half], rest[middle + half]
    mended = np.zeros_like(rest)
    # Few columns have ink on both sides, so only those are looked at.
    shifts = np.arange(-(3 * half // 2), 3 * half // 2 + 1)[:, None]
    tops = np.flatnonzero(above > _CROSSING)
    both = np.minimum(above[tops], below.take(tops + shifts, mode="clip"))
    shift, top = np.nonzero(both > _CROSSING)
    down = np.arange(2 * half + 1)[:, None]
    columns = (tops[top] + shifts[shift, 0] * down // (2 * half)).clip(0, len(above) - 1)
    np.maximum.at(mended, (middle - half + down, columns), both[shift, top])
    return mended
