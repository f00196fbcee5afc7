"""What a run learns from and is measured on: single symbols, or whole lines."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Integers
from inkprop.model.data.dataset import Dataset, Samples, hold_out
from inkprop.model.data.feed import Feed
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.mnist import mnist
from inkprop.model.formats import LINE_CLASSES, Preparation
from inkprop.model.nn.layer_text import reads_lines
from inkprop.model.nn.settings import Settings

_MOST_HELD_OUT = 0.1  # the share of the training part that validation may take
_EXAMPLES = 256
_DIRECTIONS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


@dataclass(eq=False)
class TrainingData(ABC):
    source: str  # a path, or empty for built-in data
    name: str
    classes: tuple[str, ...]
    preparation: Preparation
    fingerprint: int
    epoch_size: int
    batch_size: int
    validation: list[Samples]  # in groups of one image size
    test: list[Samples]

    @property
    def steps_per_epoch(self) -> int:
        return -(-self.epoch_size // self.batch_size)

    @abstractmethod
    def batches(self, start: int) -> Iterator[Samples]:
        """Endless batches, from step `start` on."""

    @abstractmethod
    def examples(self) -> Samples:
        """A few samples like those that are learned from, and always the same ones."""

    def matches(self, fingerprint: int) -> bool:
        return fingerprint == self.fingerprint


class SymbolData(TrainingData):
    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        self._dataset, train = dataset, dataset.train
        held = hold_out(train.labels, min(_MOST_HELD_OUT, settings.validation / len(train)))
        self._chosen = np.flatnonzero(~held)
        if settings.samples:
            self._chosen = self._chosen[_spread(train.labels[self._chosen])[: settings.samples]]
        self._feed = Feed(
            train,
            self._chosen,
            settings.batch_size,
            settings.augment,
            settings.styles,
            settings.seed,
        )
        validation, test = (
            [shifted(part, settings.shift)] if len(part) else []
            for part in (train[held], dataset.test)
        )
        super().__init__(
            source=dataset.source,
            name=dataset.name,
            classes=dataset.classes,
            preparation=dataset.preparation,
            fingerprint=dataset.fingerprint,
            epoch_size=self._feed.epoch_size,
            batch_size=self._feed.batch_size,
            validation=validation,
            test=test,
        )

    def batches(self, start: int) -> Iterator[Samples]:
        return self._feed.batches(start)

    def matches(self, fingerprint: int) -> bool:
        return self._dataset.matches(fingerprint)

    def examples(self) -> Samples:
        return self._dataset.train[np.random.default_rng(0).permutation(self._chosen)[:_EXAMPLES]]


class LineData(TrainingData):
    """Generated lines, with the user's own mixed in if there are any."""

    def __init__(self, settings: Settings, lines: LineSet | None) -> None:
        from inkprop.model.data.line_feed import LineFeed  # slow to import

        self._feed = feed = LineFeed(lines, settings.batch_size, settings.seed)
        validation = []
        if settings.validation:
            every = -(-sum(map(len, feed.validation)) // settings.validation)
            validation = feed.validation[::every]
        super().__init__(
            source=lines.source if lines else "",
            name=lines.name if lines else "generated lines",
            classes=LINE_CLASSES,
            preparation=Preparation.LINE,
            fingerprint=_fingerprint(lines) if lines else 0,
            epoch_size=settings.samples or feed.epoch_size,
            batch_size=feed.batch_size,
            validation=validation,
            test=[],
        )

    def batches(self, start: int) -> Iterator[Samples]:
        return self._feed.batches(start)

    def examples(self) -> Samples:
        return next(self.batches(0))


def training_data(settings: Settings, dataset: Dataset | LineSet | None) -> TrainingData:
    """No data set means MNIST, or for a line network, generated lines."""
    if isinstance(dataset, Dataset):
        return SymbolData(settings, dataset)
    return (
        LineData(settings, dataset)
        if reads_lines(settings.layers)
        else SymbolData(settings, mnist())
    )


def shifted(samples: Samples, pixels: int) -> Samples:
    """Each image moved right, down, left or up, in turn."""
    if not pixels:
        return samples
    _, height, width = samples.images.shape
    padded = np.pad(samples.images, ((0, 0), (pixels, pixels), (pixels, pixels)))
    images = np.empty_like(samples.images)
    for k, (top, left) in enumerate(pixels * (1 - _DIRECTIONS)):
        turn = slice(k, None, len(_DIRECTIONS))
        images[turn] = padded[turn, top : top + height, left : left + width]
    return Samples(images, samples.labels)


def _spread(labels: Integers) -> Integers:
    """A fixed random order in which each class has its share of any first N samples."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    counts = np.bincount(labels)
    rank = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return by_class[np.argsort(rank / np.repeat(counts, counts), kind="stable")]


def _fingerprint(lines: LineSet) -> int:
    checksum = zlib.crc32("\n".join(lines.texts).encode())
    for ink in lines.inks:
        for array in [ink] if isinstance(ink, np.ndarray) else ink:
            checksum = zlib.crc32(np.asarray(array).tobytes(), checksum)
    return checksum
