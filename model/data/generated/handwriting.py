"""Writes texts as clouds of points. Each line has one writer, with that writer's habits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.data.generated import glyphs, styles
from inkprop.model.data.generated.glyphs import STROKE_POINTS, Glyphs
from inkprop.model.data.generated.line_forms import SIGNS
from inkprop.model.data.generated.splines import Forms
from inkprop.model.formats import DIGITS

_KINDS = {character: kind for kind, character in enumerate([*DIGITS, *SIGNS])}
_LETTER = len(_KINDS)
_SIZES = np.array([[sign.width, sign.height, sign.middle] for sign in SIGNS.values()], np.float32)
_SHORTEST = 0.1  # a dot has as much ink as a stroke of this many digit heights
_JOIN_POINTS = 24


class Writing(NamedTuple):
    """The characters of some lines, end to end. Each line starts near x = 0."""

    glyphs: Glyphs
    line: Integers  # of each glyph


class _Characters:
    """The texts' characters without the spaces, and random numbers for them."""

    def __init__(self, texts: Sequence[str], rng: np.random.Generator) -> None:
        self.rng, self.lines = rng, len(texts)
        joined = np.array(list(" ".join(texts) + " "))
        places = np.flatnonzero(joined != " ")
        self.text = joined[places]
        self.spaced = joined[places - 1] == " "
        self.line = np.repeat(np.arange(len(texts)), [len(t.replace(" ", "")) for t in texts])
        self.first = np.searchsorted(self.line, self.line)  # of each one's line
        self.kind = np.array([_KINDS.get(character, _LETTER) for character in self.text], np.intp)

    def each(self) -> Floats:
        """A normal random number for each character."""
        return self.rng.standard_normal(len(self.text), np.float32).clip(-2.5, 2.5)

    def habit(self) -> Floats:
        """A normal random number that is the same along each line."""
        return self.rng.standard_normal(self.lines, np.float32).clip(-2.5, 2.5)[self.line]

    def uniform(self, low: float, high: float) -> Floats:
        """A uniform random number that is the same along each line."""
        return self.rng.uniform(low, high, self.lines).astype(np.float32)[self.line]

    def chance(self, chance: float | Floats) -> Mask:
        return np.asarray(self.rng.random(len(self.text)) < chance)

    def choice(self) -> Floats:
        """A number from 0 to 1 that is mostly the same for a symbol that repeats in a line."""
        usual = self.rng.random((self.lines, _LETTER + 1))[self.line, self.kind]
        return np.where(self.chance(0.3), self.rng.random(len(usual)), usual)


def printed(texts: Sequence[str], rng: np.random.Generator, mnist: bool = False) -> Writing:
    """Filled glyphs, in one font for each line. With `mnist`, the digits are MNIST's own."""
    text, fonts = _Characters(texts, rng), glyphs.fonts()
    among = np.where((rng.random(len(texts)) < 0.75) & (not mnist), fonts.printed, fonts.count)
    x, y, ink = fonts.filled.take(fonts.find(rng.integers(among)[text.line], text.text.tolist()))
    gap = text.uniform(0.02, 0.2) + 0.02 * text.each()
    if mnist:
        is_digit = text.kind < 10
        x[is_digit], y[is_digit], ink[is_digit] = glyphs.mnist_filled(text.kind[is_digit], rng)
        gap = text.uniform(-0.16, 0.5) + 0.04 * text.each()
    width = np.exp(0.04 + 0.13 * text.habit())[:, None]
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


