"""The likely texts of a line network's output, by CTC's prefix beam search."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.formats import LINE_CLASSES, UNKNOWN

NEGLIGIBLE = 0.004  # a class with less probability in a frame is not followed
_BEAM = 16
_FAINTEST = 0.002  # of the best prefix's probability

Frame: TypeAlias = tuple[float, list[tuple[str, float]]]
"""Its place along the line, and its likely classes with their probabilities. The blank is ""."""
Spellings: TypeAlias = dict[str, tuple[float, tuple[float, ...]]]
"""For each text, its probability and the places of its symbols."""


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
    # A prefix is its text and its last frame's class, since a repeat of that class adds nothing.
    # It has its probability, the places of its symbols, and the peak probability of the last one.
    beam: dict[tuple[str, str], tuple[float, tuple[float, ...], float]] = {("", ""): (1.0, (), 0.0)}
    for place, options in frames:
        grown: dict[tuple[str, str], tuple[float, tuple[float, ...], float]] = {}
        least = _FAINTEST * max(entry[0] for entry in beam.values()) * max(p for _, p in options)
        for (text, last), (before, places, peak) in beam.items():
            for symbol, p in options:
                if (chance := before * p) < least:
                    continue
                # Neighbouring words are one stretch of unknown writing.
                if not symbol or symbol == last or symbol == UNKNOWN == text[-1:]:
                    key, is_peak = (text, symbol), symbol and p > peak
                    entry = ((*places[:-1], place), p) if is_peak else (places, peak)
                else:
                    key, entry = (text + symbol, symbol), ((*places, place), p)
                if other := grown.get(key):
                    chance, entry = chance + other[0], entry if chance > other[0] else other[1:]
                grown[key] = chance, *entry
        beam = grown
        if len(beam) > _BEAM:
            beam = dict(sorted(grown.items(), key=lambda item: -item[1][0])[:_BEAM])
    found: Spellings = {}
    for (text, _), (chance, places, _) in sorted(beam.items(), key=lambda item: -item[1][0]):
        total, places = found.get(text, (0.0, places))
        found[text] = total + chance, places
    return found
