"""The size and darkness of a usual symbol, among marks of which many are something else."""

from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.reading.page.marks import Marks

_SLENDER = 45  # a symbol is seldom more than so many stroke widths long; rulings are
_SOLID = 3  # what is fewer stroke widths long is a blot or a shaded area
_WINDING = 4.5  # a symbol's strokes are seldom more than so many times its size; a grid's are
_UNLIKELY = 0.04  # the weight that is left to a box, and to what runs out of the picture
_BLOCK, _FILLED = 35, 0.6  # a block's least side in pixels, and the inked share of its box
_COMPARED = 200  # of the largest marks are searched for boxes


class Usual(NamedTuple):
    size: float
    darkness: float


def usual_writing(marks: Marks, least: float) -> Usual | None:
    """It works in any orientation. Marks that are smaller than `least` are ignored."""
    slenderness, winding = _shape(marks)
    weights = marks.weights(np.s_[:]) * ((slenderness < 4 * _SLENDER) & (marks.sizes >= least))
    weights /= 1 + (slenderness / _SLENDER) ** 4 + (_SOLID / slenderness) ** 4
    weights /= 1 + (winding / _WINDING) ** 6
    # The background between light symbols shows as solid blocks.
    is_block = np.minimum(marks.widths, marks.heights) > _BLOCK
    weights[is_block & (marks.areas > _FILLED * marks.widths * marks.heights)] *= _UNLIKELY
    weights[marks.at_edge] *= _UNLIKELY
    weights[_boxes(marks, weights)] *= _UNLIKELY
    if not weights.any():
        return None
    # A word in joined letters is long, and no larger for that.
    sizes = np.maximum(marks.heights, np.minimum(marks.widths, 1.4 * marks.heights))
    return Usual(
        float(np.percentile(sizes, 55, weights=weights, method="inverted_cdf")),
        float(np.percentile(marks.darkness, 50, weights=weights, method="inverted_cdf")),
    )


def ruled_share(marks: Marks) -> float:
    """The share of the ink that is connected in long lines and grids."""
    slenderness, winding = _shape(marks)
    amounts = marks.areas * marks.darkness
    is_ruled = (slenderness > 2 * _SLENDER) | (winding > 1.5 * _WINDING)
    return float(amounts[is_ruled].sum() / max(amounts.sum(), 1))


def _shape(marks: Marks) -> tuple[Floats, Floats]:
    """Each mark's size in stroke widths, and the length of its strokes in sizes."""
    lengths = marks.outlines / 2
    return marks.sizes * lengths / marks.areas, lengths / marks.sizes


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