def handwritten(texts: Sequence[str], joining: Floats, rng: np.random.Generator) -> Writing:
    """Strokes. `joining` is each line's chance that a digit is joined to the one before."""
    text = _Characters(texts, rng)
    x, y, ink = _distorted(_shapes(text), text)
    is_digit, is_letter = text.kind < 10, text.kind == _LETTER
    # From crowded and overlapping to far apart, with more room around signs and less in words.
    usual = 0.17 + 0.13 * text.habit() + text.uniform(0, 1) ** 6 * 0.6
    gap = usual + text.each() * (0.05 + 0.25 * usual.clip(0))
    gap = np.where(is_letter & np.roll(is_letter, 1), 0.4 * gap - 0.02, gap)
    beside_sign = ~(is_digit | is_letter) | ~np.roll(is_digit | is_letter, 1)
    gap += beside_sign * (0.04 + 0.06 * text.each())
    widths = np.ptp(x, axis=1)
    narrow = np.minimum(widths, np.roll(widths, 1))
    gap = np.maximum(gap + 0.35 * (0.35 - narrow).clip(0), 0.07 - 0.45 * narrow)
    is_point = np.isin(text.text, (".", ","))
    squeezed = (is_point | np.roll(is_point, 1)) & (text.uniform(0, 1) < 0.3)
    gap = np.where(squeezed, 0.08 + 0.035 * text.each(), gap)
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


def _shapes(text: _Characters) -> Glyphs:
    """A glyph for each character, from MNIST, a written form or a font."""
    shapes = Glyphs(*np.zeros((3, len(text.text), STROKE_POINTS), np.float32))

    def put(which: Mask, chosen: Glyphs) -> None:
        for target, values in zip(shapes, chosen, strict=True):
            target[which] = values

    digit_forms, sign_forms, other_forms = glyphs.forms()
    choice, source, kind = text.choice(), text.choice(), text.kind
    from_font = (kind == _LETTER) | (source > 0.95)
    from_mnist = (kind < 10) & (source < text.uniform(0.05, 0.8))
    digits, starts = glyphs.mnist_strokes()
    classes = kind[from_mnist]
    nth = (choice[from_mnist] * np.diff(starts)[classes]).astype(np.intp)
    put(from_mnist, digits.take(starts[classes] + nth))

    fonts = glyphs.fonts()
    is_written = text.uniform(0, 1) < 0.85
    font = np.where(
        is_written, text.uniform(fonts.printed, fonts.count), text.uniform(0, fonts.printed)
    )
    font = np.minimum(font[from_font].astype(np.intp), fonts.count - 1)
    put(from_font, fonts.strokes.take(fonts.find(font, text.text[from_font].tolist())))

    def trace(which: Mask, forms: Forms, groups: Integers, size: Floats) -> None:
        """`size` (3, N) is each one's width, height and middle."""
        picks = forms.pick_from(groups, choice[which])
        width, height, middle = size[:, which, None]
        x, y = styles.traced(forms, picks, text.rng).swapaxes(0, 1) - 0.5
        x, y = x * width, y * height + middle
        ink = np.hypot(np.diff(x), np.diff(y)) * forms.down[picks]
        spare = ((0, 0), (0, STROKE_POINTS - ink.shape[1]))
        x, y = (np.pad(values[:, :-1], spare, "edge") for values in (x, y))
        put(which, Glyphs(x, y, np.pad(ink, spare)))

    ones = np.ones_like(choice, np.float32)
    upright = np.array([0.66 * np.exp(0.13 * text.each()), ones, ones / 2])
    which = (kind < 10) & ~from_mnist & ~from_font
    trace(which, digit_forms, kind[which], upright)
    which = (kind >= 10) & ~from_font
    trace(which, sign_forms, kind[which] - 10, _sign_sizes(text))
    # Capitals and shapes that no font has.
    which = (kind == _LETTER) & text.chance(np.where(np.strings.isupper(text.text), 0.3, 0.0))
    choice *= 0.72  # the forms after these are dashes and signs
    trace(which, other_forms, 0 * kind[which], upright)
    return shapes


def _sign_sizes(text: _Characters) -> Floats:
    widths, heights, middles = _SIZES[(text.kind - 10).clip(0, len(SIGNS) - 1)].transpose(1, 2, 0)
    size = 0.5 + 0.17 * text.habit() + 0.1 * text.each()
    width, height = (
        low + (high - low) * (size + 0.15 * text.each()).clip(0, 1)
        for low, high in (widths, heights)
    )
    middle = middles[0] + middles[1] * 0.7 * (text.habit() + text.each())
    middle -= (text.text == ".") * text.chance(0.14) * text.uniform(0.2, 0.55)  # a raised point
    middle += (text.text == "-") * text.chance(0.08) * 0.35  # a dash on the baseline
    return np.array([width, height, middle])


