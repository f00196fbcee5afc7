"""Finds how large the writing is, and from that the resolution at which to read a picture."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from inkprop.model.arrays import Pixels
from inkprop.model.reading.page.erasing import without_rulings
from inkprop.model.reading.page.grain import enlarged
from inkprop.model.reading.page.light import DARK, desk_of, grain_of, ink_of, is_light_on_dark
from inkprop.model.reading.page.light_writing import with_light_writing
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL, Marks, find_marks
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Mesh, trace
from inkprop.model.reading.page.usual import Usual, ruled_share, usual_writing

_FIRST_LOOK = 800_000  # pixels, at most
_CLOSE_UP = 400  # pixels, along each side of the part that is looked at more closely
_MANY = 12  # symbols in it
_MOST_PIXELS = 40_000_000  # bounds the memory that tiny writing on a huge scan takes
_ENOUGH = 24  # pixels to a symbol; a picture is reduced as long as so many are left
_CLEAR = 9  # pixels to a symbol, from which its size can be trusted
_RULED = 0.85  # if so much of the ink is connected to rulings, the writing may touch them
_GUESS = 25  # symbols along the shorter side, where nothing else shows their size


class _Look(NamedTuple):
    marks: Marks
    usual: Usual | None


def find_sheet(grey: Pixels) -> Sheet | None:
    """None if there is no ink, or no room for writing that is large enough to read."""
    if min(grey.shape) < SMALLEST_SYMBOL:
        return None
    picture = Image.fromarray(grey)
    finest = math.ceil(math.sqrt(grey.size / _MOST_PIXELS))
    coarsest = max(finest, min(grey.shape) // 100)
    factor = min(math.ceil(math.sqrt(grey.size / _FIRST_LOOK)), coarsest)
    small = picture.reduce(factor)
    inverted = is_light_on_dark(small)
    marks, usual = _look(small, inverted, factor == finest)
    while factor > finest and not (usual and usual.size >= _CLEAR):
        factor = max(finest, factor // 2)
        marks, usual = _look(small := picture.reduce(factor), inverted, factor == finest)
    if not marks:
        return None
    # Rulings alone may still be an empty table.
    usual = usual or Usual(max(_CLEAR, min(small.size) / _GUESS), float(marks.darkness.max()))
    size = usual.size * factor
    if factor > 2 * finest:
        size = _closer_look(picture, inverted, factor, marks, usual) or size
    # The first look's resolution is cheap, and keeps thin rulings and smaller writing.
    best = int(np.clip(size // _ENOUGH, finest, max(finest, factor, size // (3 * _ENOUGH))))
    size = max(size / best, SMALLEST_SYMBOL)
    small = small if best == factor else picture.reduce(best)
    ink, light = ink_of(small, inverted, max(11, round(0.7 * size)))
    faintest, desk = grain_of(ink, light, size), desk_of(ink, light, size)
    if not inverted:
        ink = with_light_writing(ink, np.asarray(small), light, size)
    dark = enlarged(light < DARK, 4, ink.shape)
    to_picture = np.diag([best, best, 1.0])
    return Sheet(ink, faintest, desk, dark, size, usual.darkness, to_picture, picture.size)


def _look(picture: Image.Image, inverted: bool, is_finest: bool) -> _Look:
    window = max(31, min(*picture.size, round(math.sqrt(picture.width * picture.height) / 14)))
    ink, light = ink_of(picture, inverted, window)
    faintest, on_paper = grain_of(ink, light, window / 2), ink * ~desk_of(ink, light, window / 2)
    marks = find_marks(on_paper, faintest) or find_marks(ink, faintest)
    # At low resolution, a speck may be a symbol.
    least = SMALLEST_SYMBOL if is_finest else SMALLEST_SYMBOL / 2
    if ruled_share(marks) < _RULED:
        return _Look(marks, usual_writing(marks, least))
    size = max(2 * SMALLEST_SYMBOL, min(picture.size) / _GUESS)
    traced = trace(ink, faintest, size), trace(ink.T, faintest.T, size)
    long = Mesh(*([ruling for ruling in each if len(ruling) > 7 * size] for each in traced))
    rest, erased = without_rulings(on_paper, long, size)
    freed = find_marks(rest, faintest)
    is_scrap = freed.count(erased > 0) > freed.areas / 2
    freed.darkness[is_scrap | (freed.darkness < 0.15 * marks.darkness.max())] = 0
    usual = usual_writing(freed, least)
    return _Look(freed if usual else marks, usual)


def _closer_look(
    picture: Image.Image, inverted: bool, factor: int, marks: Marks, usual: Usual
) -> float | None:
    """The size of a symbol, if what seemed one at low resolution is a word or a whole table."""
    mark = np.argmax(marks.darkness * marks.areas * (np.abs(marks.sizes / usual.size - 1) < 0.5))
    closer = factor // 3
    middle, half = np.array([marks.x[mark], marks.y[mark]]) * factor, _CLOSE_UP * closer // 2
    corners = np.clip([middle - half, middle + half], 0, picture.size).astype(int)
    found, seen = _look(picture.reduce(closer, tuple(corners.ravel().tolist())), inverted, True)
    symbols = (found.sizes >= _CLEAR) & (found.darkness > 0.7 * usual.darkness)
    if seen and seen.size * closer < 0.6 * usual.size * factor and symbols.sum() >= _MANY:
        return seen.size * closer
    return None
