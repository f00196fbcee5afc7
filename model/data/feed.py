"""The batches of a run: shuffled, distorted, and mixed with generated handwriting."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Integers
from inkprop.model.data.dataset import Samples

_PIECE = 384  # samples that one core prepares at a time, few enough to stay in its cache
_ROUND = 3072  # samples prepared between two steps, few enough not to delay a pause
_GENERATED_AUGMENT = 0.7  # the distortion of generated samples, relative to that of real ones


class Feed:
    """Each batch depends only on the seed and its own number, so a run can resume anywhere."""

    def __init__(
        self,
        samples: Samples,
        chosen: Integers,
        batch_size: int,
        augment: float,
        styles: float,
        seed: int,
    ) -> None:
        """An epoch holds each of the `chosen` samples once, and generated ones in addition."""
        self._samples, self._chosen, self._augment, self._seed = samples, chosen, augment, seed
        self.epoch_size = round(len(chosen) / (1 - styles))
        self.batch_size = min(batch_size, self.epoch_size)
        self.steps_per_epoch = -(-self.epoch_size // self.batch_size)

    def batches(self, start: int = 0) -> Iterator[Samples]:
        """Endless batches, from step `start` on."""
        first_epoch, skipped = divmod(start, self.steps_per_epoch)
        size = self.batch_size
        per_round = max(1, _ROUND // size)
        for epoch in count(first_epoch):
            order = np.random.default_rng((self._seed, 1, epoch)).permutation(self.epoch_size)
            for part in cores.chunks(self.epoch_size, per_round * size)[skipped // per_round :]:
                samples = self._prepare(order[part], (self._seed, 2, epoch, part.start))
                for batch in cores.chunks(len(samples), size)[skipped % per_round :]:
                    yield samples[batch]
                skipped = 0

    def _prepare(self, slots: Integers, seed: tuple[int, ...]) -> Samples:
        """Slots past the last real sample are filled with generated ones."""
        real = slots < len(self._chosen)
        samples = self._samples[self._chosen.take(slots, mode="clip")]
        if real.all() and not self._augment:
            return samples
        from inkprop.model.data.generated import augmentation, styles  # slow to import

        def fill(piece: tuple[int, Integers]) -> None:
            number, places = piece
            rng = np.random.default_rng((*seed, number))
            if real[places[0]]:
                distorted = augmentation.distort(samples.images[places], self._augment, rng)
                samples.images[places] = distorted
            else:
                generated = styles.generate(len(places), rng)
                # Half are distorted like the real ones. Otherwise a network would learn each style
                # only for images that look generated.
                some = generated.images[: len(places) // 2 if self._augment else 0]
                some[...] = augmentation.distort(some, _GENERATED_AUGMENT * self._augment, rng)
                samples.images[places], samples.labels[places] = generated.images, generated.labels

        for places in (np.flatnonzero(real & bool(self._augment)), np.flatnonzero(~real)):
            if len(places):
                pieces = np.array_split(places, 2 * -(-len(places) // (2 * _PIECE)))
                cores.spread(fill, [(int(piece[0]), piece) for piece in pieces if len(piece)])
        return samples
