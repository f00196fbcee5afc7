"""Extends a mesh's rulings to lines that run across all of it.

The code is written for horizontal lines. For vertical ones, it gets the transposed sheet.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.reading.page.tracing import Ruling, band

_IN_LINE = 0.2  # symbol sizes; rulings that are less out of line are parts of one
_SIDE = 5  # pixels
DOUBLE = 0.55  # symbol sizes; rulings that are closer are one line, or a double one
_OPEN = 0.9  # symbol sizes by which rulings run past the last line, where a table has no border


@dataclass(eq=False)
class Border:
    """A line between two rows. It has no rulings if only the writing shows where it is."""

    rows: Floats  # in each column of the sheet
    rulings: list[Ruling] = field(default_factory=list)
    _inked: Mask | None = field(default=None, init=False)

    @cached_property
    def darkness(self) -> float:
        return max(self.rulings, key=len).darkness if self.rulings else 0.0

    def traced(self) -> Mask:
        """In which columns one of its rulings was found."""
        traced = np.zeros(len(self.rows), bool)
        for ruling in self.rulings:
            traced[ruling.start : ruling.stop] = True
        return traced

    def joined(self, other: "Border") -> "Border":
        """One line, which follows the other where only that was traced."""
        rows = np.where(other.traced() & ~self.traced(), other.rows, self.rows)
        return Border(rows, self.rulings + other.rulings)

    def inked(self, ink: Pixels) -> Mask:
        """In which columns there is a line to be seen, and not just writing in its way."""
        if self._inked is None:
            self._inked = self._seen(ink)
        return self._inked

    def _seen(self, ink: Pixels) -> Mask:
        reach = 4 + round(max(ruling.thickness for ruling in self.rulings))
        pixels = ink[band(ink, 0, self.rows, reach)]
        along = pixels[reach - 2 : reach + 3].max(axis=0)
        palest = min(ruling.darkness for ruling in self.rulings)
        thin = np.maximum(pixels[0], pixels[-1]) < along // 2
        seen = (along > max(4, 0.3 * min(palest, 150))) & (thin | self.traced())
        unseen: Mask = (self.rows < 0) | (self.rows >= len(ink))  # outside the picture
        return np.where(unseen, True, seen)


def borders_of(rulings: list[Ruling], width: int, size: float) -> list[Border]:
    """From top to bottom. A short ruling is continued between the longer ones beside it."""
    borders: list[Border] = []
    columns = np.arange(width)
    for ruling in sorted(rulings, key=len, reverse=True):
        middle = len(ruling) // 2
        offsets = ruling.rows[middle] - np.array([b.rows[ruling.start + middle] for b in borders])
        rows = ruling.at(columns)
        if borders and len(ruling) < 0.8 * len(borders[0].rulings[0]):
            guide = _guide(borders, offsets)
            rows = guide + (rows - guide)[columns.clip(ruling.start, ruling.stop - 1)]
        nearest = int(np.abs(offsets).argmin()) if borders else None
        if nearest is not None and _is_same(borders[nearest], ruling, offsets[nearest] / size):
            borders[nearest] = borders[nearest].joined(Border(rows, [ruling]))
        else:
            borders.append(Border(rows, [ruling]))
    middle = (min(each.start for each in rulings) + max(each.stop for each in rulings)) // 2
    return sorted(borders, key=lambda border: border.rows[middle])


def _is_same(border: Border, ruling: Ruling, offset: float) -> bool:
    beside = border.traced()[ruling.start : ruling.stop].mean() > 0.5
    return abs(offset) < (DOUBLE if beside else _IN_LINE)


def _guide(borders: list[Border], offsets: Floats) -> Floats:
    """The course that a line would take at these distances below each border."""
    above = int(np.where(offsets > 0, offsets, np.inf).argmin())
    below = int(np.where(offsets < 0, offsets, -np.inf).argmax())
    if offsets[above] <= 0 or offsets[below] >= 0:
        return borders[int(np.abs(offsets).argmin())].rows
    share = offsets[above] / (offsets[above] - offsets[below])
    rows: Floats = (1 - share) * borders[above].rows + share * borders[below].rows
    return rows


def overshoots(borders: list[Border], crossing: list[Border]) -> tuple[Floats, Floats]:
    """How far each crossing line runs on above the first border, and below the last."""
    above, below = [], []
    for line in crossing:
        if line.rulings:
            top = min(ruling.start for ruling in line.rulings)
            bottom = max(ruling.stop for ruling in line.rulings) - 1
            last = len(borders[0].rows) - 1
            # A line that leaves the picture at its side may continue outside it.
            top = 0 if min(line.rows[top], last - line.rows[top]) < _SIDE else top
            bottom = (
                len(line.rows) - 1
                if min(line.rows[bottom], last - line.rows[bottom]) < _SIDE
                else bottom
            )
            above.append(borders[0].rows[int(np.clip(line.rows[top], 0, last))] - top)
            below.append(bottom - borders[-1].rows[int(np.clip(line.rows[bottom], 0, last))])
    return np.array(above), np.array(below)


def with_open_ends(borders: list[Border], crossing: list[Border], size: float) -> list[Border]:
    """With a border added where a table has none, or where the picture cuts it off."""
    above, below = overshoots(borders, crossing)
    first, last = (
        [Border(border.rows + way * (np.percentile(beyond, 75) + 0.15 * size))]
        if np.percentile(beyond, 50, method="lower") > _OPEN * size
        else []
        for border, way, beyond in ((borders[0], -1, above), (borders[-1], 1, below))
    )
    return first + borders + last
