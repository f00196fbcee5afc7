"""Random distortions that make one of the user's lines into many."""

import numpy as np

from inkprop.model.arrays import LINE_HEIGHT, Floats, Pixels, Strokes
from inkprop.model.ink import line_pen
from inkprop.model.ink.line_frame import STRETCH, View, frame_strokes
from inkprop.model.ink.line_picture import LinePicture

_BEND, _BEND_LENGTH = 1.1, 12  # pixels: how far the ink moves, and the distance between the moves
_SHADE, _SHADE_LENGTH = 0.22, 9  # the same for the ink's darkness, which changes by this share


def varied(ink: LinePicture | Strokes, rng: np.random.Generator) -> Pixels:
    """A line network's input, with a new size, slant and shape, and in a picture new ink too."""
    view = View(rng.uniform(0.6, 0.97), STRETCH * rng.uniform(0.75, 1.3))
    if not isinstance(ink, LinePicture):
        return frame_strokes(ink, view._replace(slant=rng.normal(0, 0.15))).image
    image = _bent(ink.framed(view._replace(contrast=rng.uniform(0.8, 1.5))).image, rng)
    image = line_pen.blurred(image[None], 0.2 + rng.random(1) ** 2)[0]
    image *= np.exp(_SHADE * _smooth_noise(1, image.shape[1], _SHADE_LENGTH, rng)[0])
    return np.asarray(image * rng.uniform(230, 320) / max(image.max(), 1)).clip(0, 255).astype("B")


def _bent(image: Pixels, rng: np.random.Generator) -> Floats:
    """An elastic distortion, with a slant and a shift up or down."""
    from scipy import ndimage  # slow to import

    y, x = np.indices(image.shape, np.float32)
    moves = _smooth_noise(6, image.shape[1], _BEND_LENGTH, rng).reshape(2, 3, -1)
    dy, dx = _BEND * _interpolation(LINE_HEIGHT, 3) @ moves
    dx += rng.normal(0, 0.16) * (y - LINE_HEIGHT / 2)
    places = np.array([y + dy + rng.normal(), x + dx])
    return np.asarray(ndimage.map_coordinates(image.astype(np.float32), places, order=1))


def _smooth_noise(rows: int, width: int, length: int, rng: np.random.Generator) -> Floats:
    """Normal random numbers about `length` columns apart, with straight lines between them."""
    knots = width // length + 2
    return rng.standard_normal((rows, knots), np.float32) @ _interpolation(width, knots).T


def _interpolation(size: int, knots: int) -> Floats:
    """The matrix (size, knots) of linear interpolation between evenly spaced knots."""
    places = np.linspace(0, knots - 1, size, dtype=np.float32)[:, None]
    return np.asarray((1 - np.abs(places - np.arange(knots, dtype=np.float32))).clip(0))
