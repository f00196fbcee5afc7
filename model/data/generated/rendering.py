"""Draws placed lines into a batch of images: as the canvas does, or with a pen on paper."""

from collections.abc import Sequence

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.data.dataset import NO_CLASS, Samples
from inkprop.model.data.generated import paper
from inkprop.model.data.generated.placing import PlacedLine
from inkprop.model.ink import line_pen
from inkprop.model.ink.line_frame import WIDTH_STEP


def rendered(lines: list[PlacedLine], rng: np.random.Generator) -> Samples:
    count = len(lines)
    points, symbols, *rest = zip(*lines, strict=True)
    bounds, widths, sizes, is_drawn, is_printed = map(np.array, rest)
    width = int(np.ceil(widths.max() / WIDTH_STEP)) * WIDTH_STEP
    owner = np.repeat(np.arange(count), [len(x) for x, _, _ in points])
    x, y, lengths = map(np.concatenate, zip(*points, strict=True))
    amounts = line_pen.density(owner, x, y, lengths, count, width)
    weight = rng.random(count) ** 2  # from a fine pen to a marker
    pen = np.where(
        is_drawn,
        line_pen.PEN * rng.uniform(0.85, 1.2, count),
        0.35 + 0.04 * sizes.clip(0, 28) * weight,
    )
    edge = np.where(is_drawn, line_pen.EDGE, rng.uniform(0.45, 1.0, count) - 0.2 * weight)
    ink = line_pen.stroked(amounts, pen.astype(np.float32), edge.astype(np.float32))
    # A ballpoint is finer than a pixel: the more ink there is in one, the darker it is.
    fine = ~is_drawn & ~is_printed & (rng.random(count) < 0.5)
    cover = line_pen.blurred(amounts[fine], pen[fine]) * rng.uniform(0.5, 3, (fine.sum(), 1, 1))
    ink[fine] = 1 - np.exp(-cover)
    ink[fine] /= ink[fine].max(axis=(1, 2), keepdims=True).clip(0.1)
    focus = 0.15 + sizes.clip(0, 26) * (0.02 + 0.07 * weight)
    boldness = rng.uniform(0.9, 1.8, (is_printed.sum(), 1, 1))
    printed = line_pen.blurred(amounts[is_printed], focus[is_printed]) * boldness
    ink[is_printed] = printed.clip(0, 1)
    if (seen := ~is_drawn).any():
        ink = paper.out_of_focus(ink, seen * np.where(is_printed, 0.35, 0.04), sizes, rng)
        ink[seen] = paper.photographed(ink[seen], bounds[seen].T, widths[seen], sizes[seen], rng)
    images = (ink * 255 + 0.5).astype(np.uint8)
    for index in np.flatnonzero(is_drawn):
        line_pen.mark_as_drawn(images[index])
    return Samples(images, padded_labels(symbols, width))


def padded_labels(lines: Sequence[Sequence[tuple[int, float, float]]], width: int) -> Integers:
    """(N, L, 3): each symbol's class, and the first and last column at which it may be named."""
    labels = np.zeros((len(lines), max(1, *map(len, lines)), 3), np.intp)
    labels[:, :, 0] = NO_CLASS
    for row, symbols in zip(labels, lines, strict=True):
        if symbols:
            row[: len(symbols)] = symbols
    labels[:, :, 1:] = labels[:, :, 1:].clip(0, width - 1)
    return labels
