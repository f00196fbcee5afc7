"""Sorts marks into lines of writing."""

from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL
from inkprop.model.reading.page.writing import Writing

_TALL = 0.5  # of the usual height; only marks as tall as this show where a line runs
_UNLIKE = 3.0  # heights that differ by this factor belong to different writing
_NEAR = 1.2  # symbol heights, from a point to the writing that it belongs to
_FAR = 3.0  # and from a dash


@dataclass(eq=False)
class TextLine:
    marks: Integers  # from left to right
    size: float
    y: float


def find_lines(writing: Writing, members: Integers) -> list[TextLine]:
    """From top to bottom. Specks that are near no writing are left out."""
    marks = writing.marks
    lines: list[TextLine] = []
    # What is too small for the usual writing may still be a line of smaller writing.
    least = max(SMALLEST_SYMBOL, _TALL * writing.height(members))
    for lowest, fewest in ((least, 1), (max(SMALLEST_SYMBOL, least / 3), 3)):
        tall = marks.heights[members] >= lowest
        new = [
            TextLine(each, writing.height(each), float(np.median(marks.y[each])))
            for run in _runs(writing, members[tall])
            for each in ([run] if fewest == 1 else phrases(writing, run, lowest * 3))
            if len(each) >= fewest
        ]
        members = np.setdiff1d(members, np.concatenate([members[:0], *(n.marks for n in new)]))
        members = _attach(writing, new, members)
        lines += new
    return sorted(_joined(writing, lines), key=lambda line: line.y)


def phrases(writing: Writing, members: Integers, gap: float) -> list[Integers]:
    """Marks from left to right, cut wherever there is a wider gap."""
    boxes = writing.marks.boxes[members]
    gaps = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
    return np.split(members, np.flatnonzero(gaps > gap) + 1)


def _in_order(writing: Writing, members: Integers) -> Integers:
    return members[np.argsort(writing.marks.boxes[members, 0], kind="stable")]


def _runs(writing: Writing, members: Integers) -> list[Integers]:
    """Going from left to right, each mark continues the line that is level with it."""
    members = _in_order(writing, members)
    runs: list[list[int]] = []
    middles, sizes, ends = np.zeros((3, len(members)))
    for mark, (left, top, right, bottom) in zip(
        members.tolist(), writing.marks.boxes[members].tolist(), strict=True
    ):
        y, height, count = (top + bottom) / 2, bottom - top, len(runs)
        larger, smaller = np.maximum(sizes[:count], height), np.minimum(sizes[:count], height)
        offsets = np.abs(middles[:count] - y) / (0.5 * larger + 0.15 * smaller)
        gaps = (left - ends[:count]) / larger
        fits = (offsets < 1) & ((larger < _UNLIKE * smaller) | (gaps < 1))
        if fits.any():
            run = int(np.where(fits, offsets + 0.05 * gaps, np.inf).argmin())
            pull = 0.4 * min(height / sizes[run], sizes[run] / height)
            middles[run] += pull * (y - middles[run])
            sizes[run] += 0.3 * (height - sizes[run])
            ends[run] = max(ends[run], right)
            runs[run].append(mark)
        else:
            middles[count], sizes[count], ends[count] = y, height, right
            runs.append([mark])
    return [np.array(run) for run in runs]


def _attach(writing: Writing, lines: list[TextLine], small: Integers) -> Integers:
    """Give small marks to the lines that they lie in, and return the others."""
    marks = writing.marks
    small = small[np.argsort(marks.y[small])]
    x, y, widths = marks.x[small], marks.y[small], marks.widths[small]
    best, owner = np.ones(len(small)), np.full(len(small), -1)
    for index, line in enumerate(lines):
        boxes = marks.boxes[line.marks]
        limits = [boxes[:, 1].min() - line.size, boxes[:, 3].max() + line.size]
        near = slice(*np.searchsorted(y, limits))
        gaps = np.maximum(boxes[:, 0] - x[near, None], x[near, None] - boxes[:, 2])
        beside = boxes[gaps.argmin(axis=1)]
        middle = (beside[:, 1] + beside[:, 3]) / 2
        offsets = np.abs(y[near] - middle) / (0.4 * line.size + (beside[:, 3] - beside[:, 1]) / 2)
        reach = np.where(widths[near] > 0.3 * line.size, _FAR, _NEAR) * line.size
        better = (offsets < best[near]) & (gaps.min(axis=1) < reach)
        best[near][better], owner[near][better] = offsets[better], index
    for index in np.unique(owner[owner >= 0]):
        lines[index].marks = _in_order(writing, np.r_[lines[index].marks, small[owner == index]])
    return small[owner < 0]


def _joined(writing: Writing, lines: list[TextLine]) -> list[TextLine]:
    """A few marks that lie within a longer line, such as a 5's top stroke, are part of it."""
    kept: list[TextLine] = []
    for line in sorted(lines, key=lambda line: -len(line.marks) * line.size):
        box = writing.box(line.marks) if len(line.marks) <= 3 else None
        for other in kept if box else ():
            if box and abs(line.y - other.y) < 0.5 * (
                other.size + min(line.size, 0.6 * other.size)
            ):
                around = writing.box(other.marks)
                if box.left < around.right + other.size and box.right > around.left - other.size:
                    other.marks = _in_order(writing, np.r_[other.marks, line.marks])
                    break
        else:
            kept.append(line)
    return kept
