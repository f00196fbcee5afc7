"""The pictures of the pages on the Read page's list."""

import hashlib
import math
import time
import uuid
from functools import lru_cache
from pathlib import Path

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.picture_file import open_picture, page_count
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.ink.box import Box
from inkprop.model.library.page import Page, Reading, Source


def pages_in(path: Path, name: str = "") -> list[Page]:
    """A file that cannot be opened gives one page, which says why."""
    path, stem = path.absolute(), f"{time.time_ns()}-{uuid.uuid4().hex[:6]}"
    name = name or str(path)
    try:
        count, checksum = page_count(path), _checksum(path)
    except InkpropError as error:
        return [Page(stem, Source(path, name, ""), Reading(problem=str(error)))]
    sources = (Source(path, name, checksum, number, count) for number in range(1, count + 1))
    return [Page(f"{stem}-{source.number:06}", source) for source in sources]


def picture(source: Source) -> Pixels:
    """As it is in the file, before any turn."""
    grey = open_picture(source.path, source.number).grey
    if _checksum(source.path) != source.checksum:
        raise InkpropError(f"{source.path} has changed since it was opened. Open it again.")
    return grey


latest_picture = lru_cache(maxsize=2)(picture)
"""Keeps the current page, and the previous one, whose samples may not be saved yet."""


def pixel_box(box: Box, grey: Pixels, margin: float = 0.0) -> tuple[int, int, int, int]:
    """The pixels that a box of fractions covers, and a margin in units of its height."""
    height, width = grey.shape
    extra = margin * box.height * height
    left = min(max(math.floor(box.left * width - extra), 0), width - 1)
    top = min(max(math.floor(box.top * height - extra), 0), height - 1)
    right = max(min(math.ceil(box.right * width + extra), width), left + 1)
    bottom = max(min(math.ceil(box.bottom * height + extra), height), top + 1)
    return left, top, right, bottom


def cut(grey: Pixels, box: Box, margin: float = 0.0) -> Pixels:
    left, top, right, bottom = pixel_box(box, grey, margin)
    return np.ascontiguousarray(grey[top:bottom, left:right])


def _checksum(path: Path) -> str:
    with error_context(path, "unreadable"):
        status = path.stat()
        return _checksum_of_version(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=8)
def _checksum_of_version(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
