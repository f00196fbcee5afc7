"""A line of strokes: made level for the line network, then divided among its symbols."""

from collections.abc import Sequence

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.formats import DIGITS
from inkprop.model.ink import pen
from inkprop.model.ink.line_frame import Framed, View, frame_strokes
from inkprop.model.reading.line_finding import FoundLine
from inkprop.model.reading.line_ink import Piece, divide
from inkprop.model.reading.stroke import Stroke, box_of, distance

# All of these are shares of the height of the writing.
_WIDEST_GAP = 0.55  # wider gaps are reduced to this, so that the network sees the neighbours
_BEND = 3.0  # a line is straightened over about this length
_DOT = 0.16  # a smaller stroke may be a decimal point
_APART = 0.15  # strokes that are further apart don't touch
_WIDEST_DIGIT, _WIDEST_STROKE = 2.0, 4.5  # of a lone digit, and of one that is a single stroke

# How well ink fits a digit with a loose dot, a symbol that is cut from a longer stroke, and a sign
# that has an unusual number of strokes.
_LOOSE_DOT, _CUT, _UNUSUAL = 0.1, 0.3, 0.2
_STROKES = {**dict.fromkeys(".,-/()", (1,)), **dict.fromkeys("+×=:", (2,)), "÷": (3,), "$": (2, 3)}


class DrawnLine:
    is_drawn, is_cut_out = True, False

    def __init__(self, line: FoundLine) -> None:
        self._strokes = sorted(line.strokes, key=lambda stroke: stroke.box)
        self._height = height = line.height
        left, top, right, bottom = np.array([stroke.box for stroke in self._strokes]).T
        gaps = np.r_[0, left[1:] - np.maximum.accumulate(right)[:-1]]
        dx = -(gaps - _WIDEST_GAP * height).clip(0).cumsum()
        x, y = (left + right) / 2, (top + bottom) / 2
        dy = -line.slope * x
        if np.ptp(x) > 2 * _BEND * height:
            dy -= _middle_line(x / height, y + dy, np.square((bottom - top) / height).clip(1e-3, 1))
        self._shifts = np.stack([dx, dy - dy.mean()], axis=1)
        # A dash counts from near its left end: the flag of a 5 may reach over the next digit.
        is_flat = bottom - top < 0.5 * (right - left)
        self._middles, self._anchors = x + dx, np.where(is_flat, (2 * left + right) / 3, x) + dx

    def framed(self, view: View) -> Framed:
        moved = zip(self._strokes, self._shifts, strict=True)
        return frame_strokes([stroke.points + shift for stroke, shift in moved], view)

    def whole(self) -> Piece | None:
        box = box_of(self._strokes)
        widest = _WIDEST_DIGIT if len(self._strokes) > 1 else _WIDEST_STROKE
        return (
            piece_of(self._strokes, self._fit(self._strokes, DIGITS[0]))
            if box.width < widest * box.height
            else None
        )

    def pieces(self, places: Sequence[float], texts: Sequence[str]) -> list[Piece | None]:
        """A stroke goes whole to the nearest symbol. It is cut only for a symbol that has none."""
        at = np.array(places)
        owners = _nearest(at, self._anchors)
        for symbol in np.setdiff1d(np.arange(len(at)), owners):
            nearest = np.abs(self._middles - at[symbol]).argmin()
            is_spare = np.count_nonzero(owners == owners[nearest]) > 1
            if is_spare and abs(self._middles[nearest] - at[symbol]) < 0.25 * self._height:
                owners[nearest] = symbol
        groups: list[list[Stroke]] = [[] for _ in places]
        bare, cut = np.setdiff1d(np.arange(len(at)), owners), set()
        for stroke, shift, owner in zip(self._strokes, self._shifts, owners.tolist(), strict=True):
            low, high = stroke.box.left + shift[0], stroke.box.right + shift[0]
            if len(bare) and ((at[bare] > low) & (at[bare] < high)).any():
                sharing = np.union1d(np.flatnonzero((at > low) & (at < high)), [owner])
                for symbol, part in _cut(stroke, shift, at[sharing], self._height):
                    groups[sharing[symbol]].append(part)
                cut.update(sharing.tolist())
            else:
                groups[owner].append(stroke)
        return [
            piece_of(group, self._fit(group, text) * (_CUT if k in cut else 1)) if group else None
            for k, (group, text) in enumerate(zip(groups, texts, strict=True))
        ]

    def _fit(self, group: list[Stroke], text: str) -> float:
        if text not in DIGITS:
            return 1.0 if len(group) in _STROKES.get(text, [len(group)]) else _UNUSUAL
        # A dot that stands apart from its digit may be a point that the network overlooked.
        dots = [stroke for stroke in group if stroke.box.size < _DOT * self._height]
        rest = [stroke for stroke in group if stroke.box.size >= _DOT * self._height]
        loose = rest and any(distance([dot], rest) > _APART * self._height for dot in dots)
        return _LOOSE_DOT if loose else 1.0


def side_by_side(line: FoundLine) -> list[Piece]:
    """The symbols of a model that the line network doesn't know. Gaps divide them."""
    groups: list[list[Stroke]] = []
    for stroke in sorted(line.strokes, key=lambda stroke: stroke.box):
        if groups and stroke.box.left - box_of(groups[-1]).right < _APART * line.height:
            groups[-1].append(stroke)
        else:
            groups.append([stroke])
    return [piece_of(group) for group in groups]


def piece_of(strokes: list[Stroke], fit: float = 1.0) -> Piece:
    points = [stroke.points for stroke in strokes]
    key = tuple(each.tobytes() for each in points)
    return Piece(box_of(strokes), lambda: pen.draw_strokes([points])[0], key, points, fit)


def _nearest(places: Floats, x: Floats) -> Integers:
    return np.searchsorted((places[1:] + places[:-1]) / 2, x)


def _middle_line(x: Floats, y: Floats, weights: Floats) -> Floats:
    """A smooth line through the strokes' middles, at each of them."""
    knots = np.linspace(x.min(), x.max(), min(int(np.ptp(x)), 200) + 2)
    near = np.exp(-(np.abs(knots[:, None] - x).clip(0, 20 * _BEND) ** 2) / (2 * _BEND**2)) * weights
    return np.asarray(np.interp(x, knots, near @ y / near.sum(axis=1)))


def _cut(stroke: Stroke, shift: Floats, places: Floats, height: float) -> list[tuple[int, Stroke]]:
    x, y = (stroke.outline + shift).T
    owners = divide(x, y, places.tolist(), height)
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    return [
        (int(owners[start]), Stroke(stroke.outline[start : stop + 1]))
        for start, stop in zip(starts, [*starts[1:], len(owners)], strict=True)
    ]
