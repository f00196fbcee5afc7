"""EMNIST as it is downloaded: its images are transposed, and its labels are class numbers."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from inkprop.model.data.formats.source import RawSamples, visible
from inkprop.model.errors import InkpropError, error_context

_NAME = re.compile(r"emnist[-_](balanced|byclass|bymerge|digits|letters|mnist)[-_.]", re.IGNORECASE)
_MERGED = digits + ascii_uppercase + "abdefghnqrt"
_PUBLISHED = {  # the same as the mapping files, which not every download includes
    "balanced": dict(enumerate(_MERGED)),
    "bymerge": dict(enumerate(_MERGED)),
    "byclass": dict(enumerate(digits + ascii_uppercase + ascii_lowercase)),
    "letters": dict(enumerate(ascii_uppercase, 1)),
}


def corrected(raw: RawSamples, path: Path) -> RawSamples:
    """Upright and with its class names, if `path` is one of EMNIST's files. Otherwise as it is."""
    if not (name := _NAME.match(path.name)):
        return raw
    split = name[1].lower()
    characters = _mapping(path.parent, split) or _PUBLISHED.get(split, {})
    names = {str(label): character for label, character in characters.items()}
    upright = np.ascontiguousarray(np.asarray(raw.items).transpose(0, 2, 1))
    labels = [names.get(label, label) for label in raw.labels]
    return replace(raw, items=upright, labels=labels, handwritten=True)


def _mapping(folder: Path, split: str) -> dict[int, str]:
    """Each line of the file has a label and then the codes of its characters, such as 1 65 97."""
    for path in visible(folder):
        if path.name.lower().replace("_", "-") == f"emnist-{split}-mapping.txt":
            with error_context(path.name, "not a mapping file", ValueError, OverflowError):
                rows = [line.split() for line in path.read_text("utf-8-sig").splitlines()]
                if any(len(row) == 1 for row in rows):
                    raise InkpropError("each line needs a label and a character code")
                return {int(row[0]): chr(int(row[1])) for row in rows if row}
    return {}
