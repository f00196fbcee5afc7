"""Batches of generated lines, as a line network takes them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import LINE_HEIGHT, Floats, Integers, Mask
from inkprop.model.data.dataset import NO_CLASS, Samples
from inkprop.model.data.generated import handwriting, paper
from inkprop.model.data.generated.glyphs import STROKE_POINTS, Glyphs
from inkprop.model.data.generated.texts import labelled, number_text, random_text, turned_text
from inkprop.model.formats import SYMBOLS, UNKNOWN
from inkprop.model.ink import line_pen
from inkprop.model.ink.line_frame import STRETCH, WIDTH_STEP

# Of the lines: drawings; pictures of handwriting, of print and of MNIST's digits; then pictures of
# turned digits, of digits that are struck out, and of nothing.
_SHARES = (0.32, 0.475, 0.11, 0.06, 0.012, 0.003, 0.02)
_NEAR = 4  # a symbol is to be named within so many pixels of its middle


class _Line(NamedTuple):
    """A line in pixels, ready to be drawn."""

    points: Sequence[Floats]  # x, y and ink
    labels: list[tuple[int, float, float]]
    bounds: Floats
    width: float
    size: float  # the height of its digits
    is_drawn: bool
    is_printed: bool


def generate_lines(batches: int, size: int, rng: np.random.Generator) -> list[Samples]:
    """The lines of a batch are about equally wide, so that little of it is padding."""
    count = batches * size
    random = Random(int(rng.integers(2**62)))
    drawn, pictured, printed, mnist, turned, struck, empty = (
        1 + round(share * count) for share in _SHARES
    )
    texts = [random_text(random) for _ in range(drawn + pictured)]
    is_drawn = np.arange(len(texts)) < drawn
    joining = rng.random(len(texts)) ** np.where(is_drawn, 18, 7) * 0.8
    writing = handwriting.handwritten(texts, joining, rng)
    writing = handwriting.with_pressure(writing, rng.random(len(texts)) * ~is_drawn, rng)
    lines = _fitted(writing, texts, is_drawn, False, rng)
    texts = [random_text(random, is_printed=True) for _ in range(printed)]
    lines += _fitted(handwriting.printed(texts, rng), texts, False, True, rng)
    texts = [number_text(random)[:8].strip() if k % 2 else str(k // 2 % 10) for k in range(mnist)]
    lines += _fitted(handwriting.printed(texts, rng, mnist=True), texts, False, True, rng)
    for is_printed in (False, True):
        lines += _turned([turned_text(random) for _ in range(turned // 2 + 1)], is_printed, rng)
    texts = [str(random.randint(10, 999)) for _ in range(struck)]
    writing = handwriting.struck_out(handwriting.handwritten(texts, np.zeros(struck), rng), rng)
    lines += _fitted(writing, [UNKNOWN * len(text) for text in texts], False, False, rng)
    nothing = np.zeros(0, np.float32)
    for width in rng.uniform(30, 110, empty):
        bounds = np.array([width / 2, 12, width / 2, 22])
        lines.append(_Line([nothing] * 3, [], bounds, width, 20, False, False))
    lines = sorted(random.sample(lines, count), key=lambda line: line.width)
    parts = [random.sample(lines[part], size) for part in cores.chunks(count, size)]
    jobs = list(zip(random.sample(parts, batches), rng.spawn(batches), strict=True))
    return cores.spread(lambda job: _rendered(*job), jobs)


def _turned(texts: list[str], is_printed: bool, rng: np.random.Generator) -> list[_Line]:
    """Digits that are upside down or on their side are no symbols. That shows which way is up."""
    (x, y, ink), line = (
        handwriting.printed(texts, rng)
        if is_printed
        else handwriting.handwritten(texts, np.zeros(len(texts)), rng)
    )
    quarters = [rng.integers(1, 4) if len(text) == 1 else 2 for text in texts]
    points = (x + 1j * y) * (1j ** np.array(quarters))[line, None].astype(np.complex64)
    writing = handwriting.Writing(Glyphs(points.real, points.imag, ink), line)
    return _fitted(writing, [UNKNOWN * len(text) for text in texts], False, is_printed, rng)


def _fitted(
    writing: handwriting.Writing,
    texts: list[str],
    is_drawn: Mask | bool,
    is_printed: bool,
    rng: np.random.Generator,
) -> list[_Line]:
    """Scale each line to the network's height: a drawing closely, and a picture more loosely."""
    (x, y, ink), line = writing
    count = len(texts)
    is_drawn = np.broadcast_to(is_drawn, count)
    starts = np.searchsorted(line, np.arange(count))

    def extent(values: Floats) -> tuple[Floats, Floats]:
        low = np.minimum.reduceat(values.min(axis=1), starts)
        return low, np.maximum.reduceat(values.max(axis=1), starts) - low

    left, length = extent(x)
    y = (
        y
        + (rng.normal(0, 0.05, count) / np.maximum(1, length / 4)).astype(np.float32)[line, None]
        * x
    )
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

    def each(values: Floats) -> Floats:
        return values.astype(np.float32)[line, None]

    x, y = (
        (x - each(left)) * each(across) + each(before),
        (y - each(top)) * each(scale) + each(above),
    )
    ink = ink * each(scale * across if is_printed else 0.6 * scale + 0.4 * across)
    if not is_printed:  # now and then a digit is written over, or pressed harder
        heavy = (rng.random(len(line)) < 0.03) & ~is_drawn[line]
        ink[heavy] *= 2.5
        is_dot = np.ptp(x, axis=1) + np.ptp(y, axis=1) < 0.25 * scale[line]
        ink[is_dot & ~is_drawn[line]] *= each(rng.uniform(0.28, 1.2, count))[
            is_dot & ~is_drawn[line]
        ]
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
            _Line(points, labels, bounds[index], width, scale[index], is_drawn[index], is_printed)
        )
    return lines


def _rendered(lines: list[_Line], rng: np.random.Generator) -> Samples:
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
    ink[is_printed] = (line_pen.blurred(amounts[is_printed], focus[is_printed]) * boldness).clip(
        0, 1
    )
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
