"""From a line network's output, for one or more views of a line, to symbols and their places.

The line is cut into slots wherever every view is sure of a blank. Each slot is searched
by itself, so the work grows only with the length of the line, and doubt affects only its own slot.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from inkprop.model.arrays import Floats
from inkprop.model.formats import UNKNOWN
from inkprop.model.reading import grammar
from inkprop.model.reading.beam_search import Spellings, inked_frames, spellings

_PATTERN = str.maketrans("123456789,", "000000000.")
_AMOUNT, _CLOSING_MARKS = re.compile(r"[$0][0.]*0[-.=]*"), "-.="  # as in 1.500,-
_SLOT_GAP = 1.7  # frames without a symbol, between the middles of two that may have one
_UNSEEN = 0.0005  # the probability of a text that one view's search didn't find
_WORTH_JUDGING = 0.001
_PROSE, _PROSE_WEIGHTS = 1.5, {UNKNOWN: 3.0}  # with more words than this, another one is likely
_MOST_JUDGED = 100  # slots; each judgement takes longer in a longer line


class Frames(NamedTuple):
    """The output for one view."""

    probabilities: Floats  # (frames, LINE_CLASSES)
    places: Floats  # (frames,) along the line, in units that all its views share


class Found(NamedTuple):
    """A symbol or, with no `text`, a place where there is most likely none."""

    place: float
    certainty: float  # that this kind of symbol is here: a digit, a point, or this very sign
    text: str = ""
    belief: Mapping[str, float] = {}  # within that kind
    rival: tuple[str, float] | None = None  # the best reading of another kind

    @property
    def is_digit(self) -> bool:
        return self.text.isdigit()


Judge: TypeAlias = Callable[[list[Found], list[Found], list[Found]], float]
"""How well some symbols fit the ink, given those before and after them."""


class _Slot(NamedTuple):
    middle: float
    patterns: dict[str, dict[str, float]]  # the texts of each pattern, and their probabilities
    views: list[Spellings]

    def places(self, text: str) -> list[float]:
        """Of each of its symbols: the mean over the views."""
        seen = (view[text][1] for view in self.views if text in view)
        return [sum(each) / len(each) for each in zip(*seen, strict=True)]


class Calibration(NamedTuple):
    """How real lines differ from the generated ones that the network learned from."""

    sharpness: float = 1.0  # probabilities are raised to this power; above 1, lines are easier
    weights: Mapping[str, float] = {}  # how much more often a kind of symbol is really there


def decode(
    views: Sequence[Frames], calibration: Calibration, judge: Judge | None = None
) -> list[Found]:
    """`judge` gives a second opinion on the likely readings of each doubtful slot."""
    slots, weights = _slots(views, calibration.sharpness), calibration.weights
    if sum(sum(slot.patterns.get(UNKNOWN, {}).values()) for slot in slots) > _PROSE:
        weights = _PROSE_WEIGHTS
    patterns = [
        {
            pattern: sum(texts.values()) * math.prod(weights.get(kind, 1) for kind in pattern)
            for pattern, texts in slot.patterns.items()
        }
        for slot in slots
    ]
    best, beliefs = grammar.weighed(patterns)
    if judge and len(slots) <= _MOST_JUDGED:
        found = list(map(_symbols, slots, best, beliefs))
        for k, (slot, belief) in enumerate(zip(slots, beliefs, strict=True)):
            likely = sorted(
                (p for p in belief if belief[p] > _WORTH_JUDGING), key=belief.__getitem__
            )
            if len(likely) > 1:
                before, after = list(chain(*found[:k])), list(chain(*found[k + 1 :]))
                fits = {p: judge(before, _symbols(slot, p, belief), after) for p in likely[-4:]}
                for pattern in patterns[k]:
                    patterns[k][pattern] *= fits.get(pattern, min(fits.values()))
        best, beliefs = grammar.weighed(patterns)
    _merge_endings(best, beliefs)
    return list(chain(*map(_symbols, slots, best, beliefs)))


def _merge_endings(best: list[str], beliefs: list[dict[str, float]]) -> None:
    """Readings that differ only in a last full stop, or in how an amount ends, have one value."""
    marks = _CLOSING_MARKS if _AMOUNT.fullmatch("".join(best)) else "."
    for pattern, belief in zip(best[::-1], beliefs[::-1], strict=True):
        same = [p for p in belief if p.rstrip(marks) == pattern.rstrip(marks)]
        belief[pattern] = sum(map(belief.pop, same))
        if pattern.rstrip(marks):
            return


def confidence(found: Sequence[Found]) -> float:
    """That all of a line is right, by the line network alone."""
    return math.prod(f.certainty * (f.belief[f.text] if f.is_digit else 1) for f in found)


def _slots(views: Sequence[Frames], sharpness: float) -> list[_Slot]:
    frames = [inked_frames(*view) for view in views]
    places = sorted(place for each in frames for place, options in each if options[0][0])
    widest = _SLOT_GAP * max(float(view.places[1] - view.places[0]) for view in views)
    breaks = [k for k in range(1, len(places)) if places[k] - places[k - 1] > widest]
    slots = []
    for start, stop in pairwise([0, *breaks, len(places)] if places else []):
        low, high, place = places[start], places[stop - 1], itemgetter(0)
        parts = (
            f[bisect_left(f, low, key=place) : bisect_right(f, high, key=place)] for f in frames
        )
        slots.append(_combined(list(map(spellings, parts)), (low + high) / 2, sharpness))
    return slots


def _combined(views: list[Spellings], middle: float, sharpness: float) -> _Slot:
    """Over the views: the geometric mean of each text's probability."""
    products: dict[str, float] = {}
    for view in views:
        for text, (p, _) in view.items():
            products[text] = products.get(text, _UNSEEN ** len(views)) * (1 + p / _UNSEEN)
    slot = _Slot(middle, defaultdict(dict), views)
    for text, product in products.items():
        slot.patterns[text.translate(_PATTERN)][text] = product ** (sharpness / len(views))
    return slot


def _symbols(slot: _Slot, pattern: str, beliefs: dict[str, float]) -> list[Found]:
    if not pattern:
        return [Found(slot.middle, beliefs[pattern])]
    alike = slot.patterns[pattern]
    best, total = max(alike, key=alike.__getitem__), sum(alike.values())
    within: list[dict[str, float]] = [defaultdict(float) for _ in pattern]
    for text, p in alike.items():
        for belief, symbol in zip(within, text, strict=True):
            belief[symbol] += p / total
    # Each other pattern lowers the certainty of the first symbol where it differs.
    doubts = [0.0] * len(pattern)
    rivals: list[tuple[str, float] | None] = [None] * len(pattern)
    for other, p in sorted(beliefs.items(), key=itemgetter(1)):
        if other != pattern:
            at = next((k for k, kind in enumerate(pattern) if other[k : k + 1] != kind), -1)
            doubts[at] += p
            if len(other) == len(pattern):
                rivals[at] = max(slot.patterns[other].items(), key=itemgetter(1))[0][at], p
    found, left = [], 1.0
    for place, doubt, belief, rival in zip(slot.places(best), doubts, within, rivals, strict=True):
        certainty = max(1 - doubt / left, 1e-6)
        found.append(Found(place, certainty, max(belief, key=belief.__getitem__), belief, rival))
        left *= certainty
    return found
