"""What fast writing does to a form: round corners, small loops, and hooks at the stroke's ends.

`down` (N, P − 1) says between which points of each path the pen is on the paper.
"""

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask

_SMOOTHING, _LAG = 6, 1.0  # in points along a path, for the fastest writers
_HOOK = 9  # points


def hurried(paths: Floats, down: Mask, hurry: Floats, rng: np.random.Generator) -> Floats:
    """From paths (N, 2, P) to x and y (2, N, P). `hurry` is from 0 to 1 for each path.

    Each stroke is smoothed, and its sideways movement runs ahead of or behind its vertical one.
    """
    along, first, last = _strokes(down)
    reach = (_SMOOTHING * hurry * rng.random(len(paths)))[:, None]
    lag = (_LAG * hurry * rng.standard_normal(len(paths)).clip(-2, 2))[:, None]

    def moved(axis: int, by: Floats) -> Floats:
        places = (along + by.round().astype(np.intp)).clip(first, last)
        return np.take_along_axis(paths[:, axis], places, axis=1)

    steps = (-1, -0.35, 0.35, 1)
    points = [[moved(0, k * reach + lag), moved(1, k * reach - lag)] for k in steps]
    return np.asarray(np.mean(points, axis=0))


def hooks(down: Mask, moves: Floats) -> Floats:
    """What to add to x and y (2, N, P). `moves` (2, 2, N) is for a stroke's start and its end."""
    along, first, last = _strokes(down)
    nearness = (1 - np.array([along - first, last - along]) / _HOOK).clip(0) ** 1.5
    return np.asarray(np.einsum("ean,enp->anp", moves, nearness))


def _strokes(down: Mask) -> tuple[Integers, Integers, Integers]:
    """For each point: its number, and those of the first and the last point of its stroke."""
    along = np.arange(down.shape[1] + 1)
    starts, ends = (np.pad(~down, ((0, 0), end), constant_values=True) for end in ((1, 0), (0, 1)))
    first = np.maximum.accumulate(np.where(starts, along, 0), axis=1)
    last = np.minimum.accumulate(np.where(ends, along, along[-1])[:, ::-1], axis=1)[:, ::-1]
    return along, first, last
