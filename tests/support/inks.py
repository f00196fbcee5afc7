"""Digits and signs as strokes, 100 high, and pictures of them. They are not the generated forms."""

import json

import numpy as np
from PIL import Image, ImageDraw


def arc(x, y, width, height, start, stop):
    angles = np.radians(np.linspace(start, stop, 24))
    return np.stack([x + width * np.cos(angles), y + height * np.sin(angles)], axis=1).tolist()


DIGITS = {
    "0": [arc(30, 50, 30, 50, -90, -450)],
    "1": [[[3, 0], [0, 100]]],
    "2": [[*arc(30, 25, 28, 25, 190, 395), [0, 100], [62, 100]]],
    "3": [arc(28, 24, 28, 24, 200, 450) + arc(28, 74, 32, 26, -90, 160)],
    "4": [[[18, 0], [0, 60], [66, 60]], [[48, 20], [46, 100]]],
    "5": [[[8, 0], [4, 44], *arc(26, 69, 33, 31, -120, 140)], [[10, 0], [60, 0]]],
    "6": [arc(50, 66, 50, 66, -88, -180) + arc(29, 73, 29, 27, 180, -170)],
    "7": [[[0, 0], [62, 0], [22, 100]]],
    "8": [arc(30, 23, 24, 23, 0, 360), arc(30, 73, 30, 27, 0, 360)],
    "9": [[*arc(28, 25, 28, 25, 0, -360), [52, 100]]],
}
SIGNS = {
    "+": [[[0, 55], [56, 54]], [[28, 27], [28, 83]]],
    "-": [[[0, 55], [48, 54]]],
    "=": [[[0, 42], [55, 41]], [[0, 68], [55, 67]]],
    ".": [[[2, 97], [4, 99]]],
    ",": [[[12, 90], [10, 105], [0, 122]]],
    "×": [[[0, 32], [46, 82]], [[46, 32], [0, 82]]],
    "÷": [[[0, 55], [60, 54]], [[29, 28], [31, 31]], [[29, 79], [31, 82]]],
    "/": [[[55, -18], [0, 118]]],
    "(": [arc(45, 50, 45, 80, 245, 115)],
    ")": [arc(-18, 50, 45, 80, -65, 65)],
    ":": [[[2, 32], [4, 36]], [[2, 80], [4, 84]]],
    "$": [arc(30, 29, 25, 21, -30, -270) + arc(30, 71, 27, 21, -90, 150), [[32, -14], [28, 116]]],
    "%": [arc(14, 18, 14, 17, 0, 360), [[72, 0], [10, 100]], arc(68, 82, 14, 17, 0, 360)],
}
STYLES = [
    ("1", [[[0, 55], [45, 0], [45, 100]]]),
    ("1", [[[8, 22], [30, 0], [30, 100]], [[0, 100], [60, 100]]]),
    ("7", [[[0, 0], [62, 0], [25, 100]], [[15, 52], [68, 50]]]),
    ("0", [arc(30, 50, 30, 50, 0, 360), [[58, 4], [2, 96]]]),
    ("9", [arc(28, 25, 28, 25, 0, -360) + arc(26, 72, 30, 28, 0, 160)]),
    ("3", [[[2, 0], [58, 0], *arc(26, 70, 32, 30, -95, 150)]]),
    ("4", [[[48, 100], [48, 0], [0, 68], [68, 68]]]),
]
LETTERS = {
    "M": [[[0, 100], [8, 0], [45, 70], [82, 0], [90, 100]]],
    "X": [[[0, 0], [70, 100]], [[70, 0], [0, 100]]],
    "E": [[[60, 0], [0, 0], [0, 100], [60, 100]], [[0, 50], [48, 50]]],
    "H": [[[0, 0], [0, 100]], [[65, 0], [65, 100]], [[0, 50], [65, 50]]],
}


def write(text, left=0, top=0, size=1.0, gap=25, pitch=160):
    strokes = []
    for number, line in enumerate(text.split("\n")):
        x = 0
        for digit in line:
            shape = [np.array(stroke, float) for stroke in (DIGITS | SIGNS).get(digit, [])]
            strokes += [(s + np.array([x, number * pitch])) * size + (left, top) for s in shape]
            x += gap + max((stroke[:, 0].max() for stroke in shape), default=110)
    return strokes


def ink_on(size, strokes, width=6):
    """From 0 on the paper to 1 in the ink."""
    picture = Image.new("L", (2 * size[0], 2 * size[1]))
    for stroke in strokes:
        ImageDraw.Draw(picture).line((2 * stroke).ravel().tolist(), 255, 2 * width, "curve")
    return np.asarray(picture.reduce(2)) / 255


def picture_of(text, size=(420, 200)):
    return Image.fromarray((255 - 235 * ink_on(size, write(text, 40, 50))).astype(np.uint8))


def save_drawings(path, drawings):
    lines = (
        json.dumps({"label": label, "strokes": [np.asarray(s).tolist() for s in strokes]})
        for label, strokes in drawings
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
