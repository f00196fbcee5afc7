"""Data sets as folders: of IDX files, of drawings, or of pictures."""

import re
from dataclasses import replace
from pathlib import Path

from inkprop.model.data.formats import idx, labels_file, picture_file, strokes_file
from inkprop.model.data.formats.source import (
    Page,
    RawSamples,
    files_below,
    left_out,
    listed,
    tidy,
    visible,
)
from inkprop.model.errors import InkpropError, error_context

# Words in the names of the splits' folders, as in training_set, seg_test or valData.
_TRAIN, _TEST, _VALIDATION = (
    re.compile(f"(?<![a-z])({words})(sets?|data|images|imgs)?(?![a-z])")
    for words in ("train|training", "test|testing", "val|valid|validation|dev|eval|evaluation")
)


def read_folder(folder: Path) -> list[RawSamples]:
    """The training split, then the test split if there is one."""
    with error_context(folder, "unreadable"):
        folder = _unwrapped(folder)
        if idx.idx_sets(folder):
            return idx.read_idx_set(folder)
        labels = labels_file.labels_in(folder)
        splits = [] if labels else _splits(folder) or [_class_folders(folder)]
    if labels:
        return [labels_file.read_labels(labels)]
    if splits[0].labels:
        return splits
    if drawings := _drawing_files(folder):
        others = [path.name for path in visible(folder) if not _is_drawing_file(path)]
        remarks = left_out("files and folders that are not drawings", others)
        return [RawSamples.of_texts(*strokes_file.read_labelled(drawings), remarks)]
    raise InkpropError(
        f"{folder}: it holds no IDX files, no .jsonl drawings, no folder of pictures for each "
        "class, and no pictures with labels.csv"
    )


def has_texts(folder: Path) -> bool:
    """Whether it, or its training folder, holds a labels.csv or drawings."""
    folder = _unwrapped(folder)
    places = [folder, *map(_unwrapped, _named(folder, _TRAIN))]
    return any(map(labels_file.labels_in, places)) or bool(_drawing_files(folder))


def _named(folder: Path, word: re.Pattern[str]) -> list[Path]:
    return [path for path in visible(folder) if word.search(path.name.lower()) and path.is_dir()]


def _drawing_files(folder: Path) -> list[Path]:
    return list(filter(_is_drawing_file, visible(folder)))


def _is_drawing_file(path: Path) -> bool:
    return path.suffix.lower() in strokes_file.SUFFIXES


def _unwrapped(folder: Path) -> Path:
    """Unpacking an archive often puts the data set alone inside a second folder."""
    inside = visible(folder)
    if len(inside) != 1 or not (inner := inside[0]).is_dir() or inner.is_symlink():
        return folder
    pictures = any(map(picture_file.is_picture, visible(inner)))
    is_a_class = (pictures and not labels_file.labels_in(inner)) or inner.name.isdecimal()
    return folder if is_a_class else _unwrapped(inner)


def _splits(folder: Path) -> list[RawSamples]:
    """The splits in subfolders such as `train` and `test`. Empty if there is no `train`."""
    trains = _named(folder, _TRAIN)
    found = {path: raw for path in trains if (raw := _pictures(path)).labels}
    if len(found) > 1:
        raise InkpropError(
            f"it has several training folders ({listed([path.name for path in found])}); choose one"
        )
    if not found:
        return []
    for path in _named(folder, _TEST) + _named(folder, _VALIDATION):
        if len(found) == 1 and path not in trains and (raw := _pictures(path)).labels:
            found[path] = raw
    train, *test = found.values()
    used = " and ".join(path.name for path in found)
    beside = [path.name for path in visible(folder) if path not in found]
    others = left_out(f"files and folders other than {used}", beside)
    return [replace(train, remarks=[*others, *train.remarks]), *test]


def _pictures(split: Path) -> RawSamples:
    folder = _unwrapped(split)
    if labels := labels_file.labels_in(folder):
        return labels_file.read_labels(labels)
    return _class_folders(folder, split.parent)


def _class_folders(folder: Path, top: Path | None = None) -> RawSamples:
    """A subfolder for each class. In the remarks, paths are relative to `top`."""
    pages: list[Page] = []
    labels, loose, others, empty = [], [], [], []
    for entry in visible(folder):
        if not entry.is_dir():
            loose.append(entry)
            continue
        files = files_below(entry)
        others += [file for file in files if not picture_file.is_picture(file)]
        found = [
            Page(file, number)
            for file in filter(picture_file.is_picture, files)
            for number in picture_file.pages_of(file)
        ]
        pages += found
        labels += [tidy(entry.name)] * len(found)
        empty += [] if found else [entry]
    _require_classes_outermost([page.path.relative_to(folder).parts for page in pages])
    reasons = {
        "folders with no pictures": empty,
        "files that are not pictures": others,
        "files outside the class folders": loose,
    }
    remarks = [
        remark
        for reason, paths in reasons.items()
        for remark in left_out(reason, [p.relative_to(top or folder).as_posix() for p in paths])
    ]
    return RawSamples(pages, labels, remarks)


def _require_classes_outermost(paths: list[tuple[str, ...]]) -> None:
    """With monday/0 … monday/9 and tuesday/0 … tuesday/9, the days are unlikely to be classes."""
    if not paths or any(len(parts) < 3 for parts in paths):
        return
    pairs = {parts[:2] for parts in paths}
    outer, inner = (sorted({pair[level] for pair in pairs}) for level in (0, 1))
    symbols = all(len(name) == 1 or name.isdecimal() for name in outer)
    if len(pairs) == len(outer) * len(inner) and len(inner) > len(outer) and not symbols:
        raise InkpropError(
            f"each of its folders ({listed(outer)}) holds the same folders ({listed(inner)}), so "
            "either could be the classes. Put the pictures directly in a folder for each class, "
            "or call the outer folders train and test"
        )
