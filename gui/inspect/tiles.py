"""Arranges any array as a stack of small 2-D tiles."""

import math
from functools import lru_cache

import numpy as np

from inkprop.model.arrays import SIDE, Integers

BLANK = -1


@lru_cache(maxsize=4)
def tiles_for(shape: tuple[int, ...]) -> Integers:
    """(tiles, rows, columns), holding each element's flat position, or BLANK."""
    places = np.arange(math.prod(shape), dtype=np.int32).reshape(shape)
    if len(shape) == 1:  # a vector: one tile
        return _folded(places[None], aspect=2.5)
    if len(shape) == 2:  # a dense layer's weights: a tile for each unit
        return _folded(places, aspect=1)
    if len(shape) == 3:  # feature maps: a tile for each channel
        return places
    if len(shape) > 4:  # a student's parameters may have any shape
        return _folded(places.reshape(1, -1), aspect=2.5)
    filters, channels, p, q = shape  # a tile for each filter, with its channels side by side
    across = math.ceil(math.sqrt(channels))
    down = -(-channels // across)
    spaced = np.full((filters, down * across, p + 1, q + 1), BLANK, np.int32)
    spaced[:, :channels, :p, :q] = places
    sheets = spaced.reshape(filters, down, across, p + 1, q + 1).swapaxes(2, 3)
    return sheets.reshape(filters, down * (p + 1), -1)[:, :-1, :-1]


def _folded(rows: Integers, aspect: float) -> Integers:
    length = rows.shape[1]
    columns = length if length <= 16 else math.ceil(math.sqrt(length * aspect))
    if length == SIDE * SIDE:
        columns = SIDE
    padded = np.pad(rows, [(0, 0), (0, -length % columns)], constant_values=BLANK)
    return padded.reshape(len(rows), -1, columns)
