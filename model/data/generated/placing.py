"""Scales generated writing to a line network's input, and says where each symbol is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import LINE_HEIGHT, Floats, Mask
from inkprop.model.data.generated import handwriting, paper
from inkprop.model.data.generated.glyphs import STROKE_POINTS
from inkprop.model.data.generated.texts import labelled
from inkprop.model.formats import SYMBOLS, UNKNOWN
from inkprop.model.ink.line_frame import STRETCH

_NEAR = 4  # the network must give a symbol within this many pixels of its middle


class PlacedLine(NamedTuple):
    """A line in pixels, ready to be drawn."""

    points: Sequence[Floats]  # x, y and ink
    labels: list[tuple[int, float, float]]
    bounds: Floats
    width: float
    size: float  # the height of its digits
    is_drawn: bool
    is_printed: bool


def placed(
    writing: handwriting.Writing,
    texts: list[str],
    is_drawn: Mask | bool,
    is_printed: bool,
    rng: np.random.Generator,
) -> list[PlacedLine]:
    """Scale each line to the network's height: a drawing closely, and a picture more loosely."""
    (x, y, ink), line = writing
    count = len(texts)
    is_drawn = np.broadcast_to(is_drawn, count)
    starts = np.searchsorted(line, np.arange(count))

    def each(values: Floats) -> Floats:
        """From a value for each line to one for each glyph."""
        return values.astype(np.float32)[line, None]

    def extent(values: Floats) -> tuple[Floats, Floats]:
        low = np.minimum.reduceat(values.min(axis=1), starts)
        return low, np.maximum.reduceat(values.max(axis=1), starts) - low

    left, length = extent(x)
    y = y + each(rng.normal(0, 0.05, count) / np.maximum(1, length / 4)) * x
    top, tall = extent(y)
    filled = np.where(
        is_drawn, rng.uniform(0.68, 0.92, count), rng.triangular(0.38, 0.8, 1.04, count)
    )
    scale = filled * LINE_HEIGHT / tall.clip(0.8)
    before, after = np.where(
        is_drawn, rng.uniform(3, 9, (2, count)), rng.exponential(7, (2, count))
    )
    loose = (rng.random(count) < 0.08) & ~is_drawn  # a short number in a wide cell
    before, after = before.clip(0, 30), (after * (1 + 3 * loose)).clip(0, 50)
    across = np.minimum(STRETCH * scale, (paper.WIDEST - before - after) / (length + 0.01))
    above = (LINE_HEIGHT - tall * scale) * np.where(
        is_drawn, rng.uniform(0.4, 0.6, count), rng.beta(2, 2, count)
    )

    x, y = (
        (x - each(left)) * each(across) + each(before),
        (y - each(top)) * each(scale) + each(above),
    )
    ink = ink * each(scale * across if is_printed else 0.6 * scale + 0.4 * across)
    if not is_printed:  # sometimes a digit is written over, or pressed harder
        heavy = (rng.random(len(line)) < 0.03) & ~is_drawn[line]
        ink[heavy] *= 2.5
        is_dot = np.ptp(x, axis=1) + np.ptp(y, axis=1) < 0.25 * scale[line]
        is_dot &= ~is_drawn[line]
        ink[is_dot] *= each(rng.uniform(0.28, 1.2, count))[is_dot]
    own = slice(None) if is_printed else slice(STROKE_POINTS)  # without the join
    lefts, rights = x[:, own].min(axis=1).tolist(), x[:, own].max(axis=1).tolist()
    bounds = np.stack([before, above, before + length * across, above + tall * scale], axis=1)
    lines = []
    for index, (text, start, stop) in enumerate(
        zip(texts, starts, [*starts[1:], len(line)], strict=True)
    ):
        labels = []
        for symbol, first, last in labelled(text):
            low, high = (
                min(lefts[start + first : start + last + 1]),
                max(rights[start + first : start + last + 1]),
            )
            reach = max(_NEAR, (high - low) / 2) if symbol == UNKNOWN else _NEAR
            labels.append(
                (SYMBOLS.index(symbol), (low + high) / 2 - reach, (low + high) / 2 + reach)
            )
        inked = ink[start:stop] > 0
        points = [values[start:stop][inked] for values in (x, y, ink)]
        width = bounds[index, 2] + after[index]
        lines.append(
            PlacedLine(
                points, labels, bounds[index], width, scale[index], is_drawn[index], is_printed
            )
        )
    return lines
