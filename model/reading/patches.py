"""Finds the patches of ink in a picture that could be handwriting."""

import numpy as np
from scipy import ndimage

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.ink import paper
from inkprop.model.reading.lines import typical_height
from inkprop.model.reading.marks import Mark

_SMALLEST = 7  # pixels; nothing lower can be read


def find_patches(grey: Pixels) -> list[Mark]:
    ink = paper.find_ink(grey)
    labels, _ = ndimage.label(ink > 0, paper.NEIGHBOURS)
    areas = np.bincount(labels.ravel())
    limits.require(int(np.count_nonzero(areas[1:] > 3)), limits.MARKS, "separate marks")
    patches = []
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        if areas[number] > 3:
            y, x = np.nonzero(labels[rows, columns] == number)
            x, y = x + columns.start, y + rows.start
            patches.append(Mark(np.stack([x, y], axis=1).astype(np.float32), ink[y, x]))
    if min(grey.shape) > 0.4 * max(grey.shape):
        patches = [patch for patch in patches if not _is_scenery(patch, grey)]
    inner = [patch for patch in patches if not at_edge(patch, grey)]
    known = [patch for patch in inner if patch.box.height >= _SMALLEST]
    # With nothing but ink at the edge, only a close crop is likely to be writing.
    known = known or [patch for patch in patches if patch.box.height > 0.25 * len(grey)]
    if not known:
        return []
    # The root keeps one huge blot from outweighing many digits.
    height = typical_height(np.array([p.box for p in known]), np.sqrt([p.amount for p in known]))
    if height < _SMALLEST:
        return []
    return [patch for patch in patches if not _is_clutter(patch, height, grey)]


def at_edge(patch: Mark, grey: Pixels) -> bool:
    box = patch.box
    return min(box.left, box.top, grey.shape[0] - box.bottom, grey.shape[1] - box.right) <= 1


def _is_scenery(patch: Mark, grey: Pixels) -> bool:
    """A desk fills a whole side, and a shadow is a broad solid band. No cropped digit is either."""
    if not at_edge(patch, grey):
        return False
    breadth = len(patch.points) / patch.box.height
    return breadth > max(0.15 * grey.shape[1], 0.5 * patch.box.width) or any(
        np.count_nonzero(along == end) > 0.97 * side
        for along, last, side in zip(patch.points.T, grey.shape[::-1], grey.shape, strict=True)
        for end in (0, last - 1)
    )


def _is_clutter(patch: Mark, height: float, grey: Pixels) -> bool:
    """Frames, creases, underlines and the edge of the paper."""
    box = patch.box
    if box.width > 2 * height and box.height < 0.4 * height:
        return True
    rows, columns = grey.shape
    hugs_side = min(box.right, columns - box.left) < 0.02 * columns
    if hugs_side or min(box.bottom, rows - box.top) < 0.02 * rows:
        return at_edge(patch, grey)
    return box.height > (2.5 if at_edge(patch, grey) else 5) * height
