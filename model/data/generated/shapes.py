"""Chooses a shape for each handwritten character, and distorts it."""

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.data.generated import glyphs, quick_pen, styles
from inkprop.model.data.generated.characters import LETTER, Characters
from inkprop.model.data.generated.glyphs import STROKE_POINTS, Glyphs
from inkprop.model.data.generated.sign_forms import SIGNS
from inkprop.model.data.generated.splines import Forms

_SIZES = np.array([[sign.width, sign.height, sign.middle] for sign in SIGNS.values()], np.float32)
_WIDEST = 1.9  # times a glyph's own width; beyond that, its points would stand apart
_COMMA_TOP = 0.55  # a stroke that begins higher is a 1
# The pen mostly comes from the lower left, and leaves toward the upper right.
_USUAL_HOOKS = np.array([[[-0.4], [0.5]], [[0.9], [-0.9]]])
_SHORTEST = 0.1  # a dot has as much ink as a stroke of this many digit heights


def strokes_for(text: Characters) -> Glyphs:
    """A glyph for each character, from MNIST, a written form or a font, as its writer shapes it."""
    shapes = Glyphs(*np.zeros((3, len(text.text), STROKE_POINTS), np.float32))

    def put(which: Mask, chosen: Glyphs) -> None:
        for target, values in zip(shapes, chosen, strict=True):
            target[which] = values

    digit_forms, sign_forms, other_forms = glyphs.forms()
    choice, source, kind = text.choice(), text.choice(), text.kind
    from_font = (kind == LETTER) | (source > 0.95)
    from_mnist = (kind < 10) & (source < text.uniform(0.05, 0.85))
    digits, starts = glyphs.mnist_strokes()
    classes = kind[from_mnist]
    nth = (choice[from_mnist] * np.diff(starts)[classes]).astype(np.intp)
    put(from_mnist, digits.take(starts[classes] + nth))

    fonts = glyphs.fonts()
    is_written = text.uniform(0, 1) < 0.85
    font = np.where(
        is_written, text.uniform(fonts.printed, fonts.total), text.uniform(0, fonts.printed)
    )
    font = np.minimum(font[from_font].astype(np.intp), fonts.total - 1)
    put(from_font, fonts.strokes.take(fonts.find(font, text.text[from_font].tolist())))

    hurry = text.uniform(-1, 1).clip(0) * (kind < 10)
    habits = [[text.habit() + 0.5 * text.each() for _ in "xy"] for _ in ("down", "up")]
    hooks = (np.array(habits) + _USUAL_HOOKS) * text.uniform(-0.16, 0.09).clip(0)

    def trace(which: Mask, forms: Forms, groups: Integers, size: Floats) -> None:
        """`size` (3, N) is each one's width, height and middle."""
        picks = forms.pick_from(groups, choice[which])
        width, height, middle = size[:, which, None]
        paths = styles.traced(forms, picks, text.rng)
        x, y = quick_pen.hurried(paths, forms.down[picks], hurry[which], text.rng) - 0.5
        x, y = x * width, y * height + middle
        dx, dy = quick_pen.hooks(forms.down[picks], hooks[..., which] * height.T.clip(0, 1))
        x, y = x + dx, y + dy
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
    which = (kind == LETTER) & text.chance(np.where(np.strings.isupper(text.text), 0.3, 0.0))
    choice *= 0.72  # the forms after these are dashes and signs
    trace(which, other_forms, 0 * kind[which], upright)
    return _distorted(shapes, text)


def _sign_sizes(text: Characters) -> Floats:
    widths, heights, middles = _SIZES[(text.kind - 10).clip(0, len(SIGNS) - 1)].transpose(1, 2, 0)
    size = 0.5 + 0.17 * text.habit() + 0.1 * text.each()
    width, height = (
        low + (high - low) * (size + 0.15 * text.each()).clip(0, 1)
        for low, high in (widths, heights)
    )
    middle = middles[0] + middles[1] * 0.7 * (text.habit() + text.each())
    middle -= (text.text == ".") * text.chance(0.18) * text.uniform(0.15, 0.5)  # a raised point
    middle += (text.text == "-") * text.chance(0.08) * 0.35  # a dash on the baseline
    middle = np.where(text.text == ",", np.maximum(middle, _COMMA_TOP + height / 2), middle)
    # What closes an amount may be long, and stand at any height.
    width *= 1 + text.is_closing * text.uniform(0, 1) ** 4 * 1.5
    middle += text.is_closing * 0.16 * text.each()
    return np.array([width, height, middle])


def _distorted(shapes: Glyphs, text: Characters) -> Glyphs:
    x, y, ink = shapes
    middle = (y.min(axis=1) + y.max(axis=1))[:, None] / 2
    x, y = x - (x.min(axis=1) + x.max(axis=1))[:, None] / 2, y - middle
    mess = text.uniform(0.3, 1.3)

    def some(amount: float) -> Floats:
        return (amount * mess * text.each())[:, None]

    x, y = (
        x * (1 + some(0.2) * y) + some(0.12) * y * y + some(0.025) * np.sin(6 * y + some(3)),
        y + some(0.2) * (0.25 - y * y).clip(0) + some(0.025) * np.sin(7 * x + some(3)),
    )
    y += (some(0.09) - 0.03 + 0.06 * text.habit()[:, None]) * x
    y -= (text.is_closing * text.uniform(0, 1) ** 3 * 0.8)[:, None] * x
    # Some writers shrink along the line or make small zeros; 7 and 9 may hang below it.
    place = np.arange(len(x)) - text.first
    size = np.exp(0.085 * mess * text.each() + (0.02 * text.habit() - 0.01) * place.clip(0, 6))
    small_zero = 1 - (text.kind == 0) * (place > 0) * 0.55 * text.uniform(0, 1) ** 2.5
    size *= small_zero
    size *= np.where((text.kind == 1) & (place > 0), 1 - 0.4 * text.uniform(0, 1) ** 5, 1)
    hangs = np.isin(text.kind, (4, 7, 9)) * text.uniform(0, 1) ** 4 * 0.3
    height = (size * (1 + hangs)).astype(np.float32)[:, None]
    round_zero = (text.kind == 0) * (0.08 + 0.15 * text.habit())
    round_zero -= np.log(small_zero) * text.uniform(0, 1)
    wide = np.exp(0.08 + 0.29 * text.habit() + 0.1 * text.each() + round_zero)
    width = (size * wide).clip(0, _WIDEST)[:, None]
    drop = hangs[:, None] / 2 + (1 - size[:, None]) * text.uniform(-0.2, 0.5)[:, None]
    # A fraction such as ½ has small digits, above and below its slash.
    side = (text.beside_slash * (text.uniform(0, 1) < 0.4))[:, None]
    shrunk = 1 - np.abs(side) * text.uniform(0.1, 0.4)[:, None]
    width, height, drop = width * shrunk, height * shrunk, drop + side * (1.15 - shrunk)
    ink = ink * (0.8 * np.maximum(height, width) + 0.2 * np.minimum(height, width))
    ink *= np.maximum(1, _SHORTEST / (ink.sum(axis=1, keepdims=True) + 1e-9))
    y = y * height + middle + drop.astype(np.float32) + some(0.05)
    return Glyphs(*(values.astype(np.float32) for values in (x * width, y, ink)))
