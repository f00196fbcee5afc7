"""The likely texts of a line network's output, by CTC's prefix beam search."""

from collections import defaultdict
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.formats import LINE_CLASSES, UNKNOWN

NEGLIGIBLE = 0.002  # a class with less probability in a frame is not followed
_BEAM = 12

Spellings: TypeAlias = dict[str, tuple[float, tuple[float, ...]]]
"""For each text, its probability and where its symbols are."""


def spellings(probabilities: Floats, places: Floats) -> Spellings:
    """For frames (F, classes) at `places` (F,). Each text sums all the paths that spell it."""
    choices: list[list[tuple[str, float]]] = [[] for _ in places]
    frames, classes = np.nonzero(probabilities > NEGLIGIBLE)
    for frame, index, p in zip(
        frames.tolist(), classes.tolist(), probabilities[frames, classes].tolist(), strict=True
    ):
        choices[frame].append((LINE_CLASSES[index], p))
    # A prefix is its text and the class of its last frame, since a repeat of that adds nothing.
    beam = {("", ""): 1.0}
    # For each text, the place of each symbol and the sum of its weights so far.
    where: dict[tuple[str, str], tuple[tuple[float, ...], float]] = {("", ""): ((), 0.0)}
    for place, options in zip(places.tolist(), choices, strict=True):
        grown: dict[tuple[str, str], float] = defaultdict(float)
        moved = {}
        for (text, last), before in beam.items():
            centres, weight = where[text, last]
            for symbol, p in options:
                # Neighbouring words are one stretch of unknown writing.
                repeats = symbol == last or (symbol == UNKNOWN and text.endswith(UNKNOWN))
                key = (text if repeats else text + symbol, symbol)
                if before * p > grown[key]:
                    if not symbol:
                        moved[key] = centres, weight
                    elif repeats:
                        centre = (centres[-1] * weight + place * p) / (weight + p)
                        moved[key] = (*centres[:-1], centre), weight + p
                    else:
                        moved[key] = (*centres, place), p
                grown[key] += before * p
        best = sorted(grown.items(), key=lambda item: -item[1])[: 2 * _BEAM]
        beam, where = {key: p for key, p in best if p > 1e-4 * best[0][1]}, moved
    found: Spellings = {}
    for key, p in beam.items():
        total, centres = found.get(key[0], (0.0, where[key][0]))
        found[key[0]] = total + p, centres
    return found
