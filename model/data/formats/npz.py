"""Data sets as numpy's .npz archives."""

import math
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from inkprop.model import limits
from inkprop.model.data.formats.pixel_range import as_pixels
from inkprop.model.data.formats.source import RawSamples, class_name, left_out
from inkprop.model.errors import InkpropError, error_context

_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, MemoryError, TokenError)
_LAYOUTS = (
    (("x_train", "y_train"), ("x_test", "y_test")),
    (("x_train", "y_train"),),
    (("images", "labels"),),
)


def read_npz(path: Path) -> list[RawSamples]:
    """The training split, then the test split if there is one."""
    with (
        error_context(path, "not an .npz file of plain arrays", *_DAMAGE),
        zipfile.ZipFile(path) as file,
    ):
        unpacked = sum(member.file_size for member in file.infolist())
        limits.require(unpacked, limits.DATA_BYTES, "bytes")
        names = {Path(name).stem.lower(): name for name in file.namelist()}

        def array(key: str) -> Any:
            with file.open(names[key]) as member:
                return np.lib.format.read_array(member, allow_pickle=False)

        for layout in _LAYOUTS:
            if all(key in names for pair in layout for key in pair):
                unused = sorted(names.keys() - {key for pair in layout for key in pair})
                others = left_out("other arrays", unused)
                return [_samples(array(x), array(y), others) for x, y in layout]
        raise InkpropError(
            "it needs the arrays images and labels, or x_train, y_train, x_test and y_test, "
            f"but has {', '.join(names) or 'none'}"
        )


def _samples(images: Any, labels: Any, others: list[str]) -> RawSamples:
    pixels, remarks = as_pixels(_shaped(images))
    if pixels.ndim == 4:
        pixels = pixels.mean(axis=3, dtype=np.float16).round().astype(np.uint8)
    return RawSamples(pixels, _labels(labels), remarks + others)


def _shaped(values: Any) -> Any:
    """As (N, height, width), or (N, height, width, colours)."""
    if values.dtype.kind not in "buif" or not values.size:
        raise InkpropError("the images must be an array of numbers, with at least one image")
    shape = values.shape
    if values.ndim == 2 and (side := math.isqrt(shape[1])) ** 2 == shape[1]:
        values = values.reshape(-1, side, side)
    if values.ndim == 4 and shape[1] in (1, 3) and shape[3] not in (1, 3):
        values = values.transpose(0, 2, 3, 1)
    if values.ndim != 3 and values.shape[3:] not in ((1,), (3,)):
        raise InkpropError(f"the images must have the shape (N, height, width), not {shape}")
    return values


def _labels(values: Any) -> list[str]:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 2 and values.dtype.kind in "buif" and (values.sum(axis=1) == 1).all():
        values = values.argmax(axis=1)  # one-hot
    if values.ndim != 1 or (values.dtype.kind == "f" and not np.isfinite(values).all()):
        raise InkpropError("the labels must be one finite number or name for each image")
    limits.require(len(values), limits.SAMPLES, "labels")
    labels = np.strings.decode(values, "utf-8") if values.dtype.kind == "S" else values
    return list(map(class_name, labels.tolist()))
