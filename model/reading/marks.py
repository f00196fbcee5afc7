"""Marks: the strokes of a drawing, or the patches of ink in a picture, treated alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink import pen
from inkprop.model.ink.box import Box, around
from inkprop.model.ink.normalise import normalise

_OUTLINE_POINTS = 80


@dataclass(frozen=True, eq=False)
class Mark:
    points: Floats  # (n, 2): along a stroke, or a patch's pixels
    darkness: Floats | None = None  # of each pixel, for a patch
    whole: "Mark | None" = None  # what it was cut from

    @cached_property
    def box(self) -> Box:
        edge = 0 if self.darkness is None else 1  # a pixel has a size, and a point has none
        return Box(*self.points.min(axis=0).tolist(), *(self.points.max(axis=0) + edge).tolist())

    @cached_property
    def key(self) -> int:
        return hash(self.points.tobytes())

    @cached_property
    def amount(self) -> float:
        """How much ink: a stroke's length, or a patch's area."""
        return pen.length([self.points]) if self.darkness is None else float(self.darkness.sum())

    @cached_property
    def outline(self) -> Floats:
        """A few points, spread evenly over the ink."""
        if self.darkness is None:
            return pen.evenly_spaced(self.points, self.amount / _OUTLINE_POINTS or 1.0)
        picks = np.random.default_rng(0).permutation(len(self.points))[: 3 * _OUTLINE_POINTS]
        return self.points[picks]

    def part(self, kept: Mask) -> "list[Mark]":
        """What is left of a patch's `points` or a stroke's `outline`, in unbroken pieces."""
        whole = self.whole or self
        if self.darkness is not None:
            return [Mark(self.points[kept], self.darkness[kept], whole)] if kept.any() else []
        ends = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        return [Mark(self.outline[start : stop + 1], None, whole) for start, stop in ends]


def box_of(marks: Iterable[Mark]) -> Box:
    return around(mark.box for mark in marks)


def distance(these: Sequence[Mark], those: Sequence[Mark]) -> float:
    """How near the two inks come to each other."""
    a, b = (np.concatenate([mark.outline for mark in marks]) @ [1, 1j] for marks in (these, those))
    return float(np.abs(a[:: 1 + len(a) // 300, None] - b[:: 1 + len(b) // 300]).min())


def as_inputs(groups: Sequence[Sequence[Mark]]) -> Pixels:
    """Each group of marks as a network's 28×28 input."""
    if groups[0][0].darkness is None:
        return pen.draw_strokes([[mark.points for mark in group] for group in groups])
    return np.array([normalise(_pasted(group)) for group in groups])


def _pasted(patches: Sequence[Mark]) -> Floats:
    box = box_of(patches)
    ink = np.zeros((int(box.height), int(box.width)), np.float32)
    for patch in patches:
        x, y = (patch.points - (box.left, box.top)).astype(int).T
        ink[y, x] = patch.darkness
    return ink
