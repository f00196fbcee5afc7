"""Finds the same cells in two readings of one picture."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from inkprop.model.ink.box import Box

_MOSTLY_INSIDE = 0.5  # of the smaller box's area
_LEAST_OVERLAP = 0.05  # of the larger box's area; a box around the whole page matches no cell
_SAME_CELL = 0.4  # of the larger box's area


def matches(old: Sequence[Box], new: Sequence[Box]) -> dict[int, int]:
    """For each old box that matches exactly one new box, the index of the new box.

    A number that was split, or joined to another, has no match: neither part has its value.
    """
    corners = np.array(new, float).reshape(-1, 4)
    areas = np.prod(corners[:, 2:] - corners[:, :2], axis=1)
    found: dict[int, int] = {}
    claims: Counter[int] = Counter()
    for index, box in enumerate(old):
        sides = np.minimum(corners[:, 2:], box[2:]) - np.maximum(corners[:, :2], box[:2])
        overlap, area = np.prod(sides.clip(0), axis=1), box.width * box.height
        smaller, larger = np.minimum(areas, area), np.maximum(areas, area)
        related = np.flatnonzero(
            (overlap > _MOSTLY_INSIDE * smaller) & (overlap > _LEAST_OVERLAP * larger)
        ).tolist()
        claims.update(related)
        if len(related) == 1 and overlap[related[0]] > _SAME_CELL * larger[related[0]]:
            found[index] = related[0]
    return {index: match for index, match in found.items() if claims[match] == 1}
