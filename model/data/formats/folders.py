"""Data sets as folders: of IDX files, of drawings, or of a folder of pictures for each class."""

import unicodedata
from pathlib import Path

from inkprop.model.data.formats import idx, picture_file, strokes_file
from inkprop.model.data.formats.source import Part, visible
from inkprop.model.errors import InkpropError, error_context

_TRAIN = ("train", "training")
_TEST = ("test", "testing", "val", "valid", "validation")


def read_folder(folder: Path) -> list[Part]:
    """The training part, then the test part if there is one."""
    with error_context(folder, "unreadable"):
        if idx.idx_files(folder):
            return idx.read_idx_folder(folder)
        inner = {path.name.lower(): path for path in visible(folder) if path.is_dir()}
        halves = [
            next((inner[name] for name in names if name in inner), None)
            for names in (_TRAIN, _TEST)
        ]
        if halves[0] and (part := _pictures(halves[0])).labels:
            return [part, *(_pictures(half) for half in halves[1:] if half)]
        if (part := _pictures(folder)).labels:
            return [part]
        drawings = [path for path in visible(folder) if path.suffix.lower() == ".jsonl"]
        if not drawings:
            raise InkpropError(
                "it holds no IDX files, no .jsonl drawings and no folder of pictures for each class"
            )
    return [strokes_file.read_labelled(drawings)]


def _pictures(folder: Path) -> Part:
    paths, labels = [], []
    for class_folder in filter(Path.is_dir, visible(folder)):
        for path in sorted(class_folder.rglob("*")):
            hidden = any(name.startswith(".") for name in path.relative_to(class_folder).parts)
            if path.suffix.lower() in picture_file.suffixes() and not hidden and path.is_file():
                paths.append(path)
                labels.append(unicodedata.normalize("NFC", class_folder.name))
    return Part(paths, labels)
