"""Separates ink from paper, at any shade and in any light."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy import ndimage

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink.filters import closed, eroded
from inkprop.model.ink.rulings import without_rulings

_FAINTEST = 0.045  # ink that darkens the paper by less is taken for texture
NEIGHBOURS = np.ones((3, 3), bool)


def is_snippet(grey: Pixels) -> bool:
    """Whether a picture is so small that it holds one symbol, on an even background."""
    height, width = grey.shape
    return bool(height <= 64 and width <= min(64, 1.3 * height))


def find_ink(grey: Pixels) -> Floats:
    """How much ink is on each pixel, from 0 to about 1."""
    return _on_snippet(grey) if is_snippet(grey) else _on_page(grey)


def _on_snippet(grey: Pixels) -> Floats:
    shade = grey.astype(np.float32) / 255
    corners = shade[[0, 0, -1, -1], [0, -1, 0, -1]].repeat(len(shade) // 3)
    rim = np.concatenate([shade[0], shade[-1], shade[:, 0], shade[:, -1], corners])
    background = np.median(rim)
    ink = shade - background
    ink *= np.sign(np.power(ink, 3).sum())
    noise = 1.5 * np.median(np.abs(rim - background))
    level = float(ink.max())
    if level < max(_FAINTEST, 5 * noise):
        return np.zeros_like(shade)
    ink = ((ink - min(max(2 * noise, 0.06 * level), 0.4 * level)) / level).clip(0)
    return _only(ink, weak=ink > 0.12, strong=ink > 0.3, least=0.04)


def _on_page(grey: Pixels) -> Floats:
    if _is_light_on_dark(grey):
        grey = 255 - grey
    width = _pen_width(grey)
    shade = ndimage.gaussian_filter(grey, min(max(width / 10, 0.6), 2), output=np.float32) + 1
    # Closing removes whatever is dark and narrow, and keeps the edges of shadows and desks.
    background = closed(shade, 3 * width + 4)
    lit = np.percentile(background[::4, ::4], 80)
    ink = (background - shade) / np.maximum(background, 0.5 * lit)
    quiet, usual = np.percentile(ink[::3, ::3], [12, 50])  # the paper's own grain
    ink[off_paper(ink, background / lit, width)] = 0
    floor = max(_FAINTEST, 5.5 * float(usual - quiet))
    ink = without_rulings((ink - np.float32(usual)).clip(0), width)
    if np.count_nonzero(ink > floor) < 8:
        return np.zeros_like(ink)
    # Weighting by darkness makes a little real ink count for more than much faint dirt.
    dark = ink[ink > floor]
    level = float(np.percentile(dark, 75, weights=dark**3, method="inverted_cdf"))
    # A stroke's edge is where it falls well below its own middle, however faint that is.
    edge = np.maximum(
        0.33 * ndimage.maximum_filter(ink, width + 2), max(0.45 * floor, 0.14 * level)
    )
    found = _only(ink, weak=ink > edge, strong=ink > max(floor, 0.36 * level), least=0)
    return found / level


def off_paper(ink: Floats, light: Floats, width: int) -> Mask:
    """Where the background is very dark, or is darkish and grainy all over, as a desk is."""
    block = max(16, 5 * width)
    dark = eroded(light, 2 * width + 3, 2 * width + 3) < 0.33
    rows, columns = (max(1, side // block) for side in ink.shape)
    samples = np.asarray(
        Image.fromarray(ink).resize((columns * 8, rows * 8), Image.Resampling.NEAREST)
    )
    grain = np.median(samples.reshape(rows, 8, columns, 8), axis=(1, 3))
    grainy = grain > max(0.035, 3 * np.percentile(grain, 30))
    patches, _ = ndimage.label(grainy, NEIGHBOURS)
    rim = np.concatenate([patches[0], patches[-1], patches[:, 0], patches[:, -1]])
    desk = ndimage.binary_dilation(np.isin(patches, rim[rim > 0]), NEIGHBOURS)
    if min(rows, columns) < 6 or not desk.any():
        return dark
    off: Mask = dark | (np.asarray(Image.fromarray(desk).resize(ink.shape[::-1])) & (light < 0.8))
    return off


def _only(ink: Floats, weak: Mask, strong: Mask, least: float) -> Floats:
    """The weak patches that have some strong ink, and `least` of all the ink, with soft edges."""
    patches, count = ndimage.label(weak, NEIGHBOURS)
    kept = np.bincount(patches[strong & weak], minlength=count + 1) > 0
    if least:
        amounts = np.bincount(patches[weak], ink[weak], count + 1)
        kept &= amounts >= least * amounts.sum()
        return ink * ndimage.binary_dilation(kept[patches], NEIGHBOURS)
    found: Floats = ink * kept[patches]
    return found


def _is_light_on_dark(grey: Pixels) -> bool:
    """Ink covers little area, and differs more from its surroundings than the paper does."""
    picture = Image.fromarray(grey)
    factor = max(1, int(np.sqrt(grey.size) / 500))
    small = picture.reduce(factor)
    coarse = np.asarray(picture.resize((45, 45), Image.Resampling.NEAREST))
    usual = Image.fromarray(_median_filtered(coarse, 21)).resize(small.size)
    shade = np.asarray(small, np.float32)
    # Only what is narrow counts, so that a dark desk or a bright window is ignored.
    window = min(shade.shape) // 3 + 3
    darker = np.minimum(np.asarray(usual) - shade, closed(shade, window) - shade).clip(0)
    lighter = np.minimum(shade - np.asarray(usual), closed(-shade, window) + shade).clip(0)
    sharp = np.square(ndimage.morphological_gradient(shade, (3, 3)))
    return bool(np.vdot(lighter**2, sharp) > np.vdot(darker**2, sharp))


def _median_filtered(grey: Pixels, window: int) -> Pixels:
    """The same as scipy's median filter, and several times faster with a large window."""
    padded = np.pad(grey.astype(np.int16), window // 2, "symmetric")
    windows = sliding_window_view(padded, (window, window)).reshape(*grey.shape, -1)
    middle = window * window // 2
    return np.partition(windows, middle)[..., middle].astype(np.uint8)


def _pen_width(grey: Pixels) -> int:
    """The smallest window whose closing removes most of what has sharp edges."""
    factor = max(1, round(np.sqrt(grey.size) / 700))
    small = np.asarray(Image.fromarray(grey).reduce(factor))
    darkest = ndimage.minimum_filter(small, 3)
    contrast = ndimage.maximum_filter(small, 3) - darkest
    sharpness = np.abs(ndimage.gaussian_laplace(small, 1.0, output=np.float32))
    edges = sharpness >= 0.45 * np.percentile(sharpness, 99.95)
    windows = [w for w in (3, 5, 9, 15, 25, 41, 67, 109) if w <= max(3, min(small.shape) / 3)]
    depths = np.array([closed(small, w)[edges] - darkest[edges] for w in windows], float)
    wiped = np.square(np.minimum(depths, 2.0 * contrast[edges])).mean(axis=1)
    return windows[int(np.argmax(wiped >= 0.6 * wiped.max()))] * factor
