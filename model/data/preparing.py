"""Converts a data set's samples to 28×28, and uses a few of them to find the kind of data."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import partial
from time import monotonic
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
from inkprop.model.nn.fast.job_sharing import in_order
from inkprop.model.nn.fast.worker_process import WorkerProcess

Report: TypeAlias = Callable[[int, int], object]  # the samples that are ready, and their total

_PART_SAMPLES, _PART_FILES = 64, 16  # prepared at a time
_SLOW_SECONDS = 0.5  # a worker process needs about this long to start
_SYMBOL_PIXELS = 200_000  # enough for one symbol
_EXAMINED = 100  # samples that are used to find the kind of data
_KNOWN_DIGITS = 3000  # of MNIST, to compare them with
_LIKE_DIGITS, _CLEARLY_DIGITS = 0.45, 0.65  # shares whose nearest MNIST digit has their label
_MOSTLY_FRAMED, _MOSTLY_PAPER = 0.9, 0.8  # shares of the samples
_INK_CONTRAST, _MOST_INK = 0.25, 0.3  # shares of the strongest contrast, and of the pixels


def prepared(items: Any, preparation: Preparation, report: Report | None = None) -> Pixels:
    """`items` are an array of images, pages of picture files, or drawings."""
    if preparation == Preparation.PLAIN and _is_28_by_28(items):
        return np.ascontiguousarray(items)
    images = np.empty((len(items), SIDE, SIDE), np.uint8)
    parts = cores.chunks(len(items), _PART_FILES if isinstance(items[0], Page) else _PART_SAMPLES)
    with closing(_prepared_parts([items[part] for part in parts], preparation)) as results:
        for part, result in zip(parts, results, strict=True):
            images[part] = result
            if report:
                report(part.stop, len(items))
    return images


def _prepared_parts(parts: list[Any], preparation: Preparation) -> Generator[Pixels, None, None]:
    """In order. If the work is slow, worker processes take some of the parts."""
    work, start = partial(_prepared_part, preparation), monotonic()
    done = 0
    while done < len(parts) and (monotonic() - start < _SLOW_SECONDS or done > len(parts) / 2):
        yield work(parts[done])
        done += 1
    with ExitStack() as stack:
        workers = [
            stack.enter_context(closing(WorkerProcess(partial, work)))
            for _ in parts[done + 1 : done + cores.COUNT]
        ]
        for _, result in stack.enter_context(closing(in_order(work, parts[done:], workers))):
            yield result


def _prepared_part(preparation: Preparation, items: Any) -> Pixels:
    if _is_28_by_28(items) and is_framed(items).all():
        return np.asarray(items)
    if isinstance(items[0], list):
        return pen.draw_strokes(items)
    return np.array([prepare(_grey(item), preparation) for item in items])


def _is_28_by_28(items: Any) -> bool:
    return isinstance(items, np.ndarray) and items.shape[1:] == (SIDE, SIDE)


def looks_like_digits(raw: RawSamples, clearly: bool = False) -> bool:
    """Whether enough samples have the same label as the most similar digit in MNIST.

    The labels alone do not show this: Fashion-MNIST is also labelled 0 to 9.
    """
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
    chosen = np.random.default_rng(0).permutation(len(raw.labels))[:_EXAMINED]
    items = [raw.items[index] for index in chosen]
    ready_made = isinstance(raw.items, np.ndarray)
    return np.array(items) if ready_made else items, [raw.labels[index] for index in chosen]


def _grey(item: Page | Pixels) -> Pixels:
    return open_picture(*item, pixels=_SYMBOL_PIXELS).grey if isinstance(item, Page) else item


def _is_on_paper(grey: Pixels) -> bool:
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    contrast = np.abs(grey - np.median(border))
    covered = np.mean(contrast > _INK_CONTRAST * contrast.max())
    # Light shapes on black at 28×28 are probably a data set's prepared images.
    on_black = grey.shape == (SIDE, SIDE) and np.median(border) == 0
    ready_made = on_black and not is_framed(grey[None])[0]
    return bool(covered < _MOST_INK and not ready_made)
