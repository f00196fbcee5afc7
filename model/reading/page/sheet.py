"""From a picture to its ink, in even light and at the resolution that the writing needs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from inkprop.model import cores
from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink import paper
from inkprop.model.ink.box import Box
from inkprop.model.ink.filters import closed, dilated, eroded
from inkprop.model.reading.page.grain import enlarged, local_level
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL, Marks, find_marks, usual_writing

_FIRST_LOOK = 800_000  # pixels, at most
_CLOSE_UP = 400  # pixels, along each side of the part that is looked at more closely
_MANY = 12  # symbols in it
_MOST_PIXELS = 40_000_000  # bounds the memory that tiny writing on a huge scan takes
_ENOUGH = 24  # pixels to a symbol; a picture is reduced as long as so many are left
_CLEAR = 9  # pixels to a symbol, from which its size can be trusted
_DIMMEST = 0.4  # of the light; ink in a deeper shadow is not made up for
_AT_ONCE = 100_000  # pixels; so many stay in the processor's cache
_NOISY = 0.012  # a picture whose pixels vary by this share of the paper's shade is smoothed
_GRAIN = 4  # how far the darkest grains exceed the usual ones
_FAINTEST = 12  # of 255; what darkens the paper by less is its texture


@dataclass(frozen=True, eq=False)
class Sheet:
    ink: Pixels  # by how much each pixel is darker than the paper around it
    faintest: Pixels  # in each place, what is paler may be the paper's grain
    desk: Mask  # what is not paper
    size: float  # of a usual symbol, in pixels
    darkness: float  # of a usual symbol
    to_picture: Floats  # (3, 3): takes (x, y, 1) to the picture's pixels
    extent: tuple[int, int]  # the picture's width and height

    @cached_property
    def marks(self) -> Marks:
        """With the rulings still among them."""
        return find_marks(self.ink * ~self.desk, self.faintest, max(5, round(self.size / 5)))

    def in_picture(self, box: Box) -> Box:
        left, top, right, bottom = box
        corners = [[left, right, left, right], [top, top, bottom, bottom], [1, 1, 1, 1]]
        xs, ys, _ = (self.to_picture @ corners).tolist()
        width, height = self.extent
        edges = (min(xs), width), (min(ys), height), (max(xs), width), (max(ys), height)
        return Box(*(round(min(max(edge, 0.0), most), 1) for edge, most in edges))

    def turned(self, turns: int) -> "Sheet":
        """As if the picture had been given so many quarter turns anticlockwise."""
        if turns % 4 == 0:
            return self
        width, height = self.extent
        back = [[0, -1, self.ink.shape[1]], [1, 0, 0], [0, 0, 1]]
        forth = np.array([[0, 1, 0], [-1, 0, width], [0, 0, 1]])
        return replace(
            self,
            ink=np.ascontiguousarray(np.rot90(self.ink)),
            faintest=np.ascontiguousarray(np.rot90(self.faintest)),
            desk=np.rot90(self.desk),
            to_picture=forth @ self.to_picture @ back,
            extent=(height, width),
        ).turned(turns - 1)

    def levelled(self, slope: float) -> "Sheet":
        """Rotated, so that what fell to the right at an angle of `slope` radians is level."""
        rows, columns = self.ink.shape
        cos, sin = math.cos(slope), math.sin(slope)
        sides = round(columns * cos + rows * abs(sin)), round(rows * cos + columns * abs(sin))
        back = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        back[:2, 2] = np.array([columns, rows]) / 2 - back[:2, :2] @ sides / 2
        terms = back[:2].ravel().tolist()

        def rotated(layer: Any, resample: Image.Resampling, beyond: int) -> Any:
            image = Image.fromarray(layer)
            return np.asarray(
                image.transform(sides, Image.Transform.AFFINE, terms, resample, fillcolor=beyond)
            )

        return replace(
            self,
            ink=rotated(self.ink, Image.Resampling.BILINEAR, 0),
            faintest=rotated(self.faintest, Image.Resampling.NEAREST, _FAINTEST),
            desk=rotated(self.desk, Image.Resampling.NEAREST, 1),
            to_picture=self.to_picture @ back,
        )


def find_sheet(grey: Pixels) -> Sheet | None:
    """None if there is no writing that is large enough to read."""
    if min(grey.shape) < SMALLEST_SYMBOL:
        return None
    picture = Image.fromarray(grey)
    finest = math.ceil(math.sqrt(grey.size / _MOST_PIXELS))
    coarsest = max(finest, min(grey.shape) // 100)
    factor = min(math.ceil(math.sqrt(grey.size / _FIRST_LOOK)), coarsest)
    small = picture.reduce(factor)
    inverted = _is_light_on_dark(small)
    marks, writing = _look(small, inverted)
    while factor > finest and not (writing and writing[0] >= _CLEAR):
        factor = max(finest, factor // 2)
        marks, writing = _look(small := picture.reduce(factor), inverted)
    if not marks:
        return None
    # Rulings alone may still be an empty table.
    size, darkness = writing or (max(_CLEAR, min(small.size) / 25), float(marks.darkness.max()))
    size *= factor
    if factor > 2 * finest:
        size = _closer_look(picture, inverted, marks, factor, (size, darkness))
    # A first look's worth of pixels is cheap, and keeps thin rulings and smaller writing.
    best = int(np.clip(size // _ENOUGH, finest, max(finest, factor, size // (3 * _ENOUGH))))
    if best != factor:
        small = picture.reduce(best)
    size = max(size / best, SMALLEST_SYMBOL)
    ink, light = _ink(small, inverted, max(11, round(0.7 * size)))
    layers = ink, _grain(ink, light, size), _desk(ink, light, size)
    return Sheet(*layers, size, darkness, np.diag([best, best, 1.0]), picture.size)


def _look(picture: Image.Image, inverted: bool) -> tuple[Marks, tuple[float, float] | None]:
    """The marks on the paper, and the size and darkness of the writing, which are not yet known."""
    window = max(31, min(*picture.size, round(math.sqrt(picture.width * picture.height) / 14)))
    ink, light = _ink(picture, inverted, window)
    faintest, desk = _grain(ink, light, window / 2), _desk(ink, light, window / 2)
    marks = find_marks(ink * ~desk, faintest) or find_marks(ink, faintest)
    return marks, usual_writing(marks)


def _closer_look(
    picture: Image.Image, inverted: bool, marks: Marks, factor: int, writing: tuple[float, float]
) -> float:
    """The size of a symbol. What seemed one from afar may be a word, or a whole table."""
    size, darkness = writing
    mark = np.argmax(marks.darkness * marks.areas * (np.abs(marks.sizes * factor / size - 1) < 0.5))
    closer = factor // 3
    middle, half = np.array([marks.x[mark], marks.y[mark]]) * factor, _CLOSE_UP * closer // 2
    corners = np.clip([middle - half, middle + half], 0, picture.size).astype(int)
    found, seen = _look(picture.reduce(closer, tuple(corners.ravel().tolist())), inverted)
    symbols = (found.sizes >= _CLEAR) & (found.darkness > 0.7 * darkness)
    is_finer = seen and seen[0] * closer < 0.6 * size and symbols.sum() >= _MANY
    return seen[0] * closer if seen and is_finer else size


def _is_light_on_dark(picture: Image.Image) -> bool:
    """Ink covers less than paper does, so near it the mean shade is closer to the paper's."""
    small = picture.reduce(max(1, min(picture.size) // 240))
    shade, darker = np.asarray(small), 0.0
    for window in (max(5, min(small.size) // 24), max(15, min(small.size) // 7)):
        # The two differ only at narrow things, and not at the edge of a desk or a shadow.
        light, dark = closed(shade, window)[::2, ::2], 255 - closed(255 - shade, window)[::2, ::2]
        mean = np.asarray(small.filter(ImageFilter.BoxBlur(window)), np.float32)[::2, ::2]
        contrast = (light - dark).astype(np.float32)
        darker += float(np.sum(contrast**2 * (2 * mean - light - dark)))
    return darker < 0


def _ink(picture: Image.Image, inverted: bool, window: int) -> tuple[Pixels, Floats]:
    """The ink, and for every fourth row and column how well the paper is lit, with 1 for well."""
    shade = 255 - np.asarray(picture) if inverted else np.asarray(picture)
    # Closing wipes out what is dark and narrow, and keeps shadows, shaded cells and the desk.
    smooth = _smoothed(shade)
    lit = max(1.0, float(np.percentile(smooth[::8, ::8], 85)))
    if np.median(np.abs(shade[::7, ::7].astype(np.int16) - smooth[::7, ::7])) > _NOISY * lit:
        shade, background = smooth, closed(smooth, window)
    else:  # smoothing moves an edge, which would then show as a line
        background = np.minimum(closed(smooth, window), closed(shade, window))
    gains = 255 / np.arange(256, dtype=np.float32).clip(_DIMMEST * lit)

    def darkness(part: tuple[slice, ...]) -> Floats:
        behind = background[part]
        return np.subtract(behind, shade[part], dtype=np.float32) * gains.take(behind)

    ink, usual = np.empty_like(shade), np.median(darkness(np.s_[::7, ::7]))
    for rows in cores.chunks(len(ink), 1 + _AT_ONCE // ink.shape[1]):
        ink[rows] = (darkness((rows,)) - usual).clip(0, 255)
    return ink, background[::4, ::4] / np.float32(lit)


def _smoothed(shade: Pixels) -> Pixels:
    """The mean of 3×3 pixels, so that the brightest grains don't set the paper's shade."""
    wide = np.pad(shade, 1, "edge").astype(np.uint16)
    wide = wide[:-2] + wide[1:-1] + wide[2:]
    return ((wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]) // 9).astype(np.uint8)


def _grain(ink: Pixels, light: Floats, size: float) -> Pixels:
    """The darkness that the paper's own grain stays below, judged by its cleaner parts."""
    # A camera's noise is the same in any light, so it counts for more in a shadow.
    light = light.clip(_DIMMEST, 1)
    block = max(6, round(size / 2))
    peaks = eroded(local_level(dilated(ink, 5, 5)[::4, ::4] * light, block, block, 0.25), 1, 3)
    grain = enlarged((_GRAIN * peaks).clip(0.7 * _FAINTEST), block, light.shape) / light
    return enlarged(grain.clip(_FAINTEST, 100).astype(np.uint8), 4, ink.shape)


def _desk(ink: Pixels, light: Floats, size: float) -> Mask:
    coarse = paper.off_paper(ink[::4, ::4] / np.float32(255), light, max(1, round(size / 16)))
    return enlarged(coarse, 4, ink.shape)
