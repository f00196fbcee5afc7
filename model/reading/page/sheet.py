"""From a picture to its ink, in even light and at the resolution that the writing needs."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink import paper
from inkprop.model.ink.box import Box
from inkprop.model.ink.filters import closed, dilated, eroded
from inkprop.model.reading.page.grain import enlarged, local_level
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL, Marks, find_marks, usual_writing

_FIRST_LOOK = 800_000  # pixels, at most
_MOST_PIXELS = 40_000_000  # bounds the memory that tiny writing on a huge scan takes
_ENOUGH = 24  # pixels to a symbol; a picture is reduced as long as so many are left
_CLEAR = 9  # pixels to a symbol, from which its size can be trusted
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

    def marks(self) -> Marks:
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
    while True:
        window = max(31, min(*small.size, round(math.sqrt(small.width * small.height) / 14)))
        ink, light = _ink(small, inverted, window)
        faintest, desk = _grain(ink, window / 2), _desk(ink, light, window / 2)
        marks = find_marks(ink * ~desk, faintest) if desk.mean() < 0.95 else None
        writing = usual_writing(marks or find_marks(ink, faintest))
        if factor == finest or (writing and writing[0] >= _CLEAR):
            break
        factor = max(finest, factor // 2)
        small = picture.reduce(factor)
    if writing is None:
        # Rulings alone may still be an empty table.
        if not marks:
            return None
        writing = max(_CLEAR, min(small.size) / 25), float(marks.darkness.max())
    size = writing[0] * factor
    # A first look's worth of pixels is cheap, and keeps thin rulings and smaller writing.
    best = int(np.clip(size // _ENOUGH, finest, max(finest, factor, size // (3 * _ENOUGH))))
    if best != factor:
        small = picture.reduce(best)
    size = max(size / best, SMALLEST_SYMBOL)
    ink, light = _ink(small, inverted, max(11, round(0.7 * size)))
    layers = ink, _grain(ink, size), _desk(ink, light, size)
    return Sheet(*layers, size, writing[1], np.diag([best, best, 1.0]), picture.size)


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
    background = closed(smooth, window)
    sample = background[::4, ::4]
    lit = max(1.0, float(np.percentile(sample[::2, ::2], 85)))
    noise = np.median(np.abs(shade[::7, ::7].astype(np.int16) - smooth[::7, ::7])) / lit
    ink = np.subtract(background, smooth if noise > _NOISY else shade, dtype=np.float32)
    ink *= np.float32(255) / np.maximum(background, np.float32(0.4 * lit))
    ink -= np.median(ink[::7, ::7])
    return ink.clip(0, 255, out=ink).astype(np.uint8), sample / np.float32(lit)


def _smoothed(shade: Pixels) -> Pixels:
    """The mean of 3×3 pixels, so that the brightest grains don't set the paper's shade."""
    wide = np.pad(shade, 1, "edge").astype(np.uint16)
    wide = wide[:-2] + wide[1:-1] + wide[2:]
    return ((wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]) // 9).astype(np.uint8)


def _grain(ink: Pixels, size: float) -> Pixels:
    """The darkness that the paper's own grain stays below, judged by its cleaner parts."""
    block = max(24, round(2 * size))
    peaks = eroded(local_level(dilated(ink, 5, 5), block, block, 0.25), 1, 3)
    return enlarged((_GRAIN * peaks).clip(_FAINTEST, 100).astype(np.uint8), block, ink.shape)


def _desk(ink: Pixels, light: Floats, size: float) -> Mask:
    coarse = paper.off_paper(ink[::4, ::4] / np.float32(255), light, max(1, round(size / 16)))
    return enlarged(coarse, 4, ink.shape)
