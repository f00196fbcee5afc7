"""The batches of a line network's run: generated lines, and between them the user's own."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import LINE_HEIGHT, Pixels
from inkprop.model.data.dataset import Samples
from inkprop.model.data.generated.lines import generate_lines
from inkprop.model.data.generated.rendering import padded_labels
from inkprop.model.data.line_augmentation import varied
from inkprop.model.data.line_set import LineSet
from inkprop.model.formats import SYMBOLS
from inkprop.model.ink.line_picture import LinePicture, dark_on_light

_EPOCH = 100_000  # lines
_ROUND = 1024  # lines that are made at a time, and sorted into batches by their width
_OWN_SHARE = 0.7  # of the batches, if the user has many lines
_LEAST_OWN_SHARE, _MANY = 0.25, 100  # fewer lines get a smaller share, or they repeat too often
_VALIDATION_BATCHES = 20
_WIDEST = 1024  # pixels; a longer line of the user's is made narrower


class LineFeed:
    """Each batch follows from the seed and its own number, so a run can resume anywhere."""

    def __init__(self, lines: LineSet | None, batch_size: int, seed: int) -> None:
        self._lines, self._seed = lines or LineSet("", [], []), seed
        self.epoch_size, self.batch_size = _EPOCH, min(batch_size, _ROUND)
        self.steps_per_epoch = -(-self.epoch_size // self.batch_size)
        self._per_round = max(_ROUND // self.batch_size, 2)
        share = np.interp(len(self._lines), [0, _MANY], [_LEAST_OWN_SHARE, _OWN_SHARE])
        self._own = max(1, int(share * self._per_round)) if lines else 0  # batches in a round
        self._pictures: dict[int, LinePicture] = {}

    @cached_property
    def validation(self) -> list[Samples]:
        """Generated lines that no run learns from."""
        return generate_lines(_VALIDATION_BATCHES, 32, np.random.default_rng((0, 0, 0)))

    def batches(self, start: int = 0) -> Iterator[Samples]:
        """Endless batches, from step `start` on."""
        first, skipped = divmod(start, self._per_round)
        for number in count(first):
            rng = np.random.default_rng((self._seed, 1, number))
            batches = generate_lines(self._per_round - self._own, self.batch_size, rng)
            if self._own:
                batches = _interleaved(self._own_batches(rng), batches)
            yield from batches[skipped:]
            skipped = 0

    def _own_batches(self, rng: np.random.Generator) -> list[Samples]:
        picks = np.resize(rng.permutation(len(self._lines)), self._own * self.batch_size).tolist()
        lines = [(self._varied(pick, rng), self._lines.texts[pick]) for pick in picks]
        lines.sort(key=lambda line: line[0].shape[1])
        parts = cores.chunks(len(lines), self.batch_size)
        return [_batch(lines[parts[k]]) for k in rng.permutation(len(parts))]

    def _varied(self, index: int, rng: np.random.Generator) -> Pixels:
        ink = self._lines.inks[index]
        if isinstance(ink, np.ndarray) and index not in self._pictures:
            self._pictures[index] = LinePicture(dark_on_light(ink))
        image = varied(self._pictures[index] if isinstance(ink, np.ndarray) else ink, rng)
        return image[:, :: -(-image.shape[1] // _WIDEST)]


def _batch(lines: list[tuple[Pixels, str]]) -> Samples:
    """The labels don't say where a symbol is, so it may be named in any column."""
    width = max(image.shape[1] for image, _ in lines)
    images = np.zeros((len(lines), LINE_HEIGHT, width), np.uint8)
    for target, (image, _) in zip(images, lines, strict=True):
        target[:, : image.shape[1]] = image
    labels = [[(SYMBOLS.index(s), 0, width) for s in text.replace(" ", "")] for _, text in lines]
    return Samples(images, padded_labels(labels, width))


def _interleaved(*lists: list[Samples]) -> list[Samples]:
    """One list, in which the batches of each are evenly spread."""
    placed = [((k + 0.5) / len(each), batch) for each in lists for k, batch in enumerate(each)]
    return [batch for _, batch in sorted(placed, key=lambda pair: pair[0])]
