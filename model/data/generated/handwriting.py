"""Writes texts as clouds of points. Each line has one writer, with that writer's habits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.data.generated import glyphs
from inkprop.model.data.generated.characters import LETTER, Characters
from inkprop.model.data.generated.glyphs import Glyphs
from inkprop.model.data.generated.shapes import strokes_for

_JOIN_POINTS = 24
_BANDS, _MOST_KERNING = 3, 0.35  # neighbours are compared in so many rows; digit heights


class Writing(NamedTuple):
    """The characters of some lines, end to end. Each line starts near x = 0."""

    glyphs: Glyphs
    line: Integers  # of each glyph


def printed(texts: Sequence[str], rng: np.random.Generator, mnist: bool = False) -> Writing:
    """Filled glyphs, in one font for each line. With `mnist`, the digits are MNIST's own."""
    text, fonts = Characters(texts, rng), glyphs.fonts()
    among = np.where((rng.random(len(texts)) < 0.75) & (not mnist), fonts.printed, fonts.total)
    x, y, ink = fonts.filled.take(fonts.find(rng.integers(among)[text.line], text.text.tolist()))
    gap = text.uniform(0.02, 0.2) + 0.02 * text.each()
    if mnist:
        is_digit = text.kind < 10
        x[is_digit], y[is_digit], ink[is_digit] = glyphs.mnist_filled(text.kind[is_digit], rng)
        gap = text.uniform(-0.16, 0.5) + 0.04 * text.each()
    width = np.exp(0.15 * text.habit())[:, None]
    gap += text.spaced * text.uniform(0.3, 0.7) + 0.1 * (text.kind == 1)
    x = _side_by_side(x * width, gap, text)
    slant = (0.04 * text.habit() + 0.2 * (text.uniform(0, 1) < 0.08))[:, None]
    return Writing(Glyphs(x - slant * y, y, ink * width), text.line)


def struck_out(writing: Writing, rng: np.random.Generator) -> Writing:
    """With a straight line or a zigzag through it."""
    (x, y, ink), line = writing
    slope, zigzag, pace = rng.random((3, line[-1] + 1, 1), np.float32)[:, line]
    left, right = x.min(axis=1, keepdims=True) - 0.2, x.max(axis=1, keepdims=True) + 0.2
    across = left + (right - left) * np.linspace(0, 1, 100, dtype=np.float32)
    down = 0.55 - 0.15 * slope * across + 0.45 * (zigzag > 0.4) * np.sin(across * (8 + 20 * pace))
    lengths = np.hypot(np.gradient(across, axis=1), np.gradient(down, axis=1))
    return Writing(Glyphs(*map(np.hstack, ([x, across], [y, down], [ink, lengths]))), line)


def with_pressure(writing: Writing, amount: Floats, rng: np.random.Generator) -> Writing:
    """Darker where the pen moves down, and uneven along the way. `amount` is for each line."""
    (x, y, ink), line = writing
    dx, dy = np.gradient(x, axis=1), np.gradient(y, axis=1)
    across, down, phase, whole = rng.standard_normal((4, len(line), 1), np.float32)
    pressure = 0.5 * dy / (np.hypot(dx, dy) + 1e-6) + 0.3 * whole
    pressure += 0.4 * np.sin(4 * (across * x + down * y + phase))
    gain = np.exp(amount.astype(np.float32)[line, None] * pressure)
    return Writing(Glyphs(x, y, ink * gain), line)


