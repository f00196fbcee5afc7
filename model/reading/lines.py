"""Sorts marks into lines of writing, and drops the stray ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.reading.clumps import clumps_of
from inkprop.model.reading.marks import Mark, box_of

# All of these are shares of the height of the writing.
_MAJOR = 0.45  # a mark this tall shows where its line is
_NEAR = 0.3  # a smaller mark this close to a line belongs to it
_SMALLEST = 0.2  # a mark by itself must be this tall to be writing
_SPECK = 0.1  # anything smaller is a dot, unless it touches other ink


class Line(NamedTuple):
    marks: list[Mark]
    height: float  # of its writing


def find_lines(marks: Sequence[Mark], is_digit: Callable[[list[Mark]], bool]) -> list[Line]:
    """The lines from top to bottom."""
    if not marks:
        return []
    clumps = clumps_of(marks)
    boxes = np.array([box_of(clump) for clump in clumps])
    amounts = np.array([sum(mark.amount for mark in clump) for clump in clumps])
    height = typical_height(boxes, amounts)
    if not height:
        return []

    def marks_in(members: list[int]) -> list[Mark]:
        return [mark for index in members for mark in clumps[index]]

    boxes = _levelled(boxes, height)
    lines = _lines(boxes, amounts, np.arange(len(clumps)), _SMALLEST * height)
    lines = _stacked(boxes, lines, lambda members: is_digit(marks_in(members)))
    lines.sort(key=lambda line: float(boxes[line, 1::2].mean()))
    return [Line(marks_in(line), typical_height(boxes[line], amounts[line])) for line in lines]


def typical_height(boxes: Floats, amounts: Floats) -> float:
    """A height that the taller marks reach. Marks with more ink count for more."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    if not amounts.any():
        return 0.0
    usual = np.percentile(heights, 65, weights=amounts, method="inverted_cdf")
    return float(max(usual, 0.15 * np.median(widths)))


def _levelled(boxes: Floats, height: float) -> Floats:
    """Boxes slid up or down so that slanting lines become level."""
    tall = boxes[boxes[:, 3] - boxes[:, 1] >= 0.6 * height]
    if len(tall) < 5:
        return boxes
    x, y = ((tall[:, :2] + tall[:, 2:]) / 2).T / height
    dx, dy = x - x[:300, None], y - y[:300, None]
    pairs = (dx > 0.4) & (dx < 8) & (np.abs(dy) < 0.6 * dx + 0.3)
    dx, dy = dx[pairs], dy[pairs]
    slopes = np.linspace(-0.5, 0.5, 41)
    # The right slope lines up the most pairs, above all near ones. In doubt, level wins.
    votes = (np.exp(-np.square((dy - slopes[:, None] * dx) / 0.25)) / np.sqrt(dx)).sum(axis=1)
    slope = slopes[(votes * (1 - 0.3 * np.abs(slopes)) - np.abs(slopes)).argmax()]
    levelled: Floats = boxes - slope * boxes[:, ::2].mean(axis=1, keepdims=True) * [0, 1, 0, 1]
    return levelled


def _lines(boxes: Floats, amounts: Floats, members: Integers, least: float) -> list[list[int]]:
    heights = boxes[:, 3] - boxes[:, 1]
    if not len(members) or heights[members].max() < least:
        return []
    height = max(typical_height(boxes[members], amounts[members]), least)
    is_major = heights[members] >= max(min(_MAJOR * height, heights[members].max()), least)
    major, minor = members[is_major], members[~is_major]
    lines = _chained(boxes, major)
    line_of = {index: line for line in lines for index in line}
    strays = []
    for index in minor:
        gaps = np.maximum(boxes[major, :2] - boxes[index, 2:], boxes[index, :2] - boxes[major, 2:])
        across, upright = gaps.clip(0).T
        is_speck = (boxes[index, 2:] - boxes[index, :2]).max() < _SPECK * height
        away = np.hypot(across * (1 if heights[index] < least else 0.2), upright)
        if away.min() <= (0.03 if is_speck else _NEAR) * height:
            line_of[major[away.argmin()]].append(index)
        else:
            strays.append(index)
    return lines + _lines(boxes, amounts, np.array(strays, int), least)


def _chained(boxes: Floats, members: Integers) -> list[list[int]]:
    """From left to right, each mark joins the line whose last few marks it is level with."""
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


def _stacked(
    boxes: Floats, lines: list[list[int]], is_digit: Callable[[list[int]], bool]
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
        close = (shared > -np.array([0.1, _NEAR]) * (high - low).max()).all(axis=1)
        for other in np.unique(owner[close & (owner > position)])[:3]:
            if is_digit(short + np.flatnonzero(close & (owner == other))[:8].tolist()):
                lines[other] += short
                owner[short] = other
                short.clear()
                break
    return [line for line in lines if line]
