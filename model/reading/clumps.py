"""Gathers marks that touch, so that a digit built of short strokes shows its full height."""

from collections.abc import Sequence

import numpy as np

from inkprop.model.reading.marks import Mark, distance

_REACH = 0.1  # of the larger mark's size
_MOST_NEIGHBOURS = 6


def clumps_of(marks: Sequence[Mark]) -> list[list[Mark]]:
    boxes = np.array([mark.box for mark in marks])
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    clump = np.arange(len(marks))
    for index, mark in enumerate(marks):
        gaps = np.maximum(boxes[:, :2] - boxes[index, 2:], boxes[index, :2] - boxes[:, 2:])
        # A long row of touching digits reaches no further than one of them would.
        reach = _REACH * np.minimum(
            np.maximum(sizes, sizes[index]), 2 * np.minimum(sizes, sizes[index])
        )
        near = np.flatnonzero((gaps.max(axis=1) < reach) & (clump != clump[index]))
        for other in near[np.argsort(gaps[near].sum(axis=1))[:_MOST_NEIGHBOURS]]:
            if clump[other] != clump[index] and distance([mark], [marks[other]]) < reach[other]:
                clump[clump == clump[other]] = clump[index]
    clumps: dict[int, list[Mark]] = {}
    for number, mark in zip(clump.tolist(), marks, strict=True):
        clumps.setdefault(number, []).append(mark)
    return list(clumps.values())
