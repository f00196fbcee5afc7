"""Photographs a sheet as a phone does: at an angle, bent, in uneven light and a little blurred."""

import io
from itertools import pairwise

import numpy as np
from PIL import Image, ImageFilter

_MESH = 16  # the sheet is warped in so many parts each way


def shadowed(grey, rng):
    """With the shadow of a hand or a phone, whose edge runs across the picture."""
    y, x = np.indices(grey.shape) - np.reshape(grey.shape, (2, 1, 1)) / 2
    angle, softness = rng.uniform(0, 2 * np.pi), rng.uniform(4, 40)
    depth = 0.5 + 0.5 * np.tanh((x * np.cos(angle) + y * np.sin(angle)) / softness)
    return (grey * (1 - rng.uniform(0.4, 0.7) * depth)).astype(np.uint8)


def photograph(sheet, rng, slope=None, desk=None):
    """`sheet` is a grey Pillow image. `slope` is in degrees, and `desk` whether one shows."""
    width, height = sheet.size
    angle = np.radians(rng.normal(0, 3) if slope is None else slope)
    desk = rng.random() < 0.3 if desk is None else desk
    cos, sin = np.cos(angle), np.sin(angle)
    spare = 1.25 if desk else 1.08
    size = [
        int(spare * (along * abs(cos) + across * abs(sin)))
        for along, across in ((width, height), (height, width))
    ]
    tilt_x, tilt_y = rng.uniform(-0.16, 0.16, 2) / max(width, height)
    bend = rng.uniform(-0.02, 0.02) * min(width, 2 * height)

    def on_sheet(x, y):
        x, y = x - size[0] / 2, y - size[1] / 2
        x, y = np.array([x * cos + y * sin, y * cos - x * sin]) / (1 + tilt_x * x + tilt_y * y)
        return x + width / 2, y + height / 2 + bend * (np.cos(3.5 * x / width) - 0.5)

    xs, ys = (np.linspace(0, side, _MESH + 1).astype(int).tolist() for side in size)
    mesh = [
        ((a, c, b, d), [*on_sheet(a, c), *on_sheet(a, d), *on_sheet(b, d), *on_sheet(b, c)])
        for a, b in pairwise(xs)
        for c, d in pairwise(ys)
    ]
    beyond = int(rng.integers(30, 120)) if desk else 255
    image = sheet.transform(
        size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=beyond
    )
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1.2)))
    light = Image.fromarray(rng.uniform(0.55, 0.95, (3, 3)).astype(np.float32))
    shade = np.asarray(image) * np.asarray(light.resize(size, Image.Resampling.BICUBIC))
    shade += rng.uniform(1, 4) * rng.standard_normal(shade.shape, np.float32)
    Image.fromarray(shade.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG")
    return np.asarray(Image.open(file))