def handwritten(texts: Sequence[str], joining: Floats, rng: np.random.Generator) -> Writing:
    """Strokes. `joining` is each line's chance that a digit is joined to the one before."""
    text = Characters(texts, rng)
    x, y, ink = strokes_for(text)
    is_digit, is_letter = text.kind < 10, text.kind == LETTER
    # From crowded and overlapping to far apart, with more room around signs and less in words.
    usual = 0.19 + 0.13 * text.habit() + text.uniform(0, 1) ** 6 * 0.6
    usual += text.uniform(0, 1) ** 40
    gap = usual + text.each() * (0.05 + 0.25 * usual.clip(0))
    gap = np.where(is_letter & np.roll(is_letter, 1), 0.4 * gap - 0.02, gap)
    beside_sign = ~(is_digit | is_letter) | ~np.roll(is_digit | is_letter, 1)
    gap += beside_sign * (0.04 + 0.06 * text.each())
    widths = np.ptp(x, axis=1)
    narrow = np.minimum(widths, np.roll(widths, 1))
    gap = np.maximum(gap + 0.35 * (0.35 - narrow).clip(0), 0.07 - 0.45 * narrow)
    is_point = np.isin(text.text, (".", ","))
    beside_point, room = is_point | np.roll(is_point, 1), text.uniform(0, 1)
    gap = np.where(beside_point & (room < 0.3), 0.1 + 0.03 * text.each(), gap)
    gap += beside_point * (room - 0.6).clip(0) * (0.6 + 0.3 * text.each())
    gap -= (text.kind == 0) * (np.roll(text.kind, 1) == 0) * text.uniform(-0.1, 0.18).clip(0)
    closer = _room_to_close_up(x, y, text) * text.uniform(-0.5, 1).clip(0) * (gap > 0)
    gap += np.roll(closer * is_point, 1) - closer  # a point moves, and the next digit stays
    gap = np.where(text.spaced, gap.clip(0.1) + text.uniform(0.3, 0.7), gap)
    x = _side_by_side(x, gap, text)
    zeros = (text.kind == 0) & (np.roll(text.kind, 1) % 5 == 0)
    chance = np.where(
        is_letter, text.uniform(-0.7, 1.3), joining[text.line] ** np.where(zeros, 0.35, 1)
    )
    joined = text.chance(chance) & ~text.spaced & ~beside_sign
    x, y, ink = _with_joins(Glyphs(x, y, ink), joined, text)
    slant = 0.13 + 0.2 * text.habit() + 0.05 * text.each()
    slant = (slant + (text.kind == 1) * (0.03 + 0.08 * text.habit()))[:, None]
    x -= slant * (y - 0.5)
    wave = 0.05 * text.habit()[:, None] * np.sin(0.7 * x + text.uniform(0, 7)[:, None])
    return Writing(Glyphs(x, y + wave, ink), text.line)


def _room_to_close_up(x: Floats, y: Floats, text: Characters) -> Floats:
    """How much nearer than its box each glyph can stand to the one before, without touching it.

    So a point goes under a 7. The top of a 5 may reach over its neighbour in any case.
    """
    x, band = x[:, ::3], (y[:, ::3] * _BANDS).astype(np.intp).clip(0, _BANDS - 1)
    inside = band[:, None] == np.arange(_BANDS)[:, None]
    left, right = (
        np.where(inside, away[:, None], _MOST_KERNING).min(axis=2)
        for away in (x - x.min(axis=1, keepdims=True), x.max(axis=1, keepdims=True) - x)
    )
    right[text.kind == 5, 0] = _MOST_KERNING
    room = (left + np.roll(right, 1, axis=0)).min(axis=1)
    widths = np.ptp(x, axis=1)
    return np.asarray(np.minimum(room, 0.45 * np.roll(widths, 1)).clip(0, _MOST_KERNING))


def _side_by_side(x: Floats, gap: Floats, text: Characters) -> Floats:
    """x, with each glyph moved to stand `gap` after the one before."""
    left, right = x.min(axis=1), x.max(axis=1)
    end = np.cumsum(right - left + gap, dtype=float)
    start = (end - (right - left))[text.first]
    moved: Floats = x + (end - start - right).astype(np.float32)[:, None]
    return moved


def _with_joins(shapes: Glyphs, joined: Mask, text: Characters) -> Glyphs:
    """Add the curve that the pen leaves on its way from the glyph before."""
    x, y, ink = shapes
    each = np.arange(len(x))
    leaves_high = np.isin(text.kind, (0, 5, 8)) | (np.isin(text.kind, (4, 6, 7)) & text.chance(0.6))
    leaves = (x + np.where(leaves_high, -0.8, 0.8)[:, None] * y).argmax(axis=1)
    enters = (y + text.rng.uniform(0, 0.8, (len(x), 1)) * x).argmin(axis=1)
    t = np.linspace(0, 1, _JOIN_POINTS, dtype=np.float32)
    start_x, start_y = (np.roll(values[each, leaves], 1)[:, None] for values in (x, y))
    dx, dy = x[each, enters][:, None] - start_x, y[each, enters][:, None] - start_y
    sag = (0.35 + 0.35 * text.each())[:, None] * t * (1 - t)
    length = np.hypot(dx, dy) * (joined * text.uniform(0.5, 1.1))[:, None]
    # A glyph that isn't joined keeps these points inside itself.
    t = np.where(joined[:, None], t, 1)
    return Glyphs(
        np.hstack([x, start_x + t * dx]),
        np.hstack([y, start_y + t * dy + sag * joined[:, None]]),
        np.hstack([ink, np.repeat(length / _JOIN_POINTS, _JOIN_POINTS, axis=1)]),
    )
