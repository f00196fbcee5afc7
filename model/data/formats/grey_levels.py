"""Converts a picture of any colour mode and depth to grey levels from 0 to 255."""

import math

import numpy as np
from PIL import Image, ImageOps

# An opaque part is a sheet of paper if it covers this share of its own box, or of the picture.
_SHEET_OF_BOX, _SHEET_OF_PICTURE = 0.45, 0.7
_WRITING_CONTRAST = 20  # grey levels


def as_grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than 8 bits, often with the top ones unused
        values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        brightest = float(values.max())
        bits = 1 if brightest < 2 else max(8, math.ceil(math.log2(brightest + 1)))
        values *= 255 / (2**bits - 1)
        return Image.fromarray(
            np.rint(values, out=values).clip(0, 255, out=values).astype(np.uint8)
        )
    if image.has_transparency_data:
        return _without_transparency(image)
    return image.getchannel("L") if image.mode == "LAB" else image.convert("L")


def _without_transparency(image: Image.Image) -> Image.Image:
    """The opaque part is either a sheet of paper with writing on it, or only the ink."""
    grey, alpha = image.convert("RGBA").convert("LA").split()
    box = alpha.getbbox()
    if box is None:
        return alpha
    shades = np.array(grey.histogram(alpha.point(lambda value: 255 * (value > 127))))
    opaque = shades.sum()
    darkest, usual, lightest = np.searchsorted(
        shades.cumsum(), opaque * np.array([1e-3, 0.5, 0.999])
    )
    fills_its_box = opaque > _SHEET_OF_BOX * (box[2] - box[0]) * (box[3] - box[1])
    has_writing = lightest - darkest > _WRITING_CONTRAST
    if (fills_its_box and has_writing) or opaque > _SHEET_OF_PICTURE * image.width * image.height:
        return Image.composite(grey, Image.new("L", grey.size, int(usual)), alpha)
    return ImageOps.invert(alpha)
