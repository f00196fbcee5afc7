"""Chooses the reader for a data set's path."""

from pathlib import Path

from inkprop.model import limits
from inkprop.model.data.formats import csv_file, folders, idx, labels_file, npz, strokes_file
from inkprop.model.data.formats.source import RawSamples
from inkprop.model.errors import InkpropError, error_context


def read_splits(path: Path) -> list[RawSamples]:
    """The training split, then the test split if there is one. Neither is empty."""
    splits = _read(path)
    with error_context(path, "unreadable"):
        for raw in splits:
            if len(raw.items) != len(raw.labels):
                raise InkpropError(
                    f"it has {len(raw.items):,} images but {len(raw.labels):,} labels"
                )
        if not splits[0].labels:
            raise InkpropError(" ".join(["it has no samples.", *splits[0].remarks]))
        limits.require(sum(len(raw.labels) for raw in splits), limits.SAMPLES, "samples")
    return splits


def may_hold_texts(path: Path) -> bool:
    """Whether it is pictures with labels.csv, or drawings. This reads no samples."""
    with error_context(path, "unreadable"):
        if path.is_dir():
            return folders.has_texts(path)
        return path.suffix.lower() in strokes_file.SUFFIXES or labels_file.is_labels_file(path)


def _read(path: Path) -> list[RawSamples]:
    suffix = path.suffix.lower()
    with error_context(path, "unreadable"):
        path.stat()
        if not path.is_dir() and idx.is_idx_file(path):
            return idx.read_idx_set(path)
        lists_pictures = labels_file.is_labels_file(path)
    if path.is_dir():
        return folders.read_folder(path)
    if lists_pictures:
        return [labels_file.read_labels(path)]
    if suffix == ".npz":
        return npz.read_npz(path)
    if suffix in csv_file.SUFFIXES:
        return [csv_file.read_csv(path)]
    if suffix in strokes_file.SUFFIXES:
        return [RawSamples.of_texts(*strokes_file.read_labelled([path]))]
    advice = "; unpack this archive first" if suffix in (".zip", ".gz", ".tgz", ".tar") else ""
    raise InkpropError(f"{path}: a data set is a folder, or an .npz, .csv or .jsonl file{advice}")
