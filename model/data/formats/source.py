"""What a data set's files hold, before anything is prepared for a network."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inkprop.model.arrays import Pixels, Strokes
from inkprop.model.errors import InkpropError

_DECIMAL = re.compile(r"-?\d{1,15}([.,]\d*([eE][-+]?\d\d?)?|[eE][-+]\d\d)")


class Part(NamedTuple):
    """The training or the test part: ready-made images, picture files or drawings."""

    items: Pixels | Sequence[Path] | Sequence[Strokes]
    labels: Sequence[str]


def class_name(label: Any) -> str:
    """One spelling for each class: 7, 7.0 and " 7" are the same, as are both ways to write é."""
    name = unicodedata.normalize("NFC", str(label)).strip()
    if _DECIMAL.fullmatch(name) and (value := float(name.replace(",", "."))).is_integer():
        return str(int(value))
    return unicodedata.normalize("NFKC", name) if name.isdecimal() else name  # ７ is 7


def as_pixels(values: Any) -> Pixels:
    """Grey levels from 0 to 255, from numbers in that range or in 0..1."""
    lowest, highest = values.min(), values.max()
    if not 0 <= lowest <= highest <= 255:
        raise InkpropError(f"pixels must be in 0..255 or 0..1, not {lowest:g}..{highest:g}")
    if values.dtype == np.uint8 and highest > 1:
        return np.asarray(values)
    pixels = np.empty(values.shape, np.uint8)
    for start in range(0, len(values), 1000):  # in parts, to need no second copy of it all
        part = values[start : start + 1000].astype(np.float32)
        pixels[start : start + 1000] = np.rint(part * (255 if highest <= 1 else 1))
    return pixels


def visible(folder: Path) -> list[Path]:
    """A folder's entries, without the litter of file managers and archivers."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
