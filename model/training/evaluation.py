"""How well a network does on labelled samples."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Integers
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.mnist import mnist
from inkprop.model.nn.losses import targets
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network


@dataclass(frozen=True, eq=False)
class Evaluation:
    samples: Samples
    answers: Integers
    confidences: Floats
    loss: float
    classes: int

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.answers == self.samples.labels))

    def confusion(self) -> Counter[tuple[int, int]]:
        """How often each pair of a true class and an answer came up."""
        cells = np.unique(self.samples.labels * self.classes + self.answers, return_counts=True)
        return Counter({divmod(int(c), self.classes): int(n) for c, n in zip(*cells, strict=True)})

    def class_accuracies(self) -> list[float | None]:
        labels = self.samples.labels
        right = np.bincount(labels[self.answers == labels], minlength=self.classes)
        counts = np.bincount(labels, minlength=self.classes)
        return [float(r / n) if n else None for r, n in zip(right, counts, strict=True)]

    def mistakes(self) -> Integers:
        """The positions of the wrong answers, the most confident first."""
        return self._by_confidence(np.flatnonzero(self.answers != self.samples.labels))

    def answered(self, answer: int) -> Integers:
        """The positions of the samples that got this answer, the most confident first."""
        return self._by_confidence(np.flatnonzero(self.answers == answer))

    def _by_confidence(self, positions: Integers) -> Integers:
        return positions[np.argsort(-self.confidences[positions], kind="stable")]


def scoring(network: Network, samples: Samples, smoothing: float = 0) -> Iterator[int | Evaluation]:
    """Yields the count done every few hundredths of a second, and at last the `Evaluation`."""
    answers, confidences = np.empty(len(samples), np.intp), np.empty(len(samples))
    loss = 0.0
    size = int(np.clip((200 << 20) // network.bytes_per_sample, 1, 1024))
    for part in cores.chunks(len(samples), cores.COUNT * (size // 128 * 128 or size)):
        z = network.outputs(samples.images[part])
        with np.errstate(all="ignore"):
            y = network.loss.probabilities(z)
            t = targets(samples.labels[part], network.classes, smoothing)
            loss += network.loss.forward(z, t)
        answers[part], confidences[part] = y.argmax(axis=0), y.max(axis=0)
        yield part.stop
    yield Evaluation(samples, answers, confidences, loss / len(samples), network.classes)


def score(
    network: Network, samples: Samples, report: Callable[[int], object] | None = None
) -> Evaluation:
    """`report` hears the count done so far, and may raise to break off."""
    items = scoring(network, samples)
    while not isinstance(item := next(items), Evaluation):
        if report:
            report(item)
    return item


def samples_to_score(model: Model, dataset: Dataset) -> Samples:
    """The data set's own test part where it has one, and otherwise all of it."""
    whole = dataset.train + dataset.test if dataset.held_out else dataset.test
    return dataset.labelled_as(model.classes, whole)


def evaluate(model: Model, dataset: Dataset | None = None) -> Evaluation:
    """Score a model on a data set, by default on MNIST's test part."""
    return score(model.network, samples_to_score(model, dataset or mnist()))
