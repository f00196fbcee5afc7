"""Labelled samples, ready for a network."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from inkprop.model.arrays import Integers, Mask, Pixels
from inkprop.model.data.formats.source import listed
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation

NO_CLASS = -1
"""The label of generated ink that is none of the classes."""

FEW = 10  # training samples; a class with fewer gets a warning
_COMPLETE = 1 << 32  # smaller fingerprints are from format version 1, and cover 1,000 images


@dataclass(frozen=True, eq=False)
class Samples:
    images: Pixels  # (N, 28, 28)
    labels: Integers  # (N,), positions in the data set's classes

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: slice | Integers | Mask) -> "Samples":
        return Samples(self.images[which], self.labels[which])

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(np.vstack([self.images, other.images]), np.r_[self.labels, other.labels])


@dataclass(frozen=True, eq=False)
class Dataset:
    source: str  # an absolute path, or empty for MNIST
    classes: tuple[str, ...]
    preparation: Preparation
    train: Samples
    test: Samples
    held_out: bool = False  # whether Inkprop chose the test part, because the source had none
    digits: bool = False  # whether it is handwritten 0 to 9, so that generated digits can be added
    remarks: tuple[str, ...] = ()  # what was left out of the source or changed, and why

    @property
    def name(self) -> str:
        return Path(self.source).name or "MNIST"

    @cached_property
    def fingerprint(self) -> int:
        """Changes with any class name, label or pixel."""
        checksum = zlib.crc32(json.dumps(self.classes).encode())
        for samples in (self.train, self.test):
            checksum = _checksum(samples.images, samples.labels, checksum)
        return _COMPLETE + checksum

    def matches(self, fingerprint: int) -> bool:
        """Whether a run that stored this fingerprint was trained on this data."""
        if fingerprint >= _COMPLETE:
            return fingerprint == self.fingerprint
        spread = self.train.images[:: 1 + len(self.train) // 1000]
        return fingerprint == _checksum(spread, self.train.labels)

    def counts(self, samples: Samples) -> Integers:
        return np.bincount(samples.labels, minlength=len(self.classes))

    def notes(self) -> list[str]:
        """What someone should know before they train on this."""
        notes = list(self.remarks)
        if self.held_out:
            notes.append(
                f"{self.name} has no test part, so {len(self.test):,} samples are held out as one: "
                "the same share of each class, and the same samples every time."
            )
        counts = zip(self.classes, self.counts(self.train), strict=True)
        if few := [f"“{name}” ({count})" for name, count in counts if count < FEW]:
            notes.append(f"Too few training samples (under {FEW}) to learn well: {listed(few)}.")
        return notes

    def labelled_as(self, classes: tuple[str, ...], samples: Samples) -> Samples:
        """Some of these samples, with labels that are positions in a model's `classes`."""
        position = {name: index for index, name in enumerate(classes)}
        labels = np.array([position.get(name, NO_CLASS) for name in self.classes])[samples.labels]
        if (labels == NO_CLASS).any():
            unknown = self.classes[samples.labels[labels.argmin()]]
            known = listed(classes, 12)
            raise InkpropError(
                f"{self.name} has the class “{unknown}”, but the model knows only {known}"
            )
        return Samples(samples.images, labels)


def _checksum(images: Pixels, labels: Integers, start: int = 0) -> int:
    pixels = np.ascontiguousarray(images).data
    return zlib.crc32(labels.astype("<i8").tobytes(), zlib.crc32(pixels, start))


def hold_out(labels: Integers, share: float) -> Mask:
    """Mark `share` of each class, the same samples every time, and never a class's only one."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    held = np.zeros(len(labels), bool)
    for members in np.split(by_class, np.cumsum(np.bincount(labels))[:-1]):
        if share and len(members) > 1:
            held[members[: max(1, round(share * len(members)))]] = True
    return held
