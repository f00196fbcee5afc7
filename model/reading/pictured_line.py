"""A picture of a line, with its ink divided among its symbols."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.formats import POINTS, UNKNOWN, Preparation
from inkprop.model.ink.box import Box
from inkprop.model.ink.line_frame import Framed, View
from inkprop.model.ink.line_picture import INK, LinePicture
from inkprop.model.ink.normalise import normalise, prepare
from inkprop.model.reading.line_ink import Piece, divide

_REACH = 0.6  # of the writing's height: ink further from a symbol's place is not its own
_WIDEST_DIGIT = 1.3
_PALEST, _DARK = 0.6 * INK, 1.3 * INK  # of a symbol's ink, and of the part that makes its box
_POOR_FIT = 0.1  # how well ink fits a symbol if none of it is dark, or if a dot is left beside it
_DOT = 0.28  # of the writing's height
_STANDS_OUT = 15  # a dot is so many times as dark as the paper's pattern or noise is on average
_FLAT = 0.2  # of the picture's height


class PicturedLine(LinePicture):
    is_drawn = False

    def __init__(self, grey: Pixels, is_cut_out: bool = True) -> None:
        super().__init__(grey)
        self._grey, self.is_cut_out = grey, is_cut_out

    def framed(self, view: View) -> Framed:
        """A long dash by itself is shortened, or it would be taken for a ruling."""
        box, rows = self.writing, len(self.ink)
        if box.height < _FLAT * rows and rows < 2 * box.width < 1.9 * self.ink.shape[1]:
            view = view._replace(stretch=view.stretch * 0.4 * rows / box.width)
        return super().framed(view)

    def whole(self) -> Piece | None:
        """Its image is kept, since it is needed to judge the ink and again to name it."""
        rows, columns = self.ink.shape
        box = Box(*(edge * self.scale for edge in self.writing))
        if self.ink.max() < INK:
            return None
        if not self.is_cut_out and columns <= _WIDEST_DIGIT * rows:
            return Piece(box, cache(partial(prepare, self._grey, Preparation.HANDWRITING)))
        if box.width <= _WIDEST_DIGIT * box.height:
            return Piece(box, cache(lambda: self._normalised(*np.nonzero(self.ink.T > _PALEST))))
        return None

    def pieces(self, places: Sequence[float], texts: Sequence[str]) -> list[Piece | None]:
        height = max(self.writing.height, 0.3 * len(self.ink))
        top = max(0, round(self.writing.top - 0.25 * height))
        y, x = np.nonzero(self.inner[top : round(self.writing.bottom + 0.25 * height)] > _PALEST)
        y += top
        strong = self.inner[y, x] > _DARK
        owners = divide(x + 0.5, y + 0.5, places, height) if len(x) else x
        reach = np.array([np.inf if text == UNKNOWN else _REACH * height for text in texts])
        near = np.flatnonzero(np.abs(x - np.array(places)[owners]) < reach[owners])
        near = near[np.argsort(owners[near], kind="stable")]
        groups = np.split(near, owners[near].searchsorted(np.arange(1, len(places))))
        pieces: list[Piece | None] = []
        before_dot: set[int] = set()
        if not self.is_cut_out:  # on a page, page/points.py finds such a dot and inserts it
            texture = np.mean(self.inner * (self.inner < _PALEST))
            is_dark = self.inner[y, x] > _STANDS_OUT * texture
            before_dot = _before_unread_dots(x, y, is_dark, np.array(places), height)
        for k, (place, own) in enumerate(zip(places, groups, strict=True)):
            core = own[strong[own]]
            box = Box(place - 1, self.writing.top, place + 1, self.writing.bottom)
            if len(core):
                across, down = x[core], y[core]
                box = Box(across.min(), down.min(), across.max() + 1, down.max() + 1)
            scaled = Box(*(float(edge * self.scale) for edge in box))
            image = partial(self._normalised, x[own], y[own])
            splits_number = k in before_dot and "".join(texts[k : k + 2]).isdigit()
            fits = (len(core) or texts[k] in POINTS) and not splits_number
            pieces.append(Piece(scaled, image, fit=1.0 if fits else _POOR_FIT))
        return pieces

    def _normalised(self, x: Integers, y: Integers) -> Pixels:
        ink = np.zeros((len(self.ink), np.ptp(x) + 1 if len(x) else 1), np.float32)
        ink[y, x - x.min(initial=self.ink.shape[1])] = np.square(self.ink[y, x] - 0.5 * INK)
        return normalise(ink)


def _before_unread_dots(
    x: Integers, y: Integers, is_dark: Mask, places: Floats, height: float
) -> set[int]:
    """The symbols that are followed by a dot in columns of its own, where nothing was read."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    starts = np.flatnonzero(np.diff(x, prepend=-2) > 1)
    if len(starts) < 3:
        return set()
    left, right = x[starts], np.maximum.reduceat(x, starts) + 1
    tall = np.maximum.reduceat(y, starts) - np.minimum.reduceat(y, starts) + 1
    is_dark = np.logical_or.reduceat(is_dark[order], starts)
    dots = ((left + right) / 2)[is_dark & (np.maximum(right - left, tall) < _DOT * height)]
    after = places.searchsorted(dots)
    between = (after > 0) & (after < len(places))
    after, dots = after[between], dots[between]
    nearest = np.minimum(dots - places[after - 1], places[after] - dots)
    return set((after[nearest > _DOT * height] - 1).tolist())
