"""Gathers strokes that touch, so that a digit built of short strokes shows its full height."""

from collections.abc import Sequence

import numpy as np

from inkprop.model.reading.stroke import Stroke, distance

_REACH = 0.1  # of the larger stroke's size
_MOST_NEIGHBOURS = 6


def clumps_of(strokes: Sequence[Stroke]) -> list[list[Stroke]]:
    boxes = np.array([stroke.box for stroke in strokes])
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    clump = np.arange(len(strokes))
    for index, stroke in enumerate(strokes):
        gaps = np.maximum(boxes[:, :2] - boxes[index, 2:], boxes[index, :2] - boxes[:, 2:])
        # A long row of touching digits reaches no further than one of them would.
        reach = _REACH * np.minimum(
            np.maximum(sizes, sizes[index]), 2 * np.minimum(sizes, sizes[index])
        )
        near = np.flatnonzero((gaps.max(axis=1) < reach) & (clump != clump[index]))
        for other in near[np.argsort(gaps[near].sum(axis=1))[:_MOST_NEIGHBOURS]]:
            if clump[other] != clump[index] and distance([stroke], [strokes[other]]) < reach[other]:
                clump[clump == clump[other]] = clump[index]
    clumps: dict[int, list[Stroke]] = {}
    for number, stroke in zip(clump.tolist(), strokes, strict=True):
        clumps.setdefault(number, []).append(stroke)
    return list(clumps.values())
