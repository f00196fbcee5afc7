"""The batches of a line network's run: generated lines, with the user's own mixed in."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from inkprop.model.arrays import LINE_HEIGHT, Pixels
from inkprop.model.data.dataset import Samples
from inkprop.model.data.generated.lines import generate_lines, padded_labels
from inkprop.model.data.line_set import LineSet
from inkprop.model.formats import SYMBOLS
from inkprop.model.ink.line_frame import STRETCH, View, frame_strokes
from inkprop.model.ink.line_picture import LinePicture, dark_on_light

_EPOCH = 100_000  # lines
_ROUND = 1024  # lines that are made at a time, and sorted into batches by their width
_OWN_SHARE = 0.5  # of a batch, if the user has lines
_LEAST_OWN = 30  # with fewer lines, each would be repeated too often to fill that share
_VALIDATION_BATCHES = 20
_WIDEST = 1024  # pixels; a longer line of the user's is squeezed


class LineFeed:
    """Each batch follows from the seed and its own number, so a run can resume anywhere."""

    def __init__(self, lines: LineSet | None, batch_size: int, seed: int) -> None:
        self._lines, self._seed = lines, seed
        self.epoch_size, self.batch_size = _EPOCH, min(batch_size, _ROUND)
        self.steps_per_epoch = -(-self.epoch_size // self.batch_size)
        share = _OWN_SHARE * min(1, max(len(lines) / _LEAST_OWN, 0.25)) if lines else 0
        self._own = int(share * self.batch_size)
        self._pictures: dict[int, LinePicture] = {}

    @cached_property
    def validation(self) -> list[Samples]:
        """Generated lines that no run learns from."""
        return generate_lines(_VALIDATION_BATCHES, 32, np.random.default_rng((0, 0, 0)))

    def batches(self, start: int = 0) -> Iterator[Samples]:
        """Endless batches, from step `start` on."""
        per_round = _ROUND // self.batch_size
        first, skipped = divmod(start, per_round)
        for number in count(first):
            rng = np.random.default_rng((self._seed, 1, number))
            batches = generate_lines(per_round, self.batch_size - self._own, rng)
            if self._own:
                batches = self._mixed(batches, rng)
            yield from batches[skipped:]
            skipped = 0

    def _mixed(self, generated: list[Samples], rng: np.random.Generator) -> list[Samples]:
        """The widest of the user's lines join the widest batch, and so on."""
        assert self._lines
        wanted = len(generated) * self._own
        picks = np.resize(rng.permutation(len(self._lines)), wanted).tolist()
        own = [
            (self._varied(pick, rng), self._lines.texts[pick].replace(" ", "")) for pick in picks
        ]
        own.sort(key=lambda line: line[0].shape[1])
        ranks = np.argsort(np.argsort([batch.images.shape[2] for batch in generated]))
        batches = []
        for batch, rank in zip(generated, ranks, strict=True):
            images, texts = zip(*own[rank * self._own :][: self._own], strict=True)
            width = max(batch.images.shape[2], images[-1].shape[1])
            labels = [[(SYMBOLS.index(symbol), 0, width) for symbol in text] for text in texts]
            labels += [[tuple(s) for s in row if s[0] >= 0] for row in batch.labels.tolist()]
            padded = np.zeros((self.batch_size, LINE_HEIGHT, width), np.uint8)
            for target, image in zip(padded, [*images, *batch.images], strict=True):
                target[:, : image.shape[1]] = image
            batches.append(
                Samples(padded, padded_labels(labels, width))[rng.permutation(len(padded))]
            )
        return batches

    def _varied(self, index: int, rng: np.random.Generator) -> Pixels:
        """One of the user's lines, a little different each time."""
        assert self._lines
        ink = self._lines.inks[index]
        view = View(rng.uniform(0.62, 0.95), STRETCH * rng.uniform(0.8, 1.3), rng.normal(0, 0.15))
        if not isinstance(ink, np.ndarray):
            image = frame_strokes(ink, view).image
        else:
            if index not in self._pictures:
                self._pictures[index] = LinePicture(dark_on_light(ink))
            shade = self._pictures[index].framed(view).image / np.float32(255)
            shade = np.roll(shade, rng.integers(-1, 2), axis=0) ** np.float32(rng.uniform(0.8, 1.4))
            image = (shade * rng.uniform(200, 300)).clip(0, 255).astype(np.uint8)
        return image[:, :: -(-image.shape[1] // _WIDEST)]
