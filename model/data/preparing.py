"""Brings a data set's samples to 28×28, and tells from a few of them what kind of data it is."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import SIDE, Pixels
from inkprop.model.data.formats.picture_file import open_picture
from inkprop.model.data.formats.source import Page, RawSamples
from inkprop.model.data.mnist import mnist
from inkprop.model.formats import Preparation
from inkprop.model.ink import pen
from inkprop.model.ink.framing import is_framed
from inkprop.model.ink.normalise import prepare

Report: TypeAlias = Callable[[int, int], object]  # samples that are ready, and of how many

_SYMBOL_PIXELS = 200_000  # plenty for one symbol
_LOOKED_AT = 100  # samples that tell what kind of data it is
_KNOWN_DIGITS = 3000  # of MNIST, to compare them with
_LIKE_DIGITS, _CLEARLY_DIGITS = 0.45, 0.65  # shares whose nearest MNIST digit has their label
_MOSTLY_FRAMED, _MOSTLY_PAPER = 0.9, 0.8  # shares of the samples
_INK_CONTRAST, _MOST_INK = 0.25, 0.3  # shares of the strongest contrast, and of the pixels


def prepared(items: Any, preparation: Preparation, report: Report | None = None) -> Pixels:
    ready_made = isinstance(items, np.ndarray) and items.shape[1:] == (SIDE, SIDE)
    if ready_made and preparation == Preparation.PLAIN:
        return np.ascontiguousarray(items)
    images = np.empty((len(items), SIDE, SIDE), np.uint8)
    for part in cores.chunks(len(items), 64):
        if ready_made and is_framed(items[part]).all():
            images[part] = items[part]
        elif isinstance(items[0], list):
            images[part] = pen.draw_strokes(items[part])
        else:
            images[part] = [prepare(_grey(item), preparation) for item in items[part]]
        if report:
            report(part.stop, len(items))
    return images


def looks_like_digits(raw: RawSamples, clearly: bool = False) -> bool:
    """Fashion-MNIST is labelled 0 to 9 too. Digits' labels mostly match the nearest in MNIST."""
    items, labels = _some(raw)
    known = mnist().train[:_KNOWN_DIGITS]
    ours = known.images.reshape(len(known), -1).astype(np.float32)
    theirs = prepared(items, Preparation.HANDWRITING).reshape(len(labels), -1)
    nearest = (theirs.astype(np.float32) @ ours.T / np.linalg.norm(ours, axis=1)).argmax(axis=1)
    agreement = np.mean(known.labels[nearest] == list(map(int, labels)))
    return bool(agreement >= (_CLEARLY_DIGITS if clearly else _LIKE_DIGITS))


def looks_written(raw: RawSamples) -> bool:
    """Drawings, arrays in MNIST's frame, and picture files that are mostly blank paper."""
    items, _ = _some(raw)
    if isinstance(items, np.ndarray):
        return raw.handwritten or bool(is_framed(items).mean() > _MOSTLY_FRAMED)
    on_paper = [not isinstance(item, Page) or _is_on_paper(_grey(item)) for item in items]
    return bool(np.mean(on_paper) > _MOSTLY_PAPER)


def _some(raw: RawSamples) -> tuple[Any, list[str]]:
    chosen = np.random.default_rng(0).permutation(len(raw.labels))[:_LOOKED_AT]
    items = [raw.items[index] for index in chosen]
    ready_made = isinstance(raw.items, np.ndarray)
    return np.array(items) if ready_made else items, [raw.labels[index] for index in chosen]


def _grey(item: Page | Pixels) -> Pixels:
    return open_picture(*item, pixels=_SYMBOL_PIXELS).grey if isinstance(item, Page) else item


def _is_on_paper(grey: Pixels) -> bool:
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    contrast = np.abs(grey - np.median(rim))
    covered = np.mean(contrast > _INK_CONTRAST * contrast.max())
    # Light shapes on black at 28×28 are most likely some data set's ready-made arrays.
    ready_made = grey.shape == (SIDE, SIDE) and np.median(rim) == 0 and not is_framed(grey[None])[0]
    return bool(covered < _MOST_INK and not ready_made)