def _distorted(shapes: Glyphs, text: _Characters) -> Glyphs:
    x, y, ink = shapes
    middle = (y.min(axis=1) + y.max(axis=1))[:, None] / 2
    x, y = x - (x.min(axis=1) + x.max(axis=1))[:, None] / 2, y - middle
    mess = text.uniform(0.4, 1.4)

    def some(amount: float) -> Floats:
        return (amount * mess * text.each())[:, None]

    x, y = (
        x * (1 + some(0.2) * y) + some(0.12) * y * y + some(0.025) * np.sin(6 * y + some(3)),
        y + some(0.2) * (0.25 - y * y).clip(0) + some(0.025) * np.sin(7 * x + some(3)),
    )
    y += (some(0.09) - 0.03 + 0.06 * text.habit()[:, None]) * x
    # Some writers shrink along the line or make small zeros; 7 and 9 may hang below it.
    place = np.arange(len(x)) - text.first
    size = np.exp(0.085 * mess * text.each() + (0.02 * text.habit() - 0.01) * place.clip(0, 6))
    size *= np.where(text.kind == 0, 1 - 0.5 * text.uniform(0, 1) ** 2.5, 1)
    size *= np.where((text.kind == 1) & (place > 0), 1 - 0.4 * text.uniform(0, 1) ** 5, 1)
    hangs = np.isin(text.kind, (4, 7, 9)) * text.uniform(0, 1) ** 4 * 0.3
    height = (size * (1 + hangs)).astype(np.float32)[:, None]
    round_zero = (text.kind == 0) * (0.08 + 0.15 * text.habit())
    width = (size * np.exp(0.1 + 0.26 * text.habit() + 0.1 * text.each() + round_zero)).astype(
        np.float32
    )[:, None]
    drop = hangs[:, None] / 2 + (1 - size[:, None]) * text.uniform(-0.2, 0.5)[:, None]
    ink = ink * (0.6 * height + 0.4 * width)
    ink *= np.maximum(1, _SHORTEST / (ink.sum(axis=1, keepdims=True) + 1e-9))
    y = y * height + middle + drop.astype(np.float32) + some(0.05)
    return Glyphs(x * width, y, ink)


def _side_by_side(x: Floats, gap: Floats, text: _Characters) -> Floats:
    """x, with each glyph moved to stand `gap` after the one before."""
    left, right = x.min(axis=1), x.max(axis=1)
    end = np.cumsum(right - left + gap, dtype=float)
    start = (end - (right - left))[text.first]
    moved: Floats = x + (end - start - right).astype(np.float32)[:, None]
    return moved


def _with_joins(shapes: Glyphs, joined: Mask, text: _Characters) -> Glyphs:
    """Add the curve that the pen leaves on its way from the glyph before."""
    x, y, ink = shapes
    each = np.arange(len(x))
    leaves_high = np.isin(text.kind, (0, 5, 8)) | (np.isin(text.kind, (4, 6, 7)) & text.chance(0.6))
    leaves = (x + np.where(leaves_high, -0.8, 0.8)[:, None] * y).argmax(axis=1)
    enters = (y + text.rng.uniform(0, 0.8, (len(x), 1)) * x).argmin(axis=1)
    t = np.linspace(0, 1, _JOIN_POINTS, dtype=np.float32)
    start_x, start_y = (np.roll(values[each, leaves], 1)[:, None] for values in (x, y))
    dx, dy = x[each, enters][:, None] - start_x, y[each, enters][:, None] - start_y
    sag = (0.3 + 0.2 * text.each())[:, None] * t * (1 - t)
    length = np.hypot(dx, dy) * (joined * text.uniform(0.5, 1.1))[:, None]
    # A glyph that isn't joined keeps these points inside itself.
    t = np.where(joined[:, None], t, 1)
    return Glyphs(
        np.hstack([x, start_x + t * dx]),
        np.hstack([y, start_y + t * dy + sag * joined[:, None]]),
        np.hstack([ink, np.repeat(length / _JOIN_POINTS, _JOIN_POINTS, axis=1)]),
    )
