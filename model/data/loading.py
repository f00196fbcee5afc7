"""Loads a data set in any format, as a `Dataset` of classes or a `LineSet` of texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from inkprop.model import limits
from inkprop.model.arrays import Pixels, Strokes
from inkprop.model.data import preparing
from inkprop.model.data.dataset import Dataset, Samples, hold_out
from inkprop.model.data.formats.any_format import may_hold_texts, read_splits
from inkprop.model.data.formats.label_text import as_symbols
from inkprop.model.data.formats.picture_file import open_picture
from inkprop.model.data.formats.source import Page, RawSamples
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.preparing import Report
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.formats import DIGITS, UNKNOWN, Preparation
from inkprop.model.storage import as_path

TEST_SHARE = 0.2
_LINE_PIXELS = 1_000_000  # enough for one line


def load_dataset(
    path: str | Path,
    preparation: Preparation | str | None = None,
    report: Report | None = None,
    *,
    test_only: bool = False,
) -> Dataset:
    """Open a data set. Pass a model's `preparation` to score it; otherwise one is chosen.

    `report` is called with the number of samples that are ready, and their total. With
    `test_only`, the training part is not prepared if the data has its own test part.
    """
    path = as_path(path)
    allowed = (Preparation.HANDWRITING, Preparation.PLAIN)
    if preparation is not None and not (isinstance(preparation, str) and preparation in allowed):
        raise InkpropError(
            f"a data set of classes has the preparation {' or '.join(allowed)}, "
            f"not “{preparation!s:.40}”"
        )
    splits = read_splits(path)
    classes = tuple(sorted({label for raw in splits for label in raw.labels}, key=_by_value))
    with error_context(path, "unreadable"):
        limits.require(len(classes), limits.CLASSES, "classes")
    digits = classes == DIGITS and preparing.looks_like_digits(splits[0])
    if classes == DIGITS and not digits and isinstance(splits[0].items, np.ndarray):
        turned = list(map(_transposed, splits))
        if digits := preparing.looks_like_digits(turned[0], clearly=True):
            splits = turned
    if preparation is None:
        written = digits or preparing.looks_written(splits[0])
        preparation = Preparation.HANDWRITING if written else Preparation.PLAIN
    preparation = Preparation(preparation)
    position = {name: index for index, name in enumerate(classes)}

    def samples(raw: RawSamples) -> Samples:
        labels = np.array([position[label] for label in raw.labels])
        return Samples(preparing.prepared(raw.items, preparation, report), labels)

    if held_out := len(splits) == 1:
        whole = samples(splits[0])
        held = hold_out(whole.labels, TEST_SHARE)
        train, test = whole[~held], whole[held]
    elif test_only:
        test = samples(splits[1])
        train = test[:0]
    else:
        train, test = map(samples, splits)
    digits = digits and preparation == Preparation.HANDWRITING
    source = str(path.resolve())
    return Dataset(source, classes, preparation, train, test, held_out, digits, _remarks(splits))


def holds_lines(path: str | Path, classes: Sequence[str] = DIGITS) -> bool:
    """Whether its labels are numbers to be read symbol by symbol, rather than `classes`."""
    path = as_path(path)
    if not may_hold_texts(path):
        return False
    splits = read_splits(path)
    if {label for raw in splits for label in raw.labels} <= set(classes):
        return False
    texts = [as_symbols(text) for raw in splits for text in raw.texts]
    numbers = sum(text != UNKNOWN for text in texts) > len(texts) / 2
    return numbers and any(len(text) > 1 for text in texts)


def load_lines(path: str | Path, report: Report | None = None) -> LineSet:
    """All the pictures of a folder with labels.csv, or labelled drawings, with their texts."""
    path = as_path(path)
    splits = read_splits(path)
    texts = [as_symbols(text) for raw in splits for text in raw.texts or raw.labels]
    inks: list[Pixels | Strokes] = []
    size = 0
    for raw in splits:
        for item in raw.items:
            if isinstance(item, Page):
                inks.append(grey := open_picture(*item, pixels=_LINE_PIXELS).grey)
                size += grey.size
            else:
                inks.append(item)
            with error_context(path, "unreadable"):
                limits.require(size, limits.DATA_BYTES, "pixels or more")
            if report:
                report(len(inks), len(texts))
    return LineSet(str(path.resolve()), inks, texts, _remarks(splits))


def _by_value(name: str) -> tuple[bool, str]:
    return not name.isdecimal(), name.zfill(20) if name.isdecimal() else name


def _transposed(raw: RawSamples) -> RawSamples:
    """MATLAB, R and EMNIST store an image column by column."""
    remark = "The digits were stored with rows and columns swapped, and have been turned upright."
    images = np.asarray(raw.items).transpose(0, 2, 1)
    return replace(raw, items=images, remarks=[*raw.remarks, remark])


def _remarks(splits: list[RawSamples]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(remark for raw in splits for remark in raw.remarks))
