"""What a data set's files hold, before anything is prepared for a network."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from inkprop.model.arrays import Pixels, Strokes

_DECIMAL = re.compile(r"-?\d{1,15}([.,]\d*([eE][-+]?\d\d?)?|[eE][-+]\d\d)")
_SYSTEM_FILES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"}


class Page(NamedTuple):
    """A page of a picture file, not yet opened."""

    path: Path
    number: int = 1


@dataclass(frozen=True, eq=False)
class RawSamples:
    """A training or a test split: ready-made images, pages of picture files, or drawings."""

    items: Pixels | Sequence[Page] | Sequence[Strokes]
    labels: Sequence[str]  # class names
    remarks: Sequence[str] = ()  # what was left out or changed, in sentences for the user
    texts: Sequence[str] = ()  # the labels as they were typed, where 1.0 is not the same as 1
    handwritten: bool = False  # true if the format says so, as for EMNIST

    @classmethod
    def of_texts(
        cls,
        items: Sequence[Page] | Sequence[Strokes],
        texts: list[str],
        remarks: Sequence[str] = (),
    ) -> "RawSamples":
        return cls(items, list(map(class_name, texts)), remarks, texts)


def class_name(label: Any) -> str:
    """One spelling for each class: 7, 7.0 and " 7" are the same, as are both ways to write é."""
    name = tidy(label)
    if _DECIMAL.fullmatch(name) and (value := float(name.replace(",", "."))).is_integer():
        return str(int(value))
    return unicodedata.normalize("NFKC", name) if name.isdecimal() else name  # ７ is 7


def tidy(label: Any) -> str:
    return unicodedata.normalize("NFC", str(label)).strip()


def listed(names: Sequence[object], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + rest


def left_out(what: str, names: Sequence[object]) -> list[str]:
    """A remark that counts and names them, if there are any."""
    return [f"Left out: {what} ({len(names):,}): {listed(names)}."] if names else []


def visible(folder: Path) -> list[Path]:
    """A folder's entries, without those that file managers and archivers leave there."""
    names = sorted(os.listdir(folder), key=os.path.normcase)  # noqa: PTH208  # paths sort slowly
    return [
        folder / name
        for name in names
        if not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES
    ]


def files_below(folder: Path, above: frozenset[Path] = frozenset()) -> list[Path]:
    """The visible files in a folder and its subfolders. Links are followed, but not in a loop.

    A subfolder that cannot be listed is returned like a file, so that it is reported as left out.
    """
    if (real := folder.resolve()) in above:
        return []
    files = []
    for path in visible(folder):
        try:
            files += files_below(path, above | {real}) if path.is_dir() else [path]
        except PermissionError:
            files.append(path)
    return files
