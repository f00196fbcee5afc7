"""The likely texts of a line network's output, by CTC's prefix beam search."""

from collections.abc import Iterable
from operator import itemgetter
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.formats import LINE_CLASSES, UNKNOWN

NEGLIGIBLE = 0.004  # a class with less probability in a frame is not followed
_BEAM = 16
_FAINTEST = 0.002  # of the best prefix's probability
_SECOND = itemgetter(1)

Frame: TypeAlias = tuple[float, list[tuple[str, float]]]
"""Its place along the line, and its likely classes with their probabilities. The blank is ""."""
Spellings: TypeAlias = dict[str, tuple[float, tuple[float, ...]]]
"""For each text, its probability and the places of its symbols."""
_Prefix: TypeAlias = tuple[str, str]  # a text, and the class of its last frame
_Paths: TypeAlias = tuple[float, tuple[float, ...], float]
"""A prefix's probability, the places of its symbols, and the last symbol's peak probability."""


def inked_frames(probabilities: Floats, places: Floats) -> list[Frame]:
    """The frames (F, classes) that may hold a symbol, and the first blank after each run."""
    inked = probabilities[:, -1] < 1 - NEGLIGIBLE
    inked[1:] |= inked[:-1].copy()
    kept = probabilities[inked]
    frames: list[Frame] = [(place, []) for place in places[inked].tolist()]
    rows, classes = np.nonzero(kept > NEGLIGIBLE)
    for row, index, p in zip(
        rows.tolist(), classes.tolist(), kept[rows, classes].tolist(), strict=True
    ):
        frames[row][1].append((LINE_CLASSES[index], p))
    return frames


def spellings(frames: Iterable[Frame]) -> Spellings:
    """Each text has the sum of all the paths that spell it, and the places of the likeliest."""
    beam: dict[_Prefix, _Paths] = {("", ""): (1.0, (), 0.0)}
    for place, options in frames:
        grown: dict[_Prefix, _Paths] = {}
        least = _FAINTEST * max(beam.values())[0] * max(options, key=_SECOND)[1]
        for (text, last), (before, places, peak) in beam.items():
            for symbol, p in options:
                if (chance := before * p) < least:
                    continue
                # A repeat adds nothing, and neighbouring words are one stretch of unknown writing.
                if symbol and symbol != last and not symbol == UNKNOWN == text[-1:]:
                    key, paths = (text + symbol, symbol), (chance, (*places, place), p)
                elif symbol and p > peak:
                    key, paths = (text, symbol), (chance, (*places[:-1], place), p)
                else:
                    key, paths = (text, symbol), (chance, places, peak)
                if other := grown.get(key):
                    paths = chance + other[0], *max(paths, other)[1:]
                grown[key] = paths
        beam = grown if len(grown) <= _BEAM else dict(_likeliest_first(grown)[:_BEAM])
    found: Spellings = {}
    for (text, _), (chance, places, _) in _likeliest_first(beam):
        total, places = found.get(text, (0.0, places))
        found[text] = total + chance, places
    return found


def _likeliest_first(beam: dict[_Prefix, _Paths]) -> list[tuple[_Prefix, _Paths]]:
    return sorted(beam.items(), key=_SECOND, reverse=True)
