"""Marks: the connected components of the ink."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.ink.filters import dilated, eroded
from inkprop.model.ink.paper import NEIGHBOURS

SMALLEST_SYMBOL = 6  # pixels; nothing lower can be read
CLEAR_INK = 120  # of 255; ink that is darker is no more likely to be writing


@dataclass(eq=False)
class Marks:
    """Mark `k` is the pixels whose label is `k + 1`."""

    labels: Integers
    boxes: Integers  # (marks, 4): left, top, right, bottom
    areas: Floats
    darkness: Floats  # of each one's darkest pixel

    def __len__(self) -> int:
        return len(self.boxes)

    @cached_property
    def widths(self) -> Integers:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @cached_property
    def heights(self) -> Integers:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @cached_property
    def sizes(self) -> Integers:
        return np.maximum(self.widths, self.heights)

    @cached_property
    def x(self) -> Floats:
        return (self.boxes[:, 0] + self.boxes[:, 2]) / 2

    @cached_property
    def y(self) -> Floats:
        return (self.boxes[:, 1] + self.boxes[:, 3]) / 2

    @property
    def at_edge(self) -> Mask:
        edges = (self.boxes[:, :2] == 0) | (self.boxes[:, 2:] == self.labels.shape[::-1])
        touching: Mask = edges.any(axis=1)
        return touching

    def weights(self, members: Integers | slice) -> Floats:
        """Each mark's weight in averages over the writing. Faint dirt has little weight."""
        weights: Floats = (
            np.sqrt(self.areas[members]) * self.darkness[members].clip(max=CLEAR_INK) ** 2
        )
        return weights

    @cached_property
    def outlines(self) -> Floats:
        """The length of each one's edge, without the smallest notches."""
        inked = self.labels > 0
        return self.count(inked & ~eroded(dilated(inked, 3, 3), 5, 5)).clip(1)

    def count(self, mask: Mask) -> Floats:
        """How many of each mark's pixels lie in the mask."""
        return np.bincount(self.labels[mask], minlength=len(self) + 1)[1:].astype(float)

    def sides(self, mark: int, axis: int, place: int) -> tuple[int, int]:
        """How many of its pixels lie before and after a column (axis 0) or a row (axis 1)."""
        left, top, right, bottom = box = self.boxes[mark]
        counts = (self.labels[top:bottom, left:right] == mark + 1).sum(axis=axis)
        before, after = np.split(counts, [place - box[axis]])
        return int(before.sum()), int(after.sum())

    def split(self, mark: int, axis: int, place: int) -> None:
        """Make a new mark of what lies right of (axis 0) or below (axis 1) a place."""
        kept, new = self.boxes[mark], self.boxes[mark].copy()
        kept[axis + 2] = new[axis] = place
        part = self.labels[new[1] : new[3], new[0] : new[2]]
        moved = part == mark + 1
        part[moved] = len(self) + 1
        self.areas[mark] -= moved.sum()
        self.boxes = np.vstack([self.boxes, new])
        self.areas = np.append(self.areas, moved.sum())
        self.darkness = np.append(self.darkness, self.darkness[mark])
        for derived in ("widths", "heights", "sizes", "x", "y", "outlines"):
            vars(self).pop(derived, None)


def find_marks(ink: Pixels, faintest: Pixels, reach: int = 5) -> Marks:
    """The components that are somewhere darker than `faintest`. `reach` spans a stroke's width."""
    # A stroke ends where its darkness falls to a third of its middle's.
    inked = ink > np.maximum(dilated(ink, reach, reach) // 3, faintest // 5 * 3)
    labels, count = ndimage.label(inked, NEIGHBOURS)
    places = np.flatnonzero(inked)
    owners = labels.ravel()[places]
    darkness = np.zeros(count + 1, np.uint8)
    np.maximum.at(darkness, owners, ink.ravel()[places])
    areas = np.bincount(owners, minlength=count + 1)
    kept = np.bincount(labels[inked & (ink > faintest)], minlength=count + 1) > 1
    labels.ravel()[places] = (np.cumsum(kept) * kept)[owners]
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    return Marks(
        labels,
        np.array(boxes, np.intp).reshape(-1, 4),
        areas[kept].astype(float),
        darkness[kept].astype(float),
    )
