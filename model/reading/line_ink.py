"""What the reader needs from the ink of one line, whether it is drawn or in a picture."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from inkprop.model.arrays import Floats, Integers, Pixels, Strokes
from inkprop.model.ink.box import Box
from inkprop.model.ink.line_frame import Framed, View

_SLANTS = np.array([0.0, 0.2, -0.2, 0.4, 0.6], np.float32)
_BINS = 16  # to a line's height


class Piece(NamedTuple):
    """The ink of one symbol."""

    box: Box
    image: Callable[[], Pixels]  # draws it at 28×28
    key: Hashable = None  # equal for equal ink, in a drawing
    strokes: Strokes = ()
    fit: float = 1.0  # lower if the ink is not what that symbol usually has


class LineInk(Protocol):
    is_drawn: bool
    is_cut_out: bool  # from a page, rather than being all that the user gave

    def framed(self, view: View) -> Framed:
        """The line network's input. Its box is in the units of `places`."""

    def pieces(self, places: Sequence[float], texts: Sequence[str]) -> list[Piece | None]:
        """The ink of the symbols at these places along the line, or None where there is none."""

    def whole(self) -> Piece | None:
        """All of the ink, if it is narrow enough to be one digit."""


def divide(x: Floats, y: Floats, places: Sequence[float], height: float) -> Integers:
    """Each point's symbol. The cuts lean as the writing does, and cross little ink."""
    if len(places) == 1:
        return np.zeros(len(x), np.intp)
    step = height / _BINS
    across = (x + _SLANTS[:, None] * (y - y.mean())) / step
    low = min(across.min(), places[0] / step) - 1
    bins = (across - low).astype(np.intp)
    at = (np.array(places) / step - low).astype(np.intp)
    size = max(bins.max(), at.max()) + 2
    profiles = np.bincount(
        (bins + size * np.arange(len(bins))[:, None]).ravel(), minlength=size * len(bins)
    )
    profiles = profiles.reshape(len(bins), size) * (size / len(x))
    # The cost of a cut is the ink on it, and its distance from halfway.
    costs = [
        profiles[:, a : b + 1] + np.square(np.linspace(-1.1, 1.1, b - a + 1))
        for a, b in pairwise(np.maximum.accumulate(at).tolist())
    ]
    best = int(np.argmin(sum(cost.min(axis=1) for cost in costs)))
    cuts = at[:-1] + [cost[best].argmin() for cost in costs]
    return np.asarray(np.searchsorted(np.sort(cuts), bins[best]))
