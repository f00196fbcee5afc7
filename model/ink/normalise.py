"""From a picture of one symbol to a network's 28×28 input."""

import numpy as np
from PIL import Image

from inkprop.model.arrays import SIDE, Floats, Pixels
from inkprop.model.formats import Preparation
from inkprop.model.ink.framing import BOX, frame, is_framed

_FINE = 4  # strokes are widened or thinned at this many times the final size
_THINNEST, _THICKEST = 1.9, 3.0  # stroke widths in pixels; MNIST's mostly lie between


def prepare(grey: Pixels, preparation: Preparation) -> Pixels:
    """One picture of any size, as a model with this preparation takes it."""
    if preparation == Preparation.PLAIN:
        return np.asarray(Image.fromarray(grey).resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    for ink_bright in (grey, 255 - grey):
        if is_framed(ink_bright[None])[0]:
            return ink_bright
    from inkprop.model.ink import paper  # it loads scipy, which is slow

    return normalise(paper.find_ink(grey))


def normalise(ink: Floats) -> Pixels:
    """Ink on a background of 0, at MNIST's size, place, contrast and stroke width."""
    if not ink.any():
        return np.zeros((SIDE, SIDE), np.uint8)
    ink = (ink / np.percentile(ink[ink > 0.3 * ink.max()], 70)).clip(0, 1).astype(np.float32)
    rows, columns = (np.flatnonzero((ink > 0.25).any(axis=axis)) for axis in (1, 0))
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    width = stroke_width(ink) * BOX / max(ink.shape)
    growth = round((float(np.clip(width, _THINNEST, _THICKEST)) - width) / 2 * _FINE)
    growth = max(growth, -2)
    scale = (BOX * _FINE - 2 * max(growth, 0)) / max(ink.shape)
    height, breadth = (max(1, round(side * scale)) for side in ink.shape)
    fine = np.zeros((BOX * _FINE, BOX * _FINE), np.float32)
    top, left = (len(fine) - height) // 2, (len(fine) - breadth) // 2
    resized = Image.fromarray(ink).resize((breadth, height), Image.Resampling.BICUBIC)
    fine[top : top + height, left : left + breadth] = np.asarray(resized)
    for step in range(abs(growth)):
        fine = _grown(fine, step) if growth > 0 else -_grown(-fine, step)
    box = fine.reshape(BOX, _FINE, BOX, _FINE).mean(axis=(1, 3))
    if box.max() <= 0:
        return np.zeros((SIDE, SIDE), np.uint8)
    full = np.percentile(box[box > 0.3 * box.max()], 80)
    framed: Pixels = frame((box / full).clip(0, 1)[None])[0]
    return framed


def stroke_width(ink: Floats) -> float:
    """A long stroke's area over half its outline, for ink from 0 to 1."""
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    return float(2 * ink.sum() / max(outline, 1e-9))


def _grown(ink: Floats, step: int) -> Floats:
    """One pixel wider on each side. Squares and crosses in turn come close to a round pen."""
    padded = np.pad(ink, 1, mode="edge")
    across = np.maximum(np.maximum(padded[:, :-2], padded[:, 2:]), padded[:, 1:-1])
    ends = across if step % 2 else padded[:, 1:-1]
    grown: Floats = np.maximum(np.maximum(ends[:-2], ends[2:]), across[1:-1])
    return grown
