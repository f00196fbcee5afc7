"""Sorts marks into lines of writing."""

from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL
from inkprop.model.reading.page.slope import straightened
from inkprop.model.reading.page.writing import Writing

_CHAIN = 2  # a small mark may be near another, which is near the writing
_DARK = 0.7  # of the writing's darkness; a paler mark may be dirt
_TALL = 0.45  # of the usual height; only marks as tall as this show where a line runs
_UNLIKE = 3.0  # heights that differ by this factor belong to different writing
_PALE = 0.3  # a small mark that is paler than this share of a line is dirt
_NEAR = 0.85  # symbol heights, from a point to the writing that it belongs to
_FAR = 3.0  # and from a dash


@dataclass(eq=False)
class TextLine:
    marks: Integers  # from left to right
    size: float
    y: float  # as if the page were straight


def find_lines(writing: Writing, members: Integers) -> list[TextLine]:
    """From top to bottom. Specks that are near no writing are left out."""
    marks = writing.marks
    lines: list[TextLine] = []
    size = writing.height(members)
    symbols = members[marks.heights[members] > _TALL * size]
    levels = straightened(marks.x, marks.y, symbols, size)
    # What is too small for the usual writing may be smaller writing, or a sign by itself.
    for lowest, fewest in ((_TALL * size, 1), (_TALL * size / 3, 3)):
        tall = marks.heights[members] >= max(SMALLEST_SYMBOL, lowest)
        new = [
            _line(writing, each, levels)
            for run in _runs(writing, members[tall], levels)
            for each in ([run] if fewest == 1 else writing.phrases(run, 3 * lowest))
            if len(each) >= fewest
            or _is_clear(writing, each)[marks.heights[each] > 2 * lowest].any()
        ]
        members = np.setdiff1d(members, np.concatenate([members[:0], *(n.marks for n in new)]))
        for _ in range(_CHAIN):
            members = _attach(writing, new, members)
        lines += new
    for mark in members[_is_clear(writing, members) & (marks.sizes[members] > _TALL * size)]:
        lines.append(TextLine(np.array([mark]), size, float(levels[mark])))
    lines = _joined(writing, lines)
    for line in lines:
        parts = [p for p in writing.phrases(line.marks, line.size) if not _is_scrap(writing, p)]
        line.marks = np.concatenate([line.marks[:0], *parts])
    lines = [line for line in lines if len(line.marks)]
    return _whole_rows(writing, sorted(lines, key=lambda line: line.y))


def _is_clear(writing: Writing, members: Integers) -> Mask:
    """Which marks are as dark as writing, and not cut off."""
    is_dark = writing.marks.darkness[members] > _DARK * writing.sheet.darkness
    return is_dark & ~writing.at_edge(members)


def _line(writing: Writing, members: Integers, levels: Floats) -> TextLine:
    return TextLine(members, writing.height(members), float(np.median(levels[members])))


def _is_scrap(writing: Writing, members: Integers) -> bool:
    """Nothing but pale and thin marks, such as the paper's edge leaves. A 1 in pencil is kept."""
    marks, sheet = writing.marks, writing.sheet
    darkness = marks.darkness[members] / sheet.darkness
    if darkness.max() > 0.5:
        return False
    widths, heights = marks.widths[members] / sheet.size, marks.heights[members] / sheet.size
    is_one = (heights > 0.7) & (heights < 3) & (darkness > 0.33) & ~writing.at_edge(members)
    return not (is_one | (np.minimum(widths, heights) > 0.4)).any()


def _runs(writing: Writing, members: Integers, levels: Floats) -> list[Integers]:
    """Going from left to right, each mark continues the line that is level with it."""
    members = writing.in_order(members)
    runs: list[list[int]] = []
    middles, sizes, ends = np.zeros((3, len(members)))
    for mark, (left, top, right, bottom) in zip(
        members.tolist(), writing.marks.boxes[members].tolist(), strict=True
    ):
        y, height, count = levels[mark], bottom - top, len(runs)
        larger, smaller = np.maximum(sizes[:count], height), np.minimum(sizes[:count], height)
        offsets = np.abs(middles[:count] - y) / (0.5 * larger + 0.15 * smaller)
        gaps = (left - ends[:count]) / larger
        fits = (offsets < 1) & (larger < np.where(gaps < 1, 1.6, 1) * _UNLIKE * smaller)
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
    x, y, sizes = marks.x[small], marks.y[small], marks.sizes[small]
    best, owner = np.ones(len(small)), np.full(len(small), -1)
    for index, line in enumerate(lines):
        own = marks.sizes[line.marks]
        boxes = marks.boxes[line.marks[own >= min(0.3 * line.size, own.max())]]
        limits = [boxes[:, 1].min() - line.size, boxes[:, 3].max() + line.size]
        near = slice(*np.searchsorted(y, limits))
        gaps = np.maximum(boxes[:, 0] - x[near, None], x[near, None] - boxes[:, 2])
        beside = boxes[gaps.argmin(axis=1)]
        middle = (beside[:, 1] + beside[:, 3]) / 2
        offsets = np.abs(y[near] - middle) / (
            0.4 * line.size + (beside[:, 3] - beside[:, 1]).clip(line.size) / 2
        )
        reach = np.where(sizes[near] > 0.3 * line.size, _FAR, _NEAR) * line.size
        better = (offsets < best[near]) & (gaps.min(axis=1) < reach)
        better &= marks.darkness[small[near]] > _PALE * np.median(marks.darkness[line.marks])
        best[near][better], owner[near][better] = offsets[better], index
    for index in np.unique(owner[owner >= 0]):
        lines[index].marks = writing.in_order(np.r_[lines[index].marks, small[owner == index]])
    return small[owner < 0]


def _joined(writing: Writing, lines: list[TextLine]) -> list[TextLine]:
    """A few marks that lie within a longer line, such as a 5's top stroke, are part of it."""
    kept: list[TextLine] = []
    for line in sorted(lines, key=lambda line: -len(line.marks) * line.size):
        for other in kept if len(line.marks) <= 3 else ():
            if abs(line.y - other.y) < (other.size + min(line.size, 0.6 * other.size)) / 2:
                box, around = writing.box(line.marks), writing.box(other.marks)
                if max(box.left - around.right, around.left - box.right) < other.size:
                    other.marks = writing.in_order(np.r_[other.marks, line.marks])
                    break
        else:
            kept.append(line)
    return kept


def _whole_rows(writing: Writing, lines: list[TextLine]) -> list[TextLine]:
    """Lines that are nearly level with each other, and nowhere above each other, are one."""
    rows = lines[:1]
    pitch = np.percentile(np.diff([line.y for line in lines]), 70) if len(lines) > 3 else 0
    for line in lines[1:]:
        row = rows[-1]
        smaller, larger = sorted((row.size, line.size))
        if (
            line.y - row.y < np.clip(0.3 * pitch, 0.95 * smaller, 2 * smaller)
            and larger < 2 * smaller
        ):
            both = writing.in_order(np.r_[row.marks, line.marks])
            parts = [len(writing.phrases(each, 0.0)) for each in (both, row.marks, line.marks)]
            if parts[0] == parts[1] + parts[2]:
                rows[-1] = TextLine(both, writing.height(both), (row.y + line.y) / 2)
                continue
        rows.append(line)
    return rows
