"""From a line network's output, for one or more views of a line, to symbols and their places.

The line is cut into slots wherever every view is sure that there is nothing. Each slot is searched
by itself, so the work grows only with the length of the line, and doubt stays where it belongs.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.formats import DIGITS, SYMBOLS
from inkprop.model.reading import grammar
from inkprop.model.reading.beam_search import NEGLIGIBLE, spellings

_PATTERN = str.maketrans("123456789,", "000000000.")
_SLOT_GAP = 1.7  # frames without a symbol, between the middles of two that may have one
_UNSEEN = 0.003  # the probability of a text that one view's search didn't find
_INDEX = {symbol: index for index, symbol in enumerate(SYMBOLS)}


class Frames(NamedTuple):
    """The output for one view."""

    probabilities: Floats  # (frames, LINE_CLASSES)
    places: Floats  # (frames,) along the line, in units that all its views share


class Found(NamedTuple):
    """A symbol or, with no `belief`, a place where there is most likely none."""

    place: float
    certainty: float  # that this kind of symbol is here: a digit, a point, or this very sign
    belief: Floats | None  # over SYMBOLS, within that kind
    rival: tuple[str, float] | None = None  # the best reading of another kind

    @property
    def text(self) -> str:
        return "" if self.belief is None else SYMBOLS[int(self.belief.argmax())]

    @property
    def is_digit(self) -> bool:
        return self.text in DIGITS


class _Slot(NamedTuple):
    middle: float
    texts: dict[str, float]
    places: dict[str, tuple[float, ...]]


def decode(views: Sequence[Frames]) -> list[Found]:
    slots = _slots(views)
    patterns: list[dict[str, float]] = [defaultdict(float) for _ in slots]
    for slot, sums in zip(slots, patterns, strict=True):
        for text, p in slot.texts.items():
            sums[text.translate(_PATTERN)] += p
    best, beliefs = grammar.weighed(patterns)
    return [found for each in zip(slots, best, beliefs, strict=True) for found in _symbols(*each)]


def confidence(found: Sequence[Found]) -> float:
    """That all of a line is right, by the line network alone."""
    return float(np.prod([f.certainty * (f.belief.max() if f.is_digit else 1) for f in found]))  # type: ignore[union-attr]


def _slots(views: Sequence[Frames]) -> list[_Slot]:
    inked = [np.flatnonzero(view.probabilities[:, -1] < 1 - NEGLIGIBLE) for view in views]
    places = np.sort(np.concatenate([v.places[i] for v, i in zip(views, inked, strict=True)]))
    if not len(places):
        return []
    stride = max(view.places[1] - view.places[0] for view in views)
    breaks = np.flatnonzero(np.diff(places) > _SLOT_GAP * stride)
    slots = []
    for low, high in zip(places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]], strict=True):
        parts = [
            slice(v.places.searchsorted(low), v.places.searchsorted(high, "right")) for v in views
        ]
        each = [
            spellings(v.probabilities[k], v.places[k]) for v, k in zip(views, parts, strict=True)
        ]
        slots.append(_Slot((low + high) / 2, *_combined(each)))
    return slots


def _combined(
    views: list[dict[str, tuple[float, tuple[float, ...]]]],
) -> tuple[dict[str, float], dict[str, tuple[float, ...]]]:
    """The mean over the views, of each text's probability and of its places."""
    texts, places = {}, {}
    for text in dict.fromkeys(text for view in views for text in view):
        found = [view[text] for view in views if text in view]
        texts[text] = total = sum(p for p, _ in found)
        places[text] = tuple(sum(p * at[k] for p, at in found) / total for k in range(len(text)))
    return {text: p / len(views) for text, p in texts.items()}, places


def _symbols(slot: _Slot, pattern: str, beliefs: dict[str, float]) -> list[Found]:
    if not pattern:
        return [Found(slot.middle, beliefs[pattern], None)]
    alike = {text: p for text, p in slot.texts.items() if text.translate(_PATTERN) == pattern}
    best = max(alike, key=alike.__getitem__)
    within = np.zeros((len(pattern), len(SYMBOLS)))
    for text, p in alike.items():
        within[range(len(text)), [_INDEX[symbol] for symbol in text]] += p
    within /= within.sum(axis=1, keepdims=True)
    # Each rival pattern puts its doubt on the first symbol where it differs.
    doubts = [0.0] * len(pattern)
    rivals: list[tuple[str, float] | None] = [None] * len(pattern)
    for other, p in sorted(beliefs.items(), key=lambda item: item[1]):
        if other != pattern:
            at = next((k for k, kind in enumerate(pattern) if other[k : k + 1] != kind), -1)
            doubts[at] += p
            if len(other) == len(pattern):
                texts = (text for text in slot.texts if text.translate(_PATTERN) == other)
                rivals[at] = max(texts, key=slot.texts.__getitem__)[at], p
    left = 1 - np.cumsum([0.0, *doubts])
    certainties = (left[1:] / left[:-1].clip(1e-12)).clip(0, 1).tolist()
    return list(map(Found, slot.places[best], certainties, within, rivals))
