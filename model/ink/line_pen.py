"""From points to a line network's input. Drawings and generated lines both use this pen."""

import numpy as np

from inkprop.model.arrays import LINE_HEIGHT, Floats, Integers, Pixels

PEN, EDGE = 0.58, 0.7  # a drawing's pen; see `stroked`
_REACH = 3  # pixels, of the blur


def density(line: Integers, x: Floats, y: Floats, ink: Floats, count: int, width: int) -> Floats:
    """Images (count, LINE_HEIGHT, width), with each point's ink shared among four pixels."""
    rows, columns = LINE_HEIGHT + 3, width + 3  # what lies outside goes to a border
    x, y = (x + 0.5).clip(0, width + 1), (y + 0.5).clip(0, LINE_HEIGHT + 1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    right, lower = x - left, y - top
    place = (line * rows + top) * columns + left
    below = ink * lower
    above = ink - below
    places = np.concatenate([place, place + 1, place + columns, place + columns + 1])
    shares = np.concatenate(
        [above * (1 - right), above * right, below * (1 - right), below * right]
    )
    total = np.bincount(places, shares, count * rows * columns).reshape(count, rows, columns)
    return total[:, 1:-2, 1:-2].astype(np.float32)


def blurred(images: Floats, sigma: Floats) -> Floats:
    """A Gaussian blur of each image (N, H, W), by its own `sigma` (N,)."""
    taps = np.exp(-0.5 * np.square(np.arange(-_REACH, _REACH + 1) / sigma[:, None]))
    taps = (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)
    count, height, width = images.shape
    padded = np.zeros((count, height, width + 2 * _REACH), np.float32)
    apart = np.arange(height)[:, None] - np.arange(height) + _REACH
    downward = taps[:, apart.clip(0, 2 * _REACH)] * ((apart >= 0) & (apart <= 2 * _REACH))
    padded[:, :, _REACH:-_REACH] = downward @ images
    result: Floats = taps[:, _REACH, None, None] * padded[:, :, _REACH:-_REACH]
    for k in range(_REACH):
        pair = padded[:, :, k : k + width] + padded[:, :, 2 * _REACH - k :][:, :, :width]
        pair *= taps[:, k, None, None]
        result += pair
    return result


def stroked(lengths: Floats, pen: Floats, edge: Floats) -> Floats:
    """Ink from 0 to 1, for a `density` of stroke lengths.

    `pen` is the standard deviation of the pen's spot, in pixels. A lower `edge` widens the stroke.
    """
    # After blurring, the middle of a long stroke is at about 1.
    field = blurred(lengths, pen) * np.sqrt(2 * np.pi * (pen**2 + 1 / 6))[:, None, None]
    field -= 0.3 * edge[:, None, None]
    field /= edge[:, None, None]
    return field.clip(0, 1, out=field)


def mark_as_drawn(images: Pixels) -> None:
    """Make the top row white. It tells the network that the image has no borders or specks."""
    images[..., 0, :] = 255
