"""What a camera sees besides the writing: patterns, borders, neighbours, specks, blur and noise."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkprop.model.arrays import LINE_HEIGHT, Floats
from inkprop.model.ink.line_pen import blurred, density

WIDEST = 384  # pixels, of a generated line
_SHEET = (2 * LINE_HEIGHT, WIDEST + 128)
_SATURATED = 12  # pixels; a picture's ink is scaled so that about so many are at full strength
_ROWS = np.arange(LINE_HEIGHT, dtype=np.float32)[:, None] + 0.5


def photographed(
    ink: Floats, bounds: Floats, widths: Floats, sizes: Floats, rng: np.random.Generator
) -> Floats:
    """Ink (N, H, W) as it comes from a picture, with the paper's shade taken away.

    `bounds` (4, N) are the writing's left, top, right and bottom, `widths` the pictures' own, and
    `sizes` the heights of their digits.
    """
    count, _, width = ink.shape

    def some(chance: float, low: float, high: float) -> Floats:
        """For each picture, a value in that range by that chance, and else 0."""
        drawn = rng.uniform(low, high, count)
        values = np.where(rng.random(count) < chance, drawn, 0)
        return values.astype(np.float32)[:, None, None]

    def cut_from(sheets: Floats) -> Floats:
        views = sliding_window_view(sheets, (LINE_HEIGHT, width), axis=(1, 2))
        cuts: Floats = views[tuple(rng.integers(side, size=count) for side in views.shape[:3])]
        return cuts

    patterns, grain, clouds = _sheets()
    # Where there is no writing, whatever else there is has been made darker.
    faint = np.where(ink.any(axis=(1, 2), keepdims=True), 1, 1.5).astype(np.float32)
    cloud = cut_from(clouds)
    image = ink * (1 - some(0.7, 0, 0.3) * (cloud + 0.8)).clip(0.25, 1.1)
    image *= 1 + some(0.3, 0, 0.25) * cut_from(grain)
    clutter = _borders(bounds, widths, width, rng) + _neighbours(ink, bounds, rng)
    image = np.maximum(image, clutter * image.max(axis=(1, 2), keepdims=True).clip(0.5))
    image += _specks(count, width, rng)
    sharp = blurred(image, 0.3 + 0.06 * sizes.clip(0, 24) * rng.random(count) ** 1.4)
    soft = blurred(sharp, np.full(count, 1.4))
    # Cameras sharpen, which leaves a pale rim around the ink.
    image = sharp + (sharp - soft) * some(0.3, 0, 1.2)
    darkest = np.partition(image.reshape(count, -1), -_SATURATED)[:, -_SATURATED, None, None]
    image = np.minimum(image / darkest.clip(0.25), 1.2)
    from_behind = np.roll(soft, 1, axis=0)[:, :, ::-1] * some(0.15, 0.1, 0.45)
    paper = cut_from(patterns) * some(0.3, 0.03, 0.17) + cloud[:, ::-1] * some(0.6, 0, 0.06)
    image += (1 - image) * (from_behind + paper * faint)
    image += cut_from(grain) * some(0.85, 0.05, 0.26) ** 2 * faint
    image *= some(1, 0.8, 1.25) * (np.arange(width) < widths[:, None, None])
    return np.asarray(image.clip(0, 1))


def out_of_focus(ink: Floats, chances: Floats, sizes: Floats, rng: np.random.Generator) -> Floats:
    """Some of the pictures, as a camera takes them that is shaken or too near."""
    ink, (_, height, width) = ink.copy(), ink.shape
    down, across = np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width)
    y, x = height * down, width * np.fft.fftfreq(width)
    for line in np.flatnonzero(rng.random(len(ink)) < chances):
        size = min(sizes[line], 26)
        # A point of light becomes a disc, which moves along a line while the shutter is open.
        radius, shake = 0.19 * size * rng.random(), rng.normal(0, 0.13 * size, 2)
        disc = np.fft.rfft2((radius + 1 - np.hypot(y, x)).clip(0, 1))
        motion = np.sinc(shake[0] * down + shake[1] * across)
        image = np.fft.irfft2(np.fft.rfft2(ink[line]) * disc * motion / disc[0, 0]).clip(0)
        ink[line] = image / max(image.max(), 0.1)
    return ink


def _borders(bounds: Floats, widths: Floats, width: int, rng: np.random.Generator) -> Floats:
    """The walls of a cell, underlines and the lines of ruled paper."""
    left, top, right, bottom = bounds
    count = len(left)
    columns = np.arange(width, dtype=np.float32) + 0.5
    borders = np.zeros((count, LINE_HEIGHT, width), np.float32)

    def between(a: Floats | float, b: Floats | float) -> Floats:
        return np.asarray(a + (b - a) * rng.random(count))

    boxed, cornered = rng.random(count) < 0.45, rng.random(count) < 0.5
    darkness, tilt = between(0.1, 1.1) ** 1.3, rng.normal(0, 0.015, count)
    ceiling, floor = between(-2, top + 1), between(bottom - 4, LINE_HEIGHT + 1)
    start = between(0, np.minimum(left + 1, 9))
    end = between(np.maximum(right - 2, widths - 9), widths)

    def rule(chance: Floats | float, place: Floats, upright: bool, strength: float = 1) -> None:
        which = np.flatnonzero(rng.random(count) < chance)
        ends = (ceiling - 1, np.maximum(floor, bottom + 2)) if upright else (start, end)
        at, slope, dark, stops, first, last = (
            values[which, None, None].astype(np.float32)
            for values in (place, tilt, darkness, cornered, *ends)
        )
        thickness, dashes, phase, fade = rng.random((4, len(which), 1, 1), np.float32)
        across, along = (columns, _ROWS) if upright else (_ROWS, columns)
        away = np.abs(across - at - (1 + 2 * upright) * slope * (along - along.mean()))
        line = (0.9 + thickness**3 * (1.3 + upright) - away).clip(0, 1)
        shown = np.where(dashes < 0.08, np.sin(along * (0.7 + 12 * dashes)) > 0, strength * dark)
        shown = shown * (1 - stops * ((along < first) | (along > last)))
        shown *= (1 + (fade < 0.4) * 1.2 * np.sin(7 * phase + 3 * along / along.max())).clip(0, 1)
        borders[which] = np.maximum(borders[which], line * np.minimum(shown, strength))

    rule(0.55 * boxed + 0.03, ceiling, upright=False)
    rule(0.6 * boxed + 0.12, floor, upright=False)
    rule(0.1, between(top, bottom), upright=False, strength=0.35)
    # A wall runs past the writing, which makes it different from a 1.
    walled = boxed * (bottom - top < 0.88 * LINE_HEIGHT)
    rule(0.55 * walled, start, upright=True)
    rule(0.65 * walled, end, upright=True)
    rule(0.15 * walled, between(right + 1, widths), upright=True)
    for _ in range(3):
        rule(0.06, between(0, widths), upright=True, strength=0.3)
    return borders


def _neighbours(ink: Floats, bounds: Floats, rng: np.random.Generator) -> Floats:
    """The bottom of the line above, or the top of the line below."""
    _, tops, _, bottoms = bounds.round().astype(int).clip(0, LINE_HEIGHT)
    parts = np.zeros_like(ink)
    for line in np.flatnonzero(rng.random(len(ink)) < 0.14):
        other, above = (line - 2) % len(ink), rng.random() < 0.5
        room = tops[line] if above else LINE_HEIGHT - bottoms[line]
        rows = min(room - rng.integers(0, 3), (bottoms[other] - tops[other]) // 3)
        if rows > 0 and above:
            parts[line, :rows] = ink[other, bottoms[other] - rows : bottoms[other]]
        elif rows > 0:
            parts[line, -rows:] = ink[other, tops[other] : tops[other] + rows]
    return parts


def _specks(count: int, width: int, rng: np.random.Generator) -> Floats:
    """They are smaller and paler than a decimal point."""
    line = rng.integers(count, size=count // 6).repeat(3)
    x, y, ink = rng.random((3, len(line)), np.float32)
    return density(line, x * width, y * LINE_HEIGHT, 0.15 + 0.7 * ink**2, count, width)


@cache
def _sheets() -> tuple[Floats, Floats, Floats]:
    """Large sheets to cut from, with a spread of about 1: printed patterns, grain and clouds."""
    rng = np.random.default_rng(0)
    y, x = np.indices(_SHEET, np.float32)

    def smooth(size: float) -> Floats:
        down, across = np.fft.fftfreq(_SHEET[0])[:, None], np.fft.rfftfreq(_SHEET[1])
        spectrum = np.fft.rfft2(rng.standard_normal(_SHEET))
        noise = np.fft.irfft2(spectrum * np.exp(-20 * size**2 * (down**2 + across**2)))
        return np.asarray(noise / noise.std(), np.float32)

    def waves() -> Floats:
        angle, period = rng.normal(0, rng.choice([0.1, 1.0])), rng.uniform(2.3, 8)
        wobble = rng.uniform(0, 2) * np.sin(x / rng.uniform(2, 9)) + rng.uniform(0, 5) * smooth(18)
        wave = np.cos((y * np.cos(angle) + x * np.sin(angle) + wobble) * 2 * np.pi / period)
        return np.asarray(((1 + wave) / 2) ** rng.uniform(1, 4))

    patterns = np.array([sum(waves() for _ in range(1 + k % 2)) for k in range(60)], np.float32)
    patterns -= np.median(patterns, axis=(1, 2), keepdims=True)
    grain = np.array([smooth(size) for size in np.linspace(0.2, 1.3, 12)])
    return 1.8 * patterns, grain, np.array([smooth(size) for size in np.linspace(2.5, 12, 12)])
