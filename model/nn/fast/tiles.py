"""Cuts images into the tiles that a pooling layer works on, and joins them again."""

from functools import reduce

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.fast.strides import batches, empty


def cut(x: Floats, p: int, q: int) -> Floats:
    """tiles[k, i, c, j] is value k of the p×q tile at (p·i, q·j). What is left over is dropped."""
    H, C, W, N = x.shape
    rows, columns = H // p, W // q
    tiles = empty((p * q, rows, C, columns, N), x)
    batches(tiles).reshape(p, q, rows, C, columns)[...] = _places(x, p, q)
    return tiles


def join(tiles: Floats, p: int, q: int, shape: tuple[int, ...]) -> Floats:
    """The reverse of `cut`, for images of this shape. What was left over becomes 0."""
    x = np.zeros(shape, tiles.dtype) if shape[0] % p or shape[2] % q else empty(shape, tiles)
    places = _places(x, p, q)
    places[...] = batches(tiles).reshape(places.shape) if tiles.ndim == 5 else batches(tiles)
    return x


def largest(x: Floats, p: int, q: int) -> Floats:
    """`cut(x, p, q).max(axis=0)`, without the copy."""
    H, _, W, _ = x.shape
    rows = reduce(np.maximum, (x[u : H // p * p : p] for u in range(p)))
    return reduce(np.maximum, (rows[:, :, v : W // q * q : q] for v in range(q)))


def _places(x: Floats, p: int, q: int) -> np.ndarray:
    H, C, W, _ = x.shape
    whole = batches(x)[: H // p * p, :, : W // q * q]
    return whole.reshape(H // p, p, C, W // q, q).transpose(1, 4, 0, 2, 3)
