"""The strokes of a drawing, and what is measured about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.ink import pen
from inkprop.model.ink.box import Box, around

_OUTLINE_POINTS = 60


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # (n, 2)

    @cached_property
    def box(self) -> Box:
        return Box(*self.points.min(axis=0).tolist(), *self.points.max(axis=0).tolist())

    @cached_property
    def length(self) -> float:
        return pen.length([self.points])

    @cached_property
    def outline(self) -> Floats:
        """Points that are spread evenly along it."""
        return pen.evenly_spaced(self.points, self.length / _OUTLINE_POINTS or 1.0)


def stroke_of(points: Floats) -> Stroke:
    """The same points give the same object, so a drawing that grows is measured only once."""
    return _remembered(points.astype(float).tobytes())


@lru_cache(256)
def _remembered(points: bytes) -> Stroke:
    return Stroke(np.frombuffer(points).reshape(-1, 2))


def box_of(strokes: Iterable[Stroke]) -> Box:
    return around(stroke.box for stroke in strokes)


def distance(these: Sequence[Stroke], those: Sequence[Stroke]) -> float:
    """How near the two inks come to each other."""
    a, b = (np.concatenate([s.outline for s in strokes]) @ [1, 1j] for strokes in (these, those))
    return float(np.abs(a[:: 1 + len(a) // 300, None] - b[:: 1 + len(b) // 300]).min())
