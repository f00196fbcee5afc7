"""Finds light writing on the dark parts of a light page, such as a table's dark heading row."""

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink.filters import closed, dilated, eroded, opened
from inkprop.model.reading.page.grain import enlarged
from inkprop.model.reading.page.light import DARK, DIMMEST, smoothed
from inkprop.model.reading.page.marks import CLEAR_INK, find_marks

_WIDEST_STROKE, _SMALLEST_AREA = 0.35, 1.2  # symbol sizes
_LOWEST, _TALLEST = 0.5, 2.0  # symbol sizes, of a light symbol
_ABOVE_MEDIAN = 0.7  # the share of a light mark's contrast by which it must exceed its surroundings
_WRITTEN = 0.2  # of an area
_OUTLINE = 5  # the window that makes an outline 2 pixels wide


def with_light_writing(ink: Pixels, shade: Pixels, light: Floats, size: float) -> Pixels:
    """`ink`, with the light writing in the picture `shade` added as if it were dark."""
    paper = max(1.0, float(np.percentile(shade[::8, ::8], 85)))
    stroke, side = round(_WIDEST_STROKE * size), round(_SMALLEST_AREA * size)
    # Remove dark strokes, then light writing, and then whatever is dark and small.
    coarse = opened(closed(shade[::2, ::2], max(3, stroke // 4)), stroke)
    is_dark = closed(coarse, side // 2) < DARK * paper
    if not is_dark.any():
        return ink
    areas, ink = ndimage.label(is_dark)[0], ink.copy()
    gains = 255 / (paper * light.clip(DIMMEST))
    for label, spans in enumerate(ndimage.find_objects(areas), 1):
        # With a margin, and starting on a row and a column that `light` has.
        rows, columns = (slice(max(0, s.start - 2) // 2 * 2, s.stop + 2) for s in spans)
        box = np.s_[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
        part = smoothed(shade[box])
        area = enlarged(areas[rows, columns] == label, 2, part.shape)
        gain = gains[
            rows.start // 2 : rows.stop // 2 + 1, columns.start // 2 : columns.stop // 2 + 1
        ]
        gain = enlarged(gain, 4, part.shape)
        background = closed(opened(part, stroke), 2 * stroke).astype(np.float32)
        inner = eroded(area, _OUTLINE, _OUTLINE)
        symbols = _light_symbols(part, (part - background) * inner, gain, size)
        # The desk or a shadow reaches the picture's edge, and little of it is near light marks.
        is_open = area[[0, -1]].any() or area[:, [0, -1]].any()
        if not symbols.any() or (is_open and dilated(symbols, side, side)[area].mean() < _WRITTEN):
            continue
        either = (np.abs(shade[box] - background) * gain).clip(max=255).astype(np.uint8)
        # The area's outline replaces the rulings that it hides.
        ink[box][area] = np.where(inner, either, CLEAR_INK)[area]
    return ink


def _light_symbols(shade: Pixels, lighter: Floats, gain: Floats, size: float) -> Mask:
    """The light marks of a symbol's size, except those that are gaps between dark strokes."""
    contrast = (lighter * gain).clip(0, 255).astype(np.uint8)
    marks = find_marks(contrast, np.full_like(contrast, CLEAR_INK // 2))
    is_symbol = np.zeros(len(marks) + 1, bool)
    margin = round(_WIDEST_STROKE * size)
    for mark in np.flatnonzero((marks.sizes > _LOWEST * size) & (marks.sizes < _TALLEST * size)):
        left, top, right, bottom = marks.boxes[mark]
        around = np.s_[
            max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin
        ]
        own = marks.labels[around] == mark + 1
        above_median = shade[around][own].mean() - np.median(shade[around])
        is_symbol[mark + 1] = above_median > _ABOVE_MEDIAN * lighter[around][own].mean()
    symbols: Mask = is_symbol[marks.labels]
    return symbols
