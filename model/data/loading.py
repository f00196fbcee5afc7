"""From any of the data set formats to a `Dataset`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from inkprop.model import cores, limits
from inkprop.model.arrays import SIDE, Pixels
from inkprop.model.data.dataset import Dataset, Samples, hold_out
from inkprop.model.data.formats import csv_file, folders, idx, npz, strokes_file
from inkprop.model.data.formats.picture_file import open_picture
from inkprop.model.data.formats.source import Part
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.formats import DIGITS, Preparation
from inkprop.model.ink import pen
from inkprop.model.ink.framing import is_framed
from inkprop.model.ink.normalise import prepare

TEST_SHARE = 0.2
_PICTURE_PIXELS = 200_000  # plenty for one symbol
_TASTE = 100  # samples looked at to tell what kind of data it is


def load_dataset(
    path: str | Path,
    preparation: Preparation | None = None,
    report: Callable[[int, int], object] | None = None,
) -> Dataset:
    """Open a data set. Pass a model's `preparation` to score it; otherwise one is chosen.

    `report` hears how many samples are ready, and of how many.
    """
    path = Path(path)
    parts = _read(path)
    with error_context(path, "unreadable"):
        for part in parts:
            if len(part.items) != len(part.labels):
                raise InkpropError(
                    f"it has {len(part.items):,} images but {len(part.labels):,} labels"
                )
        parts = [part for part in parts if part.labels]
        limits.require(sum(len(part.labels) for part in parts), limits.SAMPLES, "samples")
        names = {label for part in parts for label in part.labels}
        limits.require(len(names), limits.CLASSES, "classes")
    classes = tuple(
        sorted(
            names,
            key=lambda name: (not name.isdecimal(), name.zfill(20) if name.isdecimal() else name),
        )
    )
    taste = _taste(parts[0])
    digits = classes == DIGITS and _looks_like_digits(taste)
    if preparation is None:
        written = digits or _looks_written(taste)
        preparation = Preparation.HANDWRITING if written else Preparation.PLAIN
    position = {name: index for index, name in enumerate(classes)}
    train, *test = (
        Samples(
            _prepared(part.items, preparation, report),
            np.array([position[label] for label in part.labels]),
        )
        for part in parts
    )
    if held_out := not test:
        held = hold_out(train.labels, TEST_SHARE)
        train, test = train[~held], [train[held]]
    digits = digits and preparation == Preparation.HANDWRITING
    return Dataset(str(path.resolve()), classes, preparation, train, test[0], held_out, digits)


def _read(path: Path) -> list[Part]:
    suffix = path.suffix.lower()
    with error_context(path, "unreadable"):
        path.stat()
    if path.is_dir():
        return folders.read_folder(path)
    if suffix == ".npz":
        return npz.read_npz(path)
    if suffix in csv_file.SUFFIXES:
        return [csv_file.read_csv(path)]
    if suffix in strokes_file.SUFFIXES:
        return [strokes_file.read_labelled([path])]
    if any(
        path.name == file.name
        for files in idx.idx_files(path.parent).values()
        for file in files.values()
    ):
        return folders.read_folder(path.parent)
    raise InkpropError(f"{path}: a data set is a folder, or an .npz, .csv or .jsonl file")


def _prepared(
    items: Any, preparation: Preparation, report: Callable[[int, int], object] | None = None
) -> Pixels:
    ready_made = isinstance(items, np.ndarray) and items.shape[1:] == (SIDE, SIDE)
    if ready_made and preparation == Preparation.PLAIN:
        return np.asarray(items)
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


def _grey(item: Path | Pixels) -> Pixels:
    return open_picture(item, pixels=_PICTURE_PIXELS).grey if isinstance(item, Path) else item


def _taste(part: Part) -> Part:
    chosen = np.random.default_rng(0).permutation(len(part.labels))[:_TASTE]
    items: Any = [part.items[index] for index in chosen]
    ready_made = isinstance(part.items, np.ndarray)
    return Part(np.array(items) if ready_made else items, [part.labels[i] for i in chosen])


def _looks_like_digits(taste: Part) -> bool:
    """Fashion-MNIST is labelled 0 to 9 too. Digits' labels mostly match the nearest in MNIST."""
    known = mnist().train[:3000]
    ours = known.images.reshape(len(known), -1).astype(np.float32)
    theirs = _prepared(taste.items, Preparation.HANDWRITING).reshape(len(taste.labels), -1)
    nearest = (theirs.astype(np.float32) @ ours.T / np.linalg.norm(ours, axis=1)).argmax(axis=1)
    return bool(np.mean(known.labels[nearest] == list(map(int, taste.labels))) >= 0.45)


def _looks_written(taste: Part) -> bool:
    """Drawings, arrays in MNIST's frame, and picture files that are mostly blank paper."""
    if isinstance(taste.items, np.ndarray):
        return bool(is_framed(taste.items).mean() > 0.9)
    return bool(
        np.mean([not isinstance(i, Path) or _is_on_paper(_grey(i)) for i in taste.items]) > 0.8
    )


def _is_on_paper(grey: Pixels) -> bool:
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    contrast = np.abs(grey - np.median(rim))
    covered = np.mean(contrast > 0.25 * contrast.max())
    # Light shapes on black at 28×28 are most likely some data set's ready-made arrays.
    ready_made = grey.shape == (SIDE, SIDE) and np.median(rim) == 0 and not is_framed(grey[None])[0]
    return bool(covered < 0.3 and not ready_made)
