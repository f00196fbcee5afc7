"""Completes a mesh's rulings to lines that run right across it.

Everything here speaks of level lines. Upright ones are the same in the transposed sheet.
"""

from dataclasses import dataclass, field

import numpy as np

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.reading.page.tracing import Ruling, band

_DOUBLE = 0.55  # symbol sizes; rulings that are closer are one line, or a double one
_OPEN = 0.9  # symbol sizes by which rulings run past the last line, where a table has no border


@dataclass(eq=False)
class Border:
    """A line between two rows. It has no rulings if only the writing shows where it is."""

    rows: Floats  # in each column of the sheet
    rulings: list[Ruling] = field(default_factory=list)

    @property
    def darkness(self) -> float:
        return max(self.rulings, key=len).darkness if self.rulings else 0.0

    def inked(self, ink: Pixels) -> Mask:
        """In which columns there is a line to be seen."""
        along = ink[band(ink, 0, self.rows, 2)].max(axis=0)
        palest = min((ruling.darkness for ruling in self.rulings), default=0)
        seen: Mask = along > max(4, 0.3 * min(palest, 100))
        return seen


def borders_of(rulings: list[Ruling], width: int, size: float) -> list[Border]:
    """From top to bottom. A short ruling is continued between the longer ones beside it."""
    borders: list[Border] = []
    columns = np.arange(width)
    for ruling in sorted(rulings, key=len, reverse=True):
        span = slice(ruling.start, ruling.stop)
        offsets = np.array([np.mean(ruling.rows - each.rows[span]) for each in borders])
        if len(borders) and np.abs(offsets).min() < _DOUBLE * size:
            same = borders[int(np.abs(offsets).argmin())]
            free = np.ones(len(ruling), bool)
            for other in same.rulings:
                free &= (columns[span] < other.start) | (columns[span] >= other.stop)
            same.rows[span][free] = ruling.rows[free]
            same.rulings.append(ruling)
            continue
        rows = ruling.at(columns)
        if borders and len(ruling) < 0.8 * len(borders[0].rulings[0]):
            guide = _guide(borders, offsets)
            rows = guide + (rows - guide)[columns.clip(ruling.start, ruling.stop - 1)]
        borders.append(Border(rows, [ruling]))
    middle = (min(each.start for each in rulings) + max(each.stop for each in rulings)) // 2
    return sorted(borders, key=lambda border: border.rows[middle])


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
