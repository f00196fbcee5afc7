"""Winograd's algorithm: m sliding sums of k terms take m + k − 1 multiplications, not m·k.

Sliding sums are the transpose of multiplying two polynomials, and that can be done by evaluating
both at a few points, multiplying the values, and interpolating. Evaluating and interpolating
(the transforms) only add up rows, which costs less than multiplying all channels by all filters.
"""

from functools import cache
from typing import Any

import numpy as np

from inkprop.model.arrays import Floats

_POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)  # and infinity; with more, float32 is not precise enough
LONGEST = len(_POINTS)  # the longest filter that the algorithm can take


def tiling(sums: int, k: int) -> tuple[int, int]:
    """How many tiles it takes for so many sliding sums, and the most sums in a tile."""
    count = -(-sums // (len(_POINTS) + 2 - k))
    return count, -(-sums // count)


@cache
def transforms(height: int, k: int, dtype: np.dtype[Any]) -> tuple[Floats, Floats, Floats]:
    """Matrices with A·((G·w) * (B·x)) = correlate(x, w), for `height` values x and k weights w."""
    rows = height - k + 1
    tiles = np.array_split(np.arange(rows), tiling(rows, k)[0])
    A, G, B = [], [], []
    for tile in tiles:
        start, points = tile[0], len(tile) + k - 1
        A.append(_powers(points, len(tile)) @ np.eye(len(tile), rows, start))
        G.append(_powers(points, k))
        B.append(np.linalg.inv(_powers(points, points)).T @ np.eye(points, height, start))
    return np.vstack(A).T.astype(dtype, "C"), np.vstack(G).astype(dtype), np.vstack(B).astype(dtype)


def _powers(points: int, terms: int) -> Floats:
    """Evaluates a polynomial at each point. At infinity, only its highest term counts."""
    finite = np.vander(np.array(_POINTS[: points - 1], float), terms, increasing=True)
    return np.vstack([finite, np.eye(1, terms, terms - 1)])
