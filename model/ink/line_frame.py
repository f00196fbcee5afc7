"""A line network's frame: from a picture of one line, or from strokes, to its input."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from inkprop.model.arrays import LINE_HEIGHT, Floats, Pixels, Strokes
from inkprop.model.ink import line_pen, pen
from inkprop.model.ink.box import Box

STRETCH = 1.07  # lines are widened, so that narrow neighbours fall into different frames
WIDTH_STEP = 8  # an input's width is a multiple of this
_PICTURE_STEP = 2 * WIDTH_STEP  # with fewer widths, more pictures share a batch

_NARROWEST = 32  # pixels, of a drawing; the network has seen no narrower one
_LEAST_ZOOM = 0.42  # the share of a picture's height that is always kept
_STEP, _MOST_POINTS = 0.7, 500_000  # pixels between a drawing's points, unless they get too many
_DOT = 2.4  # a tap is drawn as a stroke of so many pixels


class View(NamedTuple):
    """One way to frame a line. Several views of it give a more reliable answer than one."""

    filled: float = 0.8  # the share of the height that the writing takes
    stretch: float = STRETCH
    slant: float = 0.0  # added to the writing's own
    contrast: float = 1.0  # a picture's ink is raised to this power, which thins blurred strokes


class Framed(NamedTuple):
    image: Pixels  # (LINE_HEIGHT, width), ink bright
    box: Box  # the part of the picture or drawing that it covers


def frame_ink(ink: Floats, writing: Box, view: View) -> Framed:
    """The part of a picture's ink (from 0 to about 1) that holds the writing."""
    rows = len(ink)
    height = min(max(writing.height / view.filled, _LEAST_ZOOM * rows), rows / view.filled)
    spare = rows - height
    top = min(max(writing.y - height / 2, min(0, spare / 2)), max(spare, spare / 2))
    left, across = writing.left - 0.2 * height, view.stretch * LINE_HEIGHT / height
    width = _whole_steps((writing.width + 0.4 * height) * across, _PICTURE_STEP)
    box = Box(left, top, left + width / across, top + height)
    # Pillow resizes only what lies inside a picture, so the part is cut out with a margin first.
    x, y = math.floor(left), math.floor(top)
    part = Image.fromarray(ink).crop((x, y, int(box.right) + 1, int(box.bottom) + 1))
    inside = (left - x, top - y, box.right - x, box.bottom - y)
    image = part.resize((width, LINE_HEIGHT), Image.Resampling.BICUBIC, inside)
    if view.slant:
        shear = (1, view.slant, -view.slant * LINE_HEIGHT / 2, 0, 1, 0)
        image = image.transform(image.size, Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC)
    shade = np.asarray(image).clip(0) ** np.float32(view.contrast)
    return Framed((shade.clip(0, 1) * 255 + 0.5).astype(np.uint8), box)


def frame_strokes(strokes: Strokes, view: View) -> Framed:
    """A level line of strokes, drawn with a pen of steady width."""
    points = np.concatenate(strokes)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    # A dash by itself has no height, so its width sets the scale.
    widest = max(float(np.ptp(stroke[:, 0])) for stroke in strokes)
    height = max(bottom - top, min(widest, 0.3 * (right - left)), 1e-9) / view.filled
    down, across = LINE_HEIGHT / height, view.stretch * LINE_HEIGHT / height
    margin = 6 + abs(view.slant) * LINE_HEIGHT / 2
    left, top = left - margin / across, (top + bottom - height) / 2
    width = _whole_steps(max((right - left) * across + margin, _NARROWEST), WIDTH_STEP)
    placed = [(stroke - (left, top)) * (across, down) for stroke in strokes]
    step = max(_STEP, pen.length(placed) / _MOST_POINTS)
    parts = [pen.evenly_spaced(stroke, step) for stroke in placed]
    lengths = [np.hypot(*np.diff(part, axis=0).T) + 1e-9 for part in parts]
    ink = np.concatenate([each * max(1, _DOT / each.sum()) for each in lengths])
    x, y = np.concatenate([(part[1:] + part[:-1]) / 2 for part in parts]).T
    x = x - view.slant * (y - LINE_HEIGHT / 2)
    amounts = line_pen.density(np.zeros(len(x), np.intp), x, y, ink, 1, width)
    drawn = line_pen.stroked(amounts, *np.array([[line_pen.PEN], [line_pen.EDGE]], np.float32))
    image = (drawn[0] * 255 + 0.5).astype(np.uint8)
    line_pen.mark_as_drawn(image)
    return Framed(image, Box(left, top, left + width / across, top + height))


def _whole_steps(width: float, step: int) -> int:
    return math.ceil(width / step) * step
