"""The shapes that generated lines are made of: MNIST's digits, fonts and written forms."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from inkprop import assets
from inkprop.model import cores
from inkprop.model.arrays import SIDE, Floats, Integers, Pixels
from inkprop.model.data.generated.forms import DIGIT_FORMS, OTHER_FORMS
from inkprop.model.data.generated.line_forms import QUICK_DIGIT_FORMS
from inkprop.model.data.generated.sign_forms import SIGNS
from inkprop.model.data.generated.splines import Forms
from inkprop.model.data.mnist import mnist
from inkprop.model.ink.framing import BOX, CENTRE
from inkprop.model.ink.thinning import thinned

STROKE_POINTS, FILLED_POINTS = 128, 400
_FONT_BASELINE, _FONT_HEIGHT = 40, 28  # of the digits in assets/fonts, in pixels
_RARE = 0.3  # the weight of a form that few people use
_THICKEST = 0.85  # thicker MNIST digits than this share of them have lost their loops


class Glyphs(NamedTuple):
    """Each is a cloud of points, (N, P). y is 0 at the top of a digit and 1 at its foot.

    `ink` is the length of stroke that a point stands for, or in a filled glyph the area.
    """

    x: Floats
    y: Floats
    ink: Floats

    def take(self, which: Integers) -> "Glyphs":
        return Glyphs(*(values[which].astype(np.float32) for values in self))


class Fonts(NamedTuple):
    """Both hold every character of the first font, then of the second, and so on."""

    filled: Glyphs
    strokes: Glyphs
    characters: str
    printed: int  # so many fonts come first; the rest are like handwriting
    total: int

    def find(self, fonts: Integers, characters: Sequence[str]) -> Integers:
        """Where those glyphs are. A character that a font lacks is taken from another one."""
        places = np.array([self.characters.index(character) for character in characters], np.intp)
        has = self.strokes.ink[:, 0].reshape(self.total, -1) > 0
        chosen = np.where(has[fonts, places], fonts, has.argmax(axis=0)[places])
        return np.asarray(chosen * len(self.characters) + places)


@cache
def fonts() -> Fonts:
    with np.load(assets.FOLDER / "fonts" / "glyphs.npz") as file:
        printed, written, characters = file["printed"], file["written"], file["characters"]
    images = np.concatenate([*printed, *written])
    # A light font's thin strokes count as much as a bold font's.
    solid = images > 0.3 * images.max(axis=(1, 2), keepdims=True)
    filled, strokes = _clouds(images, FILLED_POINTS), _clouds(thinned(solid), STROKE_POINTS)
    top, size = _FONT_BASELINE - _FONT_HEIGHT - 0.5, _FONT_HEIGHT
    return Fonts(
        Glyphs(filled.x / size, (filled.y - top) / size, filled.ink / (255 * size**2)),
        Glyphs(strokes.x / size, (strokes.y - top) / size, strokes.ink * (1.15 / size)),
        "".join(characters),
        len(printed),
        len(printed) + len(written),
    )


@cache
def mnist_strokes() -> tuple[Glyphs, Integers]:
    """The centre lines of MNIST's training digits, nearly upright, and where each class starts."""
    train = mnist().train
    solid = np.count_nonzero(train.images > 230, axis=(1, 2))
    thickness = solid / np.count_nonzero(train.images > 30, axis=(1, 2))
    chosen = np.flatnonzero(thickness < np.quantile(thickness, _THICKEST))
    chosen = chosen[np.argsort(train.labels[chosen], kind="stable")]
    parts = cores.spread(
        lambda part: _centre_lines(train.images[chosen[part]]), cores.chunks(len(chosen), 2048)
    )
    glyphs = Glyphs(
        *(np.concatenate(arrays, dtype=np.float16) for arrays in zip(*parts, strict=True))
    )
    return glyphs, np.searchsorted(train.labels[chosen], np.arange(11))


def mnist_filled(digits: Integers, rng: np.random.Generator) -> Glyphs:
    """For each of the digits, one of MNIST's training samples just as it is."""
    images, labels = mnist().train.images, mnist().train.labels
    offered = rng.integers(len(labels), size=(len(digits), 200))
    picks = offered[np.arange(len(digits)), (labels[offered] == digits[:, None]).argmax(axis=1)]
    x, y, ink = _clouds(images[picks], FILLED_POINTS)
    return Glyphs(x / BOX, (y - CENTRE) / BOX + 0.5, ink / (255 * BOX**2))


@cache
def forms() -> tuple[Forms, Forms, Forms]:
    """Those of the digits, of the signs, and of other writing."""
    digits = [DIGIT_FORMS[digit] + QUICK_DIGIT_FORMS[digit] for digit in DIGIT_FORMS]
    signs = [sign.forms for sign in SIGNS.values()]
    return Forms(digits, _RARE), Forms(signs, _RARE), Forms([OTHER_FORMS])


def _centre_lines(images: Pixels) -> Glyphs:
    places = np.arange(2, SIDE - 2, 0.5, dtype=np.float32)
    enlarge = (1 - np.abs(places[:, None] - np.arange(SIDE, dtype=np.float32))).clip(0)
    x, y, ink = _clouds(thinned(enlarge @ images @ enlarge.T > 125), STROKE_POINTS)
    share = ink / ink.sum(axis=1, keepdims=True)
    dx, dy = (values - (values * share).sum(axis=1, keepdims=True) for values in (x, y))
    slant = (dx * dy * share).sum(axis=1) / ((dy * dy * share).sum(axis=1) + 1)
    top, height = y.min(axis=1, keepdims=True), np.ptp(y, axis=1, keepdims=True).clip(20)
    # A line's own slant is added later, the same for all its digits.
    x = dx - 0.75 * slant.clip(-0.8, 0.8)[:, None] * dy
    return Glyphs(x / height, (y - top) / height, 1.15 * ink / height)


def _clouds(images: np.ndarray, points: int) -> Glyphs:
    """The inked pixels of each image. Spare points repeat the last one, and have no ink."""
    image, y, x = np.nonzero(images)
    counts = np.bincount(image, minlength=len(images))[:, None]
    each = np.maximum(counts / points, 1)  # pixels for each point
    nth = (np.arange(points) * each).astype(np.intp)
    found = counts.cumsum(axis=0) - counts + np.minimum(nth, counts - 1)
    ink = images[image, y, x][found] * each * (nth < counts)
    return Glyphs(*(values.astype(np.float32) for values in (x[found], y[found], ink)))
