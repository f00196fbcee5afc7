"""Turns the written forms into matrices, so that a whole batch is traced in one product."""

import re
from collections.abc import Sequence

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask

POINTS = 96
KNOTS = 18
_VARIANTS = 24


class Forms:
    """Groups of forms, with every choice in `{}` expanded."""

    def __init__(self, groups: Sequence[Sequence[str]], rare: float = 1) -> None:
        """`rare` is the weight of a form that is marked with `~`. The others weigh 1."""
        spelled = []
        for number, lines in enumerate(groups):
            weights = [rare if line.startswith("~") else 1 for line in lines]
            for line, weight in zip(lines, weights, strict=True):
                choices = _some(_choices(line))
                share = weight / (len(groups) * sum(weights) * len(choices))
                spelled += [(form, number, share) for form in choices]
        forms, group, chance = zip(*spelled, strict=True)
        self.group, self._odds = np.array(group), np.cumsum(chance)
        self._forms = forms
        self._known = np.zeros(len(forms), bool)  # each spline is worked out at its first use
        self.knots = np.zeros((len(forms), 2, KNOTS), np.float32)
        self._weights = np.zeros((len(forms), 2 * KNOTS, POINTS), np.float32)
        self.down = np.zeros((len(forms), POINTS - 1), bool)

    def pick(self, count: int, rng: np.random.Generator) -> Integers:
        return self._at(rng.random(count))

    def pick_from(self, groups: Integers, draws: Floats) -> Integers:
        """A form from each of the groups. Equal draws, from 0 to 1, give the same form."""
        return self._at((groups + draws.clip(1e-6, 1 - 1e-6)) / (self.group[-1] + 1))

    def _at(self, draws: Floats) -> Integers:
        picks = np.searchsorted(self._odds[:-1], draws)
        for index in np.unique(picks[~self._known[picks]]):
            self.knots[index], self._weights[index], self.down[index] = _spline(self._forms[index])
            self._known[index] = True
        return picks

    def trace(self, picks: Integers, knots: Floats, roundness: Floats) -> Floats:
        """Paths (N, 2, POINTS) through `knots`. At a roundness of 0 they are straight lines."""
        both = np.concatenate([knots, knots * roundness[:, None, None]], axis=2)
        return both @ self._weights[picks]


def _choices(line: str) -> list[str]:
    if not (offer := re.search(r"\{(.*?)\}", line)):
        return [line]
    before, after = line[: offer.start()], line[offer.end() :]
    return [before + choice + rest for rest in _choices(after) for choice in offer[1].split(",")]


def _some(forms: list[str]) -> list[str]:
    """A fixed sample. The rest would cost memory, and the random distortion gives similar ones."""
    return [forms[index] for index in np.random.default_rng(0).permutation(len(forms))[:_VARIANTS]]


def _spline(form: str) -> tuple[Floats, Floats, Mask]:
    """A cubic Hermite spline: its knots, how much each point takes from them, and the pen."""
    marks = re.findall(r"(\d)(\d) *(!?) *(\|?)", form)
    knots = np.array([(int(x), int(y)) for x, y, _, _ in marks], float)
    lift = np.array([bool(mark[3]) for mark in marks[:-1]])
    sharp = np.array([bool(mark[2]) for mark in marks]) | np.r_[True, lift] | np.r_[lift, True]
    span = np.where(lift, 0, np.hypot(*np.diff(knots, axis=0).T) + 0.1)
    along = np.r_[0, span.cumsum()]
    places = np.linspace(0, along[-1], POINTS)
    a = np.searchsorted(along[1:-1], places, "right")  # each point lies between knots a and b
    b, t = a + 1, ((places - along[a]) / span[a])[:, None]
    take = np.eye(KNOTS)
    chord = take[b] - take[a]

    def bend(knot: Integers) -> Floats:
        """How the curve's direction at a knot differs from the chord's."""
        before, after = np.maximum(knot - 1, 0), np.minimum(knot + 1, len(knots) - 1)
        scale = span[a] / (along[after] - along[before])
        direction: Floats = (take[after] - take[before]) * scale[:, None]
        return np.where(sharp[knot, None], 0, direction - chord)

    straight = take[a] + t * chord
    curve = t * (1 - t) * ((1 - t) * bend(a) - t * bend(b))
    stroke = np.r_[0, lift.cumsum()][a]
    padded = np.zeros((2, KNOTS))
    padded[:, : len(knots)] = knots.T
    return padded, np.vstack([straight.T, curve.T]), np.diff(stroke) == 0
