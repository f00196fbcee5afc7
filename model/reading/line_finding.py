"""Sorts the strokes of a drawing into lines of writing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.clumps import clumps_of
from inkprop.model.reading.stroke import Stroke, box_of

# All of these are shares of the height of the writing.
_MAJOR = 0.55  # a stroke this tall shows where its line is
_LONGEST_COMMA = 1.0
_NEAR = 0.45  # a smaller stroke this close above or below a line belongs to it
_SMALLEST = 0.2  # a stroke that is far from every line must be this large to be writing
_FLATTEST = 0.4  # of its width: a dash or an equals sign by itself counts as this tall


class FoundLine(NamedTuple):
    strokes: list[Stroke]
    height: float  # of its writing
    slope: float


def find_lines(
    strokes: Sequence[Stroke], is_symbol: Callable[[list[Stroke]], bool]
) -> list[FoundLine]:
    """The lines from top to bottom."""
    clumps = clumps_of(strokes)
    boxes = np.array([box_of(clump) for clump in clumps])
    amounts = np.array([sum(stroke.length for stroke in clump) for clump in clumps])
    if not amounts.any():
        return []
    height = _typical_height(boxes, amounts)

    def strokes_in(members: list[int]) -> list[Stroke]:
        return [stroke for index in members for stroke in clumps[index]]

    slope = _slope(boxes, height)
    boxes = boxes - slope * boxes[:, ::2].mean(axis=1, keepdims=True) * [0, 1, 0, 1]
    lines = _lines(boxes, amounts, np.arange(len(clumps)), _SMALLEST * height)
    lines = _with_commas(boxes, lines)
    lines = _stacked(boxes, lines, lambda members: is_symbol(strokes_in(members)))
    lines.sort(key=lambda line: float(boxes[line, 1::2].mean()))
    return [FoundLine(strokes_in(k), _typical_height(boxes[k], amounts[k]), slope) for k in lines]


def _typical_height(boxes: Floats, amounts: Floats) -> float:
    """A height that the taller strokes reach. Longer strokes count for more."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    order = np.argsort(heights)
    weights = np.minimum(amounts, 8 * heights.max() + 1e-3 * amounts)[order].cumsum()
    usual = heights[order[weights.searchsorted(0.65 * weights[-1])]]
    return float(
        max(
            usual,
            min(_FLATTEST * np.median(widths), 6 * heights.max()),
            0.15 * np.median(widths),
            1e-3 * amounts.max(),
        )
    )


def _slope(boxes: Floats, height: float) -> float:
    """How steeply the lines fall."""
    tall = boxes[boxes[:, 3] - boxes[:, 1] >= 0.6 * height]
    if len(tall) < 5:
        return 0.0
    x, y = ((tall[:, :2] + tall[:, 2:]) / 2).T / height
    dx, dy = x - x[:300, None], y - y[:300, None]
    pairs = (dx > 0.4) & (dx < 8) & (np.abs(dy) < 0.6 * dx + 0.3)
    dx, dy = dx[pairs], dy[pairs]
    slopes = np.linspace(-0.5, 0.5, 41)
    # The right slope lines up the most pairs, mainly near ones. Small slopes are preferred.
    votes = (np.exp(-np.square((dy - slopes[:, None] * dx) / 0.25)) / np.sqrt(dx)).sum(axis=1)
    return float(slopes[(votes * (1 - 0.3 * np.abs(slopes)) - np.abs(slopes)).argmax()])


def _lines(boxes: Floats, amounts: Floats, members: Integers, least: float) -> list[list[int]]:
    """The tall strokes make lines, and the others join them or else make lines of their own."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    members = members[np.argsort(-heights[members], kind="stable")]
    if not len(members) or np.maximum(widths, heights)[members].max() < least:
        return []
    height = max(_typical_height(boxes[members], amounts[members]), least)
    is_major = heights[members] >= _MAJOR * height
    is_major[0] = True
    major, minor = members[is_major], members[~is_major]
    lines = _chained(boxes, major)
    line_of = {index: line for line in lines for index in line}
    strays = []
    for index in minor:
        gaps = np.maximum(boxes[major, :2] - boxes[index, 2:], boxes[index, :2] - boxes[major, 2:])
        across, upright = gaps.clip(0).T
        away = np.hypot(0.1 * across, upright)
        is_flat = heights[major[away.argmin()]] < _MAJOR * height  # one bar of an equals sign
        is_underline = (
            widths[index] > 1.5 * height and np.count_nonzero(gaps[:, 0] < -0.1 * height) > 1
        )
        if away.min() <= (2 if is_flat else _NEAR) * height and not is_underline:
            line_of[major[away.argmin()]].append(index)
        else:
            strays.append(index)
    return lines + _lines(boxes, amounts, np.array(strays, int), least)


def _chained(boxes: Floats, members: Integers) -> list[list[int]]:
    """From left to right, each stroke joins the line whose last few strokes it is level with."""
    lines: list[list[int]] = []
    bands = np.empty((len(members), 2))
    for index in members[np.argsort(boxes[members, 0], kind="stable")]:
        top, bottom = boxes[index, 1::2]
        tops, bottoms = bands[: len(lines)].T
        shared = np.minimum(bottom, bottoms) - np.maximum(top, tops)
        shared /= np.minimum(bottom - top, bottoms - tops) + 1e-12
        chosen = int(shared.argmax()) if lines and shared.max() > 0.25 else len(lines)
        if chosen == len(lines):
            lines.append([])
        lines[chosen].append(index)
        recent = boxes[lines[chosen][-3:], 1::2]
        bands[chosen] = recent.mean(axis=0) / 2 + np.array([recent.min(), recent.max()]) / 2
    return lines


def _with_commas(boxes: Floats, lines: list[list[int]]) -> list[list[int]]:
    """A long comma hangs so low that it looks like a small 1 in the next line."""
    kept: list[list[int]] = []
    for line in sorted(lines, key=lambda line: float(boxes[line, 1].min())):
        left, top, right, bottom = boxes[line].T
        if kept and len(line) < len(kept[-1]):
            above = boxes[kept[-1]]
            height, foot = np.percentile([above[:, 3] - above[:, 1], above[:, 3]], 70, axis=1)
            is_small = (bottom - top < _LONGEST_COMMA * height) & (right - left < 0.6 * height)
            is_between = (left > above[:, 0].min()) & (left < above[:, 0].max())
            if (is_small & is_between & (top < foot + 0.15 * height)).all():
                kept[-1] += line
                continue
        kept.append(line)
    return kept


def _stacked(
    boxes: Floats, lines: list[list[int]], is_symbol: Callable[[list[int]], bool]
) -> list[list[int]]:
    """Joins what are really the halves of one digit, such as the two rings of an 8."""
    lines = sorted(lines, key=len)
    owner = np.full(len(boxes), -1)
    for position, line in enumerate(lines):
        owner[line] = position
    for position, short in enumerate(lines):
        if len(short) > 2:
            continue
        low, high = boxes[short, :2].min(axis=0), boxes[short, 2:].max(axis=0)
        shared = np.minimum(high, boxes[:, 2:]) - np.maximum(low, boxes[:, :2])
        close = (shared > -np.array([0.1, 0.3]) * (high - low).max()).all(axis=1)
        for other in np.unique(owner[close & (owner > position)])[:3]:
            if is_symbol(short + np.flatnonzero(close & (owner == other))[:8].tolist()):
                lines[other] += short
                owner[short] = other
                short.clear()
                break
    return [line for line in lines if line]
