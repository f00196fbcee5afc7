"""Separate patches of ink, and the size of the writing that they make up."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.ink.filters import dilated, eroded
from inkprop.model.ink.paper import NEIGHBOURS

SMALLEST_SYMBOL = 6  # pixels; nothing lower can be read
CLEAR_INK = 120  # of 255; ink that is darker is no more likely to be writing
_SLENDER = 45  # a symbol is seldom more than so many stroke widths long; rulings are
_WINDING = 4.5  # nor are its strokes more than so many times its size
_COMPARED = 200  # of the largest marks
_SOLID = 3  # what is fewer stroke widths long is a blot or a shaded area


@dataclass(eq=False)
class Marks:
    """Mark `k` is the pixels whose label is `k + 1`."""

    labels: Integers
    boxes: Integers  # (marks, 4): left, top, right, bottom
    areas: Floats
    darkness: Floats  # of each one's darkest pixel

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def widths(self) -> Integers:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def heights(self) -> Integers:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def sizes(self) -> Integers:
        return np.maximum(self.widths, self.heights)

    @property
    def x(self) -> Floats:
        return (self.boxes[:, 0] + self.boxes[:, 2]) / 2

    @property
    def y(self) -> Floats:
        return (self.boxes[:, 1] + self.boxes[:, 3]) / 2

    def count(self, mask: Mask) -> Floats:
        """How many of each mark's pixels lie in the mask."""
        return np.bincount(self.labels[mask], minlength=len(self) + 1)[1:].astype(float)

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


def find_marks(ink: Pixels, faintest: Pixels, reach: int = 5) -> Marks:
    """The patches that are somewhere darker than `faintest`. `reach` spans a stroke's width."""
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


def usual_writing(marks: Marks) -> tuple[float, float] | None:
    """The size of a usual symbol and its darkness, whichever way up it is; None without any."""
    inked = marks.labels > 0
    outline = marks.count(inked & ~eroded(dilated(inked, 3, 3), 5, 5)).clip(1)
    slenderness = marks.sizes * outline / (2 * marks.areas)
    # A word in joined letters is long, and no larger for that.
    sizes = np.maximum(marks.heights, np.minimum(marks.widths, 1.4 * marks.heights))
    weights = np.sqrt(marks.areas) * marks.darkness.clip(max=CLEAR_INK) ** 2
    weights /= 1 + (slenderness / _SLENDER) ** 4 + (_SOLID / slenderness) ** 4
    # A network of rulings is much longer than it is wide, and scenery runs out of the picture.
    weights /= 1 + (outline / 2 / marks.sizes / _WINDING) ** 6
    at_edge = (marks.boxes[:, :2] == 0) | (marks.boxes[:, 2:] == inked.shape[::-1])
    weights[at_edge.any(axis=1)] /= 20
    weights[(slenderness > 4 * _SLENDER) | (marks.sizes < SMALLEST_SYMBOL / 2)] = 0
    weights[_boxes(marks, weights)] /= 50
    if not weights.any():
        return None
    size, darkness = (
        float(np.percentile(values, share, weights=weights, method="inverted_cdf"))
        for values, share in ((sizes, 55), (marks.darkness, 50))
    )
    return size, darkness


def _boxes(marks: Marks, weights: Floats) -> Mask:
    """The marks that enclose a symbol, and the empty ones of just the same shape."""
    weighty = np.argsort(-weights)[:_COMPARED]
    boxes, sizes = marks.boxes[weighty], marks.sizes[weighty]
    encloses = (boxes[:, None, :2] < boxes[:, :2]) & (boxes[:, None, 2:] > boxes[:, 2:])
    full = (
        encloses.all(axis=2)
        & (sizes > 0.35 * sizes[:, None])
        & (weights[weighty] > weights[weighty, None] / 8)
    ).any(axis=1)
    shapes = np.c_[marks.widths, marks.heights]
    alike = np.abs(shapes[:, None] / shapes[weighty[full]] - 1).max(axis=2) < 0.12
    boxed: Mask = alike.any(axis=1)
    return boxed
