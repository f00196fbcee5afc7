"""Joins up dotted and dashed rulings, so that they are traced and erased like any other."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.page.sheet import Sheet

_FEWEST = 8  # dots in a row
_SHORTEST = 3.0  # symbol sizes that they span
_THICKEST, _LONGEST = 0.3, 0.8  # symbol sizes, of a dot or dash
_STEP = 0.9  # symbol sizes from one to the next, at most


def with_dots_joined(sheet: Sheet) -> Sheet:
    marks, size = sheet.marks, sheet.size
    clear = (marks.darkness > 0.3 * sheet.darkness) & (marks.sizes < _LONGEST * size)
    centres, drawn = np.c_[marks.x, marks.y] - 0.5, None
    for along, across, breadths in (
        (marks.x, marks.y, marks.heights),
        (marks.y, marks.x, marks.widths),
    ):
        for row in _rows(
            along, across, np.flatnonzero(clear & (breadths < _THICKEST * size)), size
        ):
            drawn = drawn or Image.new("L", sheet.ink.shape[::-1])
            shade, width = np.median(marks.darkness[row]), max(2, np.median(breadths[row]))
            ImageDraw.Draw(drawn).line(
                centres[row].round().ravel().tolist(), int(shade), int(width)
            )
    return replace(sheet, ink=np.maximum(sheet.ink, np.asarray(drawn))) if drawn else sheet


def _rows(x: Floats, y: Floats, dots: Integers, size: float) -> list[list[int]]:
    """Horizontal runs of evenly spaced dots."""
    tolerance = max(1.5, 0.06 * size)
    rows: list[list[int]] = []
    open_rows: dict[int, list[int]] = {}  # by the height at which each ends so far
    xs, ys = x.tolist(), y.tolist()
    for dot in dots[np.argsort(x[dots])].tolist():
        height = round(ys[dot] / tolerance)
        for near in (height, height - 1, height + 1):
            row = open_rows.get(near)
            if (
                row
                and xs[dot] - xs[row[-1]] < _STEP * size
                and abs(ys[dot] - ys[row[-1]]) <= tolerance
            ):
                del open_rows[near]
                break
        else:
            rows.append(row := [])
        row.append(dot)
        open_rows[height] = row
    return [
        row
        for row in rows
        if len(row) >= _FEWEST and np.ptp(x[row]) > _SHORTEST * size and is_even(x[row])
    ]


def is_even(places: Floats) -> bool:
    """Whether most of the steps between these places, which are in order, are alike."""
    steps = np.diff(places)
    return bool(np.mean(np.abs(steps - np.median(steps)) <= 1 + 0.15 * np.median(steps)) > 0.7)
