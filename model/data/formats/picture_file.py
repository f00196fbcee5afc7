"""Opens pictures as people save them, as upright grey levels."""

import math
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.errors import InkpropError, error_context

WORKING_PIXELS = 2_000_000  # handwriting gains nothing from more
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "AVIF")
_DAMAGE = (ValueError, SyntaxError, EOFError)

# Pillow warns well below our limit, which `open_picture` applies itself.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass(frozen=True, eq=False)
class Picture:
    grey: Pixels  # upright, and reduced if it was large
    scale: float = 1.0  # the original's pixels to one of these


@cache
def suffixes() -> frozenset[str]:
    return frozenset(end for end, kind in Image.registered_extensions().items() if kind in _FORMATS)


def open_picture(file: Path | IO[bytes], pixels: int = WORKING_PIXELS) -> Picture:
    name = file if isinstance(file, Path) else "the picture"
    with (
        error_context(name, "damaged or cut off", *_DAMAGE),
        # Given a path, Pillow maps the file into memory, and then garbles a rotated TIFF.
        file.open("rb") if isinstance(file, Path) else file as stream,
    ):
        try:
            image = Image.open(stream, formats=_FORMATS)
        except UnidentifiedImageError:
            raise InkpropError(f"not a picture in one of {', '.join(_FORMATS)}") from None
        except Image.DecompressionBombError:
            raise InkpropError(f"over the limit of {limits.PICTURE_PIXELS:,} pixels") from None
        with image:
            width, height = image.size
            limits.require(width * height, limits.PICTURE_PIXELS, "pixels")
            factor = _reduction(image, pixels)
            image.draft("L", (max(1, width // factor), max(1, height // factor)))
            grey = _grey(image)
            grey = grey.reduce(_reduction(grey, pixels))
            grey.getexif()[ExifTags.Base.Orientation] = image.getexif().get(
                ExifTags.Base.Orientation, 1
            )
            upright = ImageOps.exif_transpose(grey)
            return Picture(np.asarray(upright), max(width, height) / max(upright.size))


def _reduction(image: Image.Image, pixels: int) -> int:
    return math.ceil(math.sqrt(image.width * image.height / pixels))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than 8 bits, often with the top ones unused
        values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        brightest = float(values.max())
        bits = 1 if brightest <= 1 else max(8, math.ceil(math.log2(brightest + 1)))
        values *= 255 / (2**bits - 1)
        return Image.fromarray(np.rint(values, out=values).clip(0, out=values).astype(np.uint8))
    if not image.has_transparency_data:
        return image.getchannel("L") if image.mode == "LAB" else image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    box = alpha.getbbox()
    if box is None:
        return alpha
    # What is opaque is either a sheet with writing on it, or the ink itself, of any colour.
    shades = np.array(grey.histogram(alpha.point(lambda value: 255 * (value > 127))))
    opaque = shades.sum()
    darkest, usual, lightest = np.searchsorted(
        shades.cumsum(), opaque * np.array([1e-3, 0.5, 0.999])
    )
    solid = opaque > 0.45 * (box[2] - box[0]) * (box[3] - box[1]) and lightest - darkest > 20
    if solid or opaque > 0.7 * image.width * image.height:
        return Image.composite(grey, Image.new("L", grey.size, int(usual)), alpha)
    return ImageOps.invert(alpha)
