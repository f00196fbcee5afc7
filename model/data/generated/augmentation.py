"""Random distortions that make one sample into many: affine, elastic and of pen width."""

import numpy as np

from inkprop.model.arrays import SIDE, Floats, Pixels

_BUMPS = 6  # along each side; fewer give a smoother elastic field


def _fields() -> Floats:
    """Each way that a coordinate can vary over the image: 1, x, y, then a grid of bumps."""
    y, x = np.indices((SIDE, SIDE)).reshape(2, -1) - (SIDE - 1) / 2
    centres = np.linspace(-12, 12, _BUMPS)[:, None]
    across, downward = (np.exp(-np.square((axis - centres) / 3.6) / 2) for axis in (x, y))
    bumps = (across[:, None] * downward).reshape(-1, SIDE * SIDE)
    bumps /= np.sqrt(np.square(bumps).sum(axis=0))
    return np.vstack([np.ones_like(x), x, y, bumps]).astype(np.float32)


_FIELDS = _fields()


def distort(images: Pixels, strength: float, rng: np.random.Generator) -> Pixels:
    """A random variation on each of the images (N, 28, 28)."""
    count = len(images)
    turn, zoom, stretch, slant, weight = strength * rng.uniform(-1, 1, (5, count))
    # Where each new pixel looks in the old image, as a mix of the fields: one matrix product.
    mix = rng.standard_normal((2, count, len(_FIELDS)), np.float32) * (0.85 * strength)
    mix[:, :, 0] = (SIDE + 1) / 2 + 0.8 * strength * rng.uniform(-1, 1, (2, count))
    cos, sin = np.exp(0.1 * zoom) * [np.cos(0.17 * turn), np.sin(0.17 * turn)]
    narrow = np.exp(0.18 * stretch)
    mix[0, :, 1], mix[0, :, 2] = cos * narrow, 0.15 * slant - sin
    mix[1, :, 1], mix[1, :, 2] = sin, cos
    x, y = (mix @ _FIELDS).clip(0, SIDE + 1)
    values = _look_up(images, x, y)
    # A steeper ramp from paper to ink, moved up or down, makes the strokes thinner or fatter.
    gain = (1 + np.abs(weight)).astype(np.float32)[:, None]
    values *= gain
    values -= (200 * np.maximum(-weight, 0) - 0.5).astype(np.float32)[:, None]
    return values.clip(0, 255, out=values).astype(np.uint8).reshape(images.shape)


def _look_up(images: Pixels, x: Floats, y: Floats) -> Floats:
    """Bilinear interpolation, with coordinates that count a border of one blank pixel."""
    count, side = len(images), SIDE + 3
    padded = np.zeros((count + 1, side, side), np.uint8)
    padded[:count, 1:-2, 1:-2] = images
    # Four neighbours packed into one word cost one look-up, which is the slow part, not four.
    flat = padded.reshape(-1).astype(np.uint32)
    pairs = flat[:-1] | flat[1:] << 8
    packed = pairs[:-side] | pairs[side:] << 16
    left, top = np.floor(x), np.floor(y)
    place = (top * side + left).astype(np.intp)
    place += np.arange(count)[:, None] * side * side
    found = packed.take(place, mode="wrap")
    a, b, c, d = ((found >> shift).astype(np.uint8).astype(np.float32) for shift in (0, 8, 16, 24))
    x -= left
    y -= top
    a += (b - a) * x
    c += (d - c) * x
    values: Floats = a + (c - a) * y
    return values
