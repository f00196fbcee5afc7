"""From paths to 28×28 ink. The canvas and the generated styles both draw with this pen."""

import math
from collections.abc import Sequence

import numpy as np

from inkprop.model.arrays import Floats, Mask, Pixels, Strokes
from inkprop.model.ink.framing import BOX, frame

RADIUS = 1.1  # in pixels; about that of MNIST's usual stroke
_BLUR = 0.5
_STEP = 0.6  # pixels between points; much more than _BLUR would show as separate dots
_MOST_POINTS = 2000


def draw(paths: Floats, pressure: Floats | Mask, radius: Floats, softness: Floats) -> Pixels:
    """Draw paths (N, 2, P) of closely spaced x and y, at MNIST's size and place.

    `pressure` (N, P − 1) is 0 where the pen is lifted, and usually 1. `radius` (N,) is half the
    pen's width and `softness` (N,) the width of its edge, in pixels.
    """
    low, high = paths.min(axis=2, keepdims=True), paths.max(axis=2, keepdims=True)
    longer = np.maximum((high - low).max(axis=1, keepdims=True), 1e-9)
    radius, softness = radius[:, None, None], softness[:, None, None]
    paths = (paths - (low + high) / 2) * ((BOX - 2 * radius) / longer) + (BOX - 1) / 2
    steps = np.diff(paths)
    lengths = np.sqrt(np.square(steps).sum(axis=1)) * pressure
    # A Gaussian spot at each point adds up to exp(−d²/2σ²) at a distance d from the line. A spot
    # is a row profile times a column profile, so one matrix product adds up all of them.
    unit = 1 / (_BLUR * math.sqrt(2))
    grid = np.arange(BOX, dtype=np.float32)[:, None] * unit
    spots = ((paths[:, :, :-1] + steps / 2) * unit)[:, :, None] - grid
    np.square(spots, out=spots)
    np.exp(np.subtract(0, spots.clip(0, 36, out=spots), out=spots), out=spots)
    spots[:, 0] *= lengths[:, None] * (unit / math.sqrt(math.pi))
    field = spots[:, 1] @ spots[:, 0].swapaxes(1, 2)
    distance = np.sqrt(-np.log(field.clip(1e-30, 1))) / unit
    return frame(((radius - distance) / softness + 0.5).clip(0, 1))


def draw_strokes(drawings: Sequence[Strokes]) -> Pixels:
    """Each drawing with a pen of steady width, so that its size and place make no difference."""
    traced = [_trace(strokes) for strokes in drawings]
    points = max(len(down) for _, down in traced)
    paths = np.empty((len(traced), 2, points), np.float32)
    downs = np.zeros((len(traced), points), bool)
    for index, (path, down) in enumerate(traced):
        paths[index] = path[:, -1:]
        paths[index, :, : len(down)], downs[index, : len(down)] = path, down
    ones = np.ones(len(traced), np.float32)
    return draw(paths, downs[:, :-1], RADIUS * ones, ones)


def evenly_spaced(stroke: Floats, step: float) -> Floats:
    """Points along a stroke, from end to end, at most `step` apart."""
    along = np.r_[0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()]
    places = np.linspace(0, along[-1], 2 + int(along[-1] / step))
    return np.stack([np.interp(places, along, values) for values in stroke.T], axis=1)


def length(strokes: Strokes) -> float:
    return float(sum(np.hypot(*np.diff(stroke, axis=0).T).sum() for stroke in strokes))


def _trace(strokes: Strokes) -> tuple[Floats, Mask]:
    """One path through all the strokes, and whether the pen is down after each point."""
    if not strokes:
        return np.zeros((2, 2)), np.zeros(2, bool)
    points = np.concatenate(strokes)
    low, size = points.min(axis=0), np.ptp(points, axis=0).max() or 1.0
    strokes = [(stroke - low) / size * (BOX - 2 * RADIUS) for stroke in strokes]
    step = max(_STEP, length(strokes) / _MOST_POINTS)
    paths = [evenly_spaced(stroke, step) for stroke in strokes]
    for path in paths:
        if len(path) == 2:  # a tap has no length, and would leave no ink
            path[1, 0] = path[0, 0] + _STEP
    down = [np.arange(len(path)) < len(path) - 1 for path in paths]
    return np.concatenate(paths).T, np.concatenate(down)
