"""IDX, the format of MNIST and similar data sets."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path

import numpy as np

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats import emnist
from inkprop.model.data.formats.pixel_range import as_pixels
from inkprop.model.data.formats.source import RawSamples, listed, visible
from inkprop.model.errors import InkpropError, error_context

_NAME = re.compile(r"(.*)(images|labels)[-._]?(idx\d)?[-._]?(ubyte|idx)(\.gz)?", re.IGNORECASE)
_TEST = re.compile("test(?:ing)?|t10k")


def read_idx(path: Path, dimensions: int) -> Pixels:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with (
        error_context(path.name, "damaged or cut off", EOFError, zlib.error, struct.error),
        opener(path, "rb") as file,
    ):
        if file.read(4) != bytes([0, 0, 8, dimensions]):
            raise InkpropError(f"not an IDX file of bytes in {dimensions} dimensions")
        shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
        size = math.prod(shape)
        if not size:
            raise InkpropError("it holds no samples")
        limits.require(size, limits.DATA_BYTES, "bytes, according to its header,")
        values, filled = np.empty(size, np.uint8), 0
        while block := file.read(1 << 20):
            if filled + len(block) > size:
                raise InkpropError(f"it holds more than the {size:,} bytes that its header claims")
            values[filled : filled + len(block)] = np.frombuffer(block, np.uint8)
            filled += len(block)
        if filled < size:
            raise InkpropError(f"its header claims {size:,} bytes, but it holds only {filled:,}")
        return values.reshape(shape)


def idx_sets(folder: Path) -> dict[str, dict[bool, dict[str, Path]]]:
    """Files by their set's name, whether they are for testing, and "images" or "labels"."""
    found: dict[str, dict[bool, dict[str, Path]]] = {}
    for path in visible(folder):
        if (name := _NAME.fullmatch(path.name)) and path.is_file():
            prefix, kind = name[1].lower(), name[2].lower()
            splits = found.setdefault(_set_name(prefix), {})
            splits.setdefault(bool(_TEST.search(prefix)), {}).setdefault(kind, path)
    return found


def is_idx_file(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def read_idx_set(path: Path) -> list[RawSamples]:
    """The training split, then any test split, of a folder's one set or of a file's set."""
    sets = idx_sets(path if path.is_dir() else path.parent)
    if not path.is_dir() and (name := _NAME.fullmatch(path.name)):
        own = _set_name(name[1].lower())
        sets = {own: sets[own]}
    if len(sets) > 1:
        example = next(
            file for s in sets.values() for files in s.values() for file in files.values()
        )
        raise InkpropError(
            f"it holds several data sets ({listed(list(sets))}). Choose one by opening any of "
            f"its files, such as {example.name}"
        )
    (splits,) = sets.values()
    return [_read_split(splits[is_test]) for is_test in sorted(splits)]


def _set_name(prefix: str) -> str:
    """Both emnist-letters-train- and emnist-letters-test- belong to emnist-letters."""
    return re.sub(f"train(ing)?|{_TEST.pattern}", "", prefix).strip("-_. ") or "mnist"


def _read_split(files: dict[str, Path]) -> RawSamples:
    for missing in {"images", "labels"} - files.keys():
        raise InkpropError(f"{next(iter(files.values())).name} has no {missing} file beside it")
    labels = read_idx(files["labels"], 1)
    limits.require(len(labels), limits.SAMPLES, "labels")
    images, remarks = as_pixels(read_idx(files["images"], 3))
    raw = RawSamples(images, list(map(str, labels.tolist())), remarks)
    return emnist.corrected(raw, files["images"])
