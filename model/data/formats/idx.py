"""IDX, the format of MNIST and its relatives."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path

import numpy as np

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.source import Part, visible
from inkprop.model.errors import InkpropError, error_context

_NAME = re.compile(r"(.*)(images|labels)[-._]?(idx\d)?[-._]?(ubyte|idx)(\.gz)?", re.IGNORECASE)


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
        limits.require(size, limits.DATA_BYTES, "bytes, as its header claims,")
        values, filled = np.empty(size, np.uint8), 0
        while block := file.read(1 << 20):
            if filled + len(block) > size:
                raise InkpropError(f"it holds more than the {size:,} bytes that its header claims")
            values[filled : filled + len(block)] = np.frombuffer(block, np.uint8)
            filled += len(block)
        if filled < size:
            raise InkpropError(f"its header claims {size:,} bytes, but it holds only {filled:,}")
        return values.reshape(shape)


def idx_files(folder: Path) -> dict[str, dict[str, Path]]:
    """Such as {"train-": {"images": …, "labels": …}, "t10k-": …}; empty if there are none."""
    found: dict[str, dict[str, Path]] = {}
    for path in visible(folder):
        if (name := _NAME.fullmatch(path.name)) and path.is_file():
            found.setdefault(name[1].lower(), {}).setdefault(name[2].lower(), path)
    return found


def read_idx_folder(folder: Path) -> list[Part]:
    """The training part, then the test part if there is one."""
    found = idx_files(folder)
    tests = [prefix for prefix in found if "test" in prefix or "t10k" in prefix]
    trains = [prefix for prefix in found if prefix not in tests]
    if len(tests) > 1 or len(trains) > 1:
        raise InkpropError(f"it holds several IDX sets ({', '.join(found)}); keep one to a folder")
    parts = []
    for files in (found[prefix] for prefix in trains + tests):
        for missing in {"images", "labels"} - files.keys():
            raise InkpropError(f"{next(iter(files.values())).name} has no {missing} file beside it")
        labels = read_idx(files["labels"], 1)
        limits.require(len(labels), limits.SAMPLES, "labels")
        parts.append(Part(read_idx(files["images"], 3), list(map(str, labels.tolist()))))
    return parts
