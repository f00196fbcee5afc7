"""The ink that is left when the rulings are gone, sorted into symbols, small marks and dirt."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Integers, Mask, Pixels
from inkprop.model.ink.box import Box
from inkprop.model.reading.page.dots import is_even
from inkprop.model.reading.page.erasing import without_rulings
from inkprop.model.reading.page.marks import SMALLEST_SYMBOL, Marks, find_marks
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Mesh, Ruling

_PALEST = 0.2  # of the usual darkness; a paler mark is dirt, or shows through from the back
_PALE = 0.45  # of the usual darkness
_LIKE_PATTERN = 2.0  # times the darkness of the paper's lines; they are darker where they cross
_THIN = 0.15  # symbol sizes
_TEETH = 4  # at least, in a comb
_SMALL = 0.35  # of a symbol's height; a smaller mark is a point at most


@dataclass(frozen=True, eq=False)
class Writing:
    sheet: Sheet
    ink: Pixels  # without the rulings
    marks: Marks
    remains: Integers  # the marks that are remnants of rulings
    on_ruling: Mask  # the pixels where a ruling was erased

    def candidates(self) -> Integers:
        """The marks that may be writing."""
        marks, sheet = self.marks, self.sheet
        # Pencil beside dark print is as pale as dirt, but has the height of a symbol.
        grain = sheet.faintest[marks.y.astype(np.intp), marks.x.astype(np.intp)]
        pencil = (np.abs(marks.heights / sheet.size - 1.2) < 0.5) & (marks.darkness > 2.2 * grain)
        kept = (marks.darkness > _PALEST * sheet.darkness) | pencil
        kept[self.remains] = False
        return np.flatnonzero(kept)

    def height(self, members: Integers) -> float:
        """The height of a usual symbol among some marks. Small ones have little weight."""
        if not len(members):
            return self.sheet.size
        heights = self.marks.heights[members]
        weights = self.marks.weights(members) * heights.clip(max=self.sheet.size)
        usual = np.percentile(heights, 55, weights=weights, method="inverted_cdf")
        return max(float(usual), 0.4 * self.sheet.size, SMALLEST_SYMBOL)

    def pen(self, members: Integers) -> float:
        """The width of these marks' strokes."""
        return float(2 * self.marks.areas[members].sum() / self.marks.outlines[members].sum())

    def are_large(self, members: Integers, size: float) -> Mask:
        """Which marks are large enough to be a symbol."""
        return self.marks.sizes[members] >= _SMALL * size

    def at_edge(self, members: Integers) -> Mask:
        """Which marks touch the picture's edge, and so may be cut off."""
        boxes, sheet = self.marks.boxes[members], self.sheet
        x, y = boxes[:, [0, 2, 0, 2]], boxes[:, [1, 1, 3, 3]]
        corners = np.stack([x, y, np.ones_like(x)], axis=2) @ sheet.to_picture[:2].T
        room = np.minimum(corners, sheet.extent - corners).min(axis=(1, 2), initial=np.inf)
        touching: Mask = room < 1.5 * np.hypot(*sheet.to_picture[:2, 0])
        return touching

    def cut_off(self, members: Integers, size: float) -> Integers:
        """The marks of which the picture's edge may hide a part that matters."""
        return members[self.at_edge(members) & self.are_large(members, size)]

    def is_ruled_along(self, box: Box, y: float) -> bool:
        """Whether an erased ruling ran through row `y` across the whole of a box."""
        row = self.on_ruling[min(max(round(y), 0), len(self.on_ruling) - 1)]
        part = row[max(0, round(box.left) - 2) : max(0, round(box.right) + 2)]
        return bool(len(part) and part.mean() > 0.8)

    def in_order(self, members: Integers) -> Integers:
        """From left to right."""
        return members[np.argsort(self.marks.boxes[members, 0], kind="stable")]

    def gaps(self, members: Integers) -> Integers:
        """Between marks that are in order."""
        boxes = self.marks.boxes[members]
        gaps: Integers = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
        return gaps

    def phrases(self, members: Integers, gap: float) -> list[Integers]:
        """Marks that are in order, cut wherever there is a wider gap."""
        cuts = (np.flatnonzero(self.gaps(members) > gap) + 1).tolist()
        return [members[start:stop] for start, stop in pairwise([0, *cuts, len(members)])]

    def box(self, members: Integers) -> Box:
        boxes = self.marks.boxes[members]
        return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())


def find_writing(sheet: Sheet, rulings: Mesh, brackets: list[Ruling], pattern: Mesh) -> Writing:
    """`brackets` are the vertical rulings that belong to no table. `pattern` is the lines of
    squared or lined paper."""
    ink, erased = without_rulings(sheet.ink, rulings, sheet.size)
    marks = find_marks(ink, sheet.faintest, max(5, round(sheet.size / 5)))
    on_ruling = erased > 0
    # A point or a minus sign on a ruling is much darker than a remnant of the ruling.
    darker = marks.count(on_ruling & (ink // 3 > erased // 2) & (ink > 0.6 * sheet.darkness))
    share = marks.count(on_ruling) / marks.areas
    remains = (share > np.where(marks.sizes < _SMALL * sheet.size, 0.5, 0.75)) & (darker < 3)
    remains[_teeth(marks, share > 0, sheet.size)] = True
    if printed := [ruling.darkness for ruling in pattern.horizontal + pattern.vertical]:
        # Stretches of the paper's lines that were not traced are thin, and as pale as the others.
        darkest = min(_LIKE_PATTERN * float(np.median(printed)), _PALE * sheet.darkness)
        is_thin = marks.areas < _THIN * sheet.size * (marks.widths + marks.heights)
        is_straight = np.minimum(marks.widths, marks.heights) < 0.25 * marks.sizes
        remains |= (marks.darkness < darkest) & is_thin & (is_straight | (share > 0))
    for bracket in brackets:  # what turns sideways at either end is its hook
        for y in (bracket.start, bracket.stop):
            end = np.array([bracket.at(np.array(y)), y])
            gaps = np.maximum(marks.boxes[:, :2] - end, end - marks.boxes[:, 2:]).max(axis=1)
            remains |= (
                (gaps < 0.2 * sheet.size) & (marks.widths > 0.9 * marks.heights) & (share > 0)
            )
    return Writing(sheet, ink, marks, np.flatnonzero(remains), on_ruling)


def _teeth(marks: Marks, on_ruling: Mask, size: float) -> list[int]:
    """The short, evenly spaced strokes on a form's line that give each digit its place."""
    is_short = (marks.heights > 0.15 * size) & (marks.heights < 0.72 * size)
    is_thin = marks.widths < np.minimum(0.25 * size, 0.7 * marks.heights)
    strokes = np.flatnonzero(on_ruling & is_short & is_thin)
    strokes = strokes[np.argsort(marks.y[strokes])]
    combs = np.split(strokes, np.flatnonzero(np.diff(marks.y[strokes]) > 0.4 * size) + 1)
    return [
        k for each in combs if len(each) >= _TEETH and is_even(np.sort(marks.x[each])) for k in each
    ]
