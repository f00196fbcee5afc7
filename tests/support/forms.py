"""Sheets with tables of every kind, filled in by hand, and what their cells say."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inks import DIGITS

SHAPES = DIGITS | {".": [[[4, 94], [6, 97]]], "-": [[[0, 55], [45, 53]]]}
KINDS = (
    "printed",
    "drawn by hand",
    "pale",
    "merged",
    "shaded",
    "crossing",
    "no border",
    "column rules",
    "row rules",
    "no rules",
    "boxes",
    "separate boxes",
    "on squared paper",
    "on lined paper",
    "dark heading",
    "dark column",
)
_FINE = 2  # sheets are drawn at so many times their size


class Form:
    """A white sheet to draw on. `size` is the height of a digit."""

    def __init__(self, width, height, rng, size=28):
        self.image = Image.new("L", (_FINE * int(width), _FINE * int(height)), 255)
        self.draw = ImageDraw.Draw(self.image)
        self.rng, self.size = rng, size
        self.pen, self.ink = size * rng.uniform(0.06, 0.11), int(rng.integers(10, 100))
        self.slant = rng.uniform(-0.05, 0.2)

    def picture(self):
        return self.image.reduce(_FINE)

    def stroke(self, points, shade, width):
        points = (_FINE * np.asarray(points, float)).ravel().tolist()
        self.draw.line(points, shade, max(1, round(_FINE * width)), "curve")

    def rule(self, start, end, shade=40, width=1.5, by_hand=False):
        points = np.linspace(start, end, 2 + int(np.hypot(*np.subtract(end, start)) / 90))
        self.stroke(points + by_hand * self.rng.normal(0, 1.8, points.shape), shade, width)

    def grid(self, xs, ys, **style):
        for y in ys:
            self.rule((xs[0], y), (xs[-1], y), **style)
        for x in xs:
            self.rule((x, ys[0]), (x, ys[-1]), **style)

    def pattern(self, pitch, squared):
        width, height = (side / _FINE for side in self.image.size)
        for y in np.arange(pitch / 2, height, pitch):
            self.rule((0, y), (width, y), 190, 1)
        for x in np.arange(pitch / 2, width, pitch) if squared else ():
            self.rule((x, 0), (x, height), 190, 1)

    def write(self, text, x, y):
        """By hand, with its middle at (x, y)."""
        strokes, left = [], 0
        for symbol in text:
            shape = [np.array(stroke, float) - (0, 50) for stroke in SHAPES.get(symbol, [])]
            scale, drop = self.rng.uniform(0.9, 1.08), self.rng.normal(0, 3)
            strokes += [stroke * scale + (left, drop) for stroke in shape]
            left += self.rng.uniform(20, 32) + max((s[:, 0].max() for s in shape), default=100)
        for stroke in strokes:
            stroke[:, 0] -= (left - 26) / 2 + self.slant * stroke[:, 1]
            is_point = np.ptp(stroke, axis=0).max() < 10
            points = stroke * self.size / 100 + (x, y)
            if is_point:
                spot = _FINE * points[0]
                self.draw.circle(spot.tolist(), _FINE * max(1.6, 0.8 * self.pen), self.ink)
            else:
                self.stroke(points, self.ink, self.pen)

    def print(self, text, x, y, anchor="mm"):
        font = ImageFont.load_default(_FINE * self.size * 0.9)
        self.draw.text((_FINE * x, _FINE * y), text, 20, font, anchor)


def number(rng, digits):
    text = "".join(rng.choice(list("0123456789"), rng.integers(1, digits + 1)))
    if len(text) > 2 and rng.random() < 0.4:
        return f"{text[:-2]}.{text[-1]}"
    return "-" + text if len(text) < digits and rng.random() < 0.1 else text


def table(kind, rng, shape=None, size=None):
    """A picture of a table of this kind, and the text of its cells."""
    size = size or rng.uniform(20, 36)
    rows, columns = shape or rng.integers((3, 3), (11, 8))
    digits = rng.integers(1, 5, columns)
    widths = size * (0.9 * digits + rng.uniform(0.9, 2, columns) + 1.2 * ("rules" in kind))
    height = size * rng.uniform(1.45, 2.4)
    if "boxes" in kind:
        rows, columns = 1, columns + 2
        digits, widths = np.ones(columns, int), np.full(columns, size * rng.uniform(1.3, 1.9))
        widths += 0.4 * size * (kind == "separate boxes")
    xs = 2.5 * size + np.r_[0, np.cumsum(widths)]
    ys = 2.5 * size + height * np.arange(rows + 1)
    form = Form(xs[-1] + 2.5 * size, ys[-1] + 2.5 * size, rng, size)
    blank = 0.08 if "rules" in kind else 0.2
    texts = [[number(rng, d) * (rng.random() > blank) for d in digits] for _ in range(rows)]
    for row in range(rows):  # no row or column is wholly empty
        for column in range(row % columns, columns, rows):
            texts[row][column] = texts[row][column] or "7"
    if kind == "merged":
        texts[0][:2] = ["2468"[: digits[0] + digits[1]], ""]
    _rule(form, kind, xs, ys)
    ink = form.ink
    stray = 0.3 * (height - size) + 0.25 * size * (kind == "crossing")
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            right = xs[2] if kind == "merged" and row == column == 0 else right
            x = (left + right) / 2 + rng.normal(0, 0.06 * size)
            y = (top + bottom) / 2 + rng.uniform(-1, 1) * min(
                stray, size * (0.15 if "rules" in kind else 1)
            )
            is_dark = (kind, 0) in (("dark heading", row), ("dark column", column))
            form.ink = 240 if is_dark else ink
            form.write(texts[row][column], x, y)
    return form.picture(), texts


def _rule(form, kind, xs, ys):
    size, rng = form.size, form.rng
    by_hand = kind == "drawn by hand" or "paper" in kind
    style = (int(rng.integers(0, 110)), rng.uniform(1, 2.5), False)
    style = (
        (form.ink, form.pen, True) if by_hand else (200, 1.2, False) if kind == "pale" else style
    )
    if "paper" in kind:
        form.pattern(size * rng.uniform(0.8, 1.6), squared="squared" in kind)
    if kind == "shaded":
        for top, bottom in list(pairwise(ys))[::2]:
            form.draw.rectangle((_FINE * np.array([xs[0], top, xs[-1], bottom])).tolist(), 185)
    if "dark" in kind:
        corner = (xs[-1], ys[1]) if kind == "dark heading" else (xs[1], ys[-1])
        box = (_FINE * np.array([xs[0], ys[0], *corner])).tolist()
        form.draw.rectangle(box, int(rng.integers(0, 90)))
    if kind == "separate boxes":
        for left, right in pairwise(xs):
            a, b = left + 0.2 * size, right - 0.2 * size
            form.stroke([(a, ys[0]), (b, ys[0]), (b, ys[1]), (a, ys[1]), (a, ys[0])], *style[:2])
        return
    level = {"no border": ys[1:-1], "column rules": ys[[0, 1, -1]], "no rules": []}.get(kind, ys)
    upright = {"no border": xs[1:-1], "row rules": [], "no rules": []}.get(kind, xs)
    for y in level:
        form.rule((xs[0], y), (xs[-1], y), *style)
    for x in upright:
        top = ys[1] if kind == "merged" and x == xs[1] else ys[0]
        form.rule((x, top), (x, ys[-1]), *style)
