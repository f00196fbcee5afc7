"""Corrects uneven lighting, and separates ink from the paper's grain and from the desk."""

import numpy as np
from PIL import Image, ImageFilter

from inkprop.model import cores
from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink import paper
from inkprop.model.ink.filters import closed, dilated, eroded, opened
from inkprop.model.reading.page.grain import enlarged, local_level

DARK = 0.5  # of the paper's usual brightness; a darker background may hide writing
DIMMEST = 0.4  # of the light; a deeper shadow is corrected only this far
_AT_ONCE = 100_000  # pixels; this many fit in the processor's cache
_NOISY = 0.012  # a picture whose pixels vary by this share of the paper's shade is smoothed
_GRAIN = 4  # how far the darkest grains exceed the usual ones
FAINTEST = 12  # of 255; what darkens the paper by less is its texture


def is_light_on_dark(picture: Image.Image) -> bool:
    """Ink covers less than paper does, so near it the mean shade is closer to the paper's."""
    small = picture.reduce(max(1, min(picture.size) // 240))
    shade, darker = np.asarray(small), 0.0
    for window in (max(5, min(small.size) // 24), max(15, min(small.size) // 7)):
        # The two differ only at narrow things, and not at the edge of a desk or a shadow.
        light, dark = closed(shade, window)[::2, ::2], opened(shade, window)[::2, ::2]
        mean = np.asarray(small.filter(ImageFilter.BoxBlur(window)), np.float32)[::2, ::2]
        contrast = (light - dark).astype(np.float32)
        darker += float(np.sum(contrast**2 * (2 * mean - light - dark)))
    return darker < 0


def ink_of(picture: Image.Image, inverted: bool, window: int) -> tuple[Pixels, Floats]:
    """The ink, and for every fourth row and column how well the paper is lit, with 1 for well."""
    shade = 255 - np.asarray(picture) if inverted else np.asarray(picture)
    # Closing removes what is dark and narrow, and keeps shadows, shaded cells and the desk.
    smooth = smoothed(shade)
    lit = max(1.0, float(np.percentile(smooth[::8, ::8], 85)))
    if np.median(np.abs(shade[::7, ::7].astype(np.int16) - smooth[::7, ::7])) > _NOISY * lit:
        shade, background = smooth, closed(smooth, window)
    else:  # smoothing moves an edge, which would then show as a line
        background = np.minimum(closed(smooth, window), closed(shade, window))
    gains = 255 / np.arange(256, dtype=np.float32).clip(DIMMEST * lit)

    def darkness(part: tuple[slice, ...]) -> Floats:
        behind = background[part]
        darker: Floats = np.subtract(behind, shade[part], dtype=np.float32)
        darker *= gains.take(behind)
        return darker

    ink, usual = np.empty_like(shade), np.median(darkness(np.s_[::7, ::7]))
    for rows in cores.chunks(len(ink), 1 + _AT_ONCE // ink.shape[1]):
        ink[rows] = (darkness((rows,)) - usual).clip(0, 255)
    return ink, background[::4, ::4] / np.float32(lit)


def smoothed(shade: Pixels) -> Pixels:
    """The mean of 3×3 pixels, so that the brightest grains don't set the paper's shade."""
    wide = np.pad(shade, 1, "edge").astype(np.uint16)
    wide = wide[:-2] + wide[1:-1] + wide[2:]
    return ((wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]) // 9).astype(np.uint8)


def grain_of(ink: Pixels, light: Floats, size: float) -> Pixels:
    """The darkness that the paper's own grain stays below, judged by its cleaner parts."""
    # A camera's noise is the same in any light, so it counts for more in a shadow.
    light = light.clip(DIMMEST, 1)
    block = max(6, round(size / 2))
    peaks = eroded(local_level(dilated(ink, 5, 5)[::4, ::4] * light, block, block, 0.25), 1, 3)
    grain = enlarged((_GRAIN * peaks).clip(0.7 * FAINTEST), block, light.shape) / light
    return enlarged(grain.clip(FAINTEST, 100).astype(np.uint8), 4, ink.shape)


def desk_of(ink: Pixels, light: Floats, size: float) -> Mask:
    coarse = paper.off_paper(ink[::4, ::4] / np.float32(255), light, max(1, round(size / 16)))
    return enlarged(coarse, 4, ink.shape)
