"""How well a network does on labelled samples."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Integers
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network
from inkprop.model.nn.tally import Tally
from inkprop.model.training.checks import require_type

_PART_BYTES, _PART_SAMPLES = 200 << 20, 1024  # for each core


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
        """How often each pair of a true class and an answer occurs."""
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


def score(
    network: Network, samples: Samples, report: Callable[[int], object] | None = None
) -> Evaluation:
    """`report` is called with the count done so far, and may raise to stop the work."""
    answers, confidences = np.empty(len(samples), np.intp), np.empty(len(samples))
    loss = 0.0
    for part, z in _outputs(network.frozen(), samples):
        with np.errstate(all="ignore"):
            loss += network.loss.compare(z, samples.labels[part])[0]
            answers[part], confidences[part] = network.loss.answers(z), network.loss.confidences(z)
        if report:
            report(part.stop)
    return Evaluation(samples, answers, confidences, loss / len(samples), network.classes)


def tallies(network: Network, groups: Iterable[Samples], smoothing: float = 0) -> Iterator[Tally]:
    """The loss and the right answers, a part at a time, for any kind of network."""
    frozen, loss = network.frozen(), network.loss
    for samples in groups:
        for part, z in _outputs(frozen, samples):
            labels = samples.labels[part]
            with np.errstate(all="ignore"):
                total, right = loss.compare(z, labels, smoothing)[0], loss.right(z, labels).sum()
            yield Tally(total, int(right), len(labels), loss.judged(labels))


def is_guessing(network: Network, samples: Samples) -> bool:
    """Whether the network gives one answer to everything, or is no better than chance."""
    z = network.outputs(samples.images)
    with np.errstate(all="ignore"):
        answers, right = network.loss.answers(z), network.loss.right(z, samples.labels)
    chance = 0 if network.reads_lines else 1 / network.classes
    return bool((answers == answers[0]).all() or right.mean() < 1.1 * chance + 0.02)


def _outputs(network: Network, samples: Samples) -> Iterator[tuple[slice, Floats]]:
    """In parts that take a few hundredths of a second, so that the caller can stop."""
    size = int(np.clip(_PART_BYTES // network.bytes_per_sample, 1, _PART_SAMPLES))
    for part in cores.chunks(len(samples), cores.COUNT * (size // 128 * 128 or size)):
        yield part, network.outputs(samples.images[part])


def samples_to_score(model: Model, dataset: Dataset) -> Samples:
    """The data set's own test part where it has one, and otherwise all of it."""
    whole = dataset.train + dataset.test if dataset.held_out else dataset.test
    return dataset.labelled_as(model.classes, whole)


def evaluate(model: Model, dataset: Dataset | None = None) -> Evaluation:
    """Score a model on a data set, by default on MNIST's test part."""
    require_type(model, Model, "a model from load_model()")
    dataset = mnist() if dataset is None else dataset
    require_type(dataset, Dataset, "a data set from load_dataset() or mnist()")
    if model.network.reads_lines:
        raise InkpropError(f"“{model.name}” is a line network; score it with evaluate_lines()")
    if not len(samples := samples_to_score(model, dataset)):
        raise InkpropError(f"{dataset.name} has no test samples")
    return score(model.network, samples)
