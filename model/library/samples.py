"""The user's own handwriting, as folders of labelled drawings. Each folder is a data set."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from inkprop.model.data.formats.strokes_file import Drawing, as_line, read_drawings
from inkprop.model.errors import InkpropError
from inkprop.model.library import folders
from inkprop.model.storage import write_atomically

_SUFFIX = ".jsonl"
_LONGEST_NAME = 60


class Kind(StrEnum):
    """Each value is the name of a folder."""

    SYMBOL = "samples"  # one digit, or one symbol of the user's own classes
    LINE = "lines"  # a whole line, for the line network


def new_path(kind: Kind = Kind.SYMBOL) -> Path:
    return folders.new_path(kind, _SUFFIX)


def kind_of(path: Path) -> Kind:
    return Kind(path.parent.name)


def keep(drawing: Drawing, path: Path) -> None:
    write_atomically(folders.with_folder(path), as_line(drawing))


def saved(kind: Kind = Kind.SYMBOL) -> tuple[dict[Path, Drawing], list[str]]:
    """The samples, oldest first, and a message for each damaged file. Those are left in place."""
    samples, problems = {}, []
    for path in folders.files(kind, _SUFFIX):
        try:
            drawing, *others = read_drawings(path)
            if others or not drawing.label or not drawing.strokes:
                raise InkpropError(f"{path}: a sample's file holds one drawing, with its label")
            samples[path] = drawing
        except InkpropError as error:
            problems.append(str(error))
    return samples, problems


def as_data_set(classes: Sequence[str]) -> Path:
    """Copy the samples of these classes to a new data set, and return its folder.

    The copy never changes, so a run on it can be resumed after more samples were drawn.
    """
    drawings = [drawing for drawing in saved()[0].values() if drawing.label in classes]
    words = re.findall(r"\w+", " ".join(classes))
    folder = folders.new_path("classes", "") / " ".join(["My", *words])[:_LONGEST_NAME].strip()
    path = folders.with_folder(folder / f"drawings{_SUFFIX}")
    write_atomically(path, b"".join(map(as_line, drawings)))
    return folder
