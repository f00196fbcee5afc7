"""Classic experiments, run by the same loop as any other training."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn.initial_weights import fill_uniform
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.network import Network
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run

MOST_TRIALS = 1000


class Measurement(NamedTuple):
    curve: str
    trial: int
    epoch: float
    value: float


@dataclass(frozen=True)
class Experiment:
    title: str
    notice: str  # what to look for
    measure: str  # the name of what is plotted
    curves: dict[str, Settings]
    epochs: tuple[float, ...]  # when it is measured
    trials: int
    setup: Callable[[Settings], tuple[Run, Callable[[], float]]]  # a trial, and its measure

    def measurements(self, trials: int | None = None) -> Generator[Measurement | None, None, None]:
        """Runs it. Between measurements it yields None, so that the caller can stop at once."""
        trials = self.trials if trials is None else trials
        if not 1 <= trials <= MOST_TRIALS:
            raise InkpropError(f"the number of trials must be from 1 to {MOST_TRIALS}")
        for trial in range(trials):
            for name, settings in self.curves.items():
                run, measure = self.setup(replace(settings, seed=trial))
                with closing(run.progress()) as steps:
                    for epoch in self.epochs:
                        while run.history.samples < epoch * run.data.epoch_size - 1e-6:
                            next(steps)
                            yield None
                        yield Measurement(name, trial, epoch, measure())


class Results:
    """Each curve's trials, as they come in."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.trials: dict[str, list[list[float]]] = {name: [] for name in experiment.curves}

    def add(self, measurement: Measurement) -> None:
        trials = self.trials[measurement.curve]
        if measurement.trial == len(trials):
            trials.append([])
        trials[-1].append(measurement.value)

    def mean(self, curve: str) -> list[float]:
        """Over the finished trials; empty until there is one."""
        done = [t for t in self.trials[curve] if len(t) == len(self.experiment.epochs)]
        return [math.fsum(values) / len(done) for values in zip(*done, strict=True)]


def bands(count: int, p: float, rng: np.random.Generator) -> Samples:
    """The toy task. Class k owns rows 4k to 4k + 3, where a pixel is lit with probability p."""
    labels = np.arange(count) % 3
    inside = (np.arange(12) // 4 == labels[:, None])[:, :, None]
    lit = rng.random((count, 12, 12)) < np.where(inside, p, 1 - p)
    return Samples(lit * np.float32(255 / 2), labels)  # type: ignore[arg-type]  # exactly 0.5


def _toy_trial(settings: Settings) -> tuple[Run, Callable[[], float]]:
    rng = np.random.default_rng(settings.seed)
    train, test = bands(150, 0.95, rng), bands(30, 0.90, rng)
    network = Network(settings.layers, side=12)
    *convolutions, hidden, _ = (layer for layer in network.layers if layer.params)
    for layer in convolutions:
        assert isinstance(layer, Convolution)
        filters, channels, k, _ = layer.params["W"].shape
        fill_uniform(layer.params["W"], math.sqrt(6 / (k * k * (channels + filters / 4))), rng)
    fill_uniform(hidden.params["W"], 1 / 80, rng)
    dataset = Dataset("bands", ("0", "1", "2"), Preparation.PLAIN, train, test)

    def belief_in_truth() -> float:
        z = network.outputs(test.images).astype(float)
        return float(network.loss.probabilities(z)[test.labels, np.arange(len(test))].mean())

    return Run(replace(settings, validation=0), dataset, start=network), belief_in_truth


def _mnist_trial(settings: Settings) -> tuple[Run, Callable[[], float]]:
    run = Run(settings, mnist())
    return run, lambda: score(run.network, run.data.validation[0]).accuracy


_TOY = Settings(
    "conv10x3 relu pool2 conv20x2 relu pool2 dense20 relu dense3",
    epochs=500,
    batch_size=150,
    rate=0.1,
    optimiser="sgd",
    schedule=Schedule.CONSTANT,
)
_FROZEN = replace(_TOY, frozen=True)
_TOY_EPOCHS = tuple(range(0, 501, 5))
_BELIEF = "Mean probability given to the true class"

EXPERIMENTS = {
    "frozen-filters": Experiment(
        "Do the filters need to learn?",
        "Each 12×12 image has a noisy band in one of three places. Both networks start at 1/3, "
        "knowing nothing. With its random filters frozen, the network still gets there, since "
        "the dense layers can learn from almost any features. When the error also flows back "
        "into the filters, it gets there far sooner. So a network that learns proves little "
        "about its convolutions' backward pass.",
        _BELIEF,
        {"frozen": _FROZEN, "learned": _TOY},
        _TOY_EPOCHS,
        10,
        _toy_trial,
    ),
    "learning-rates": Experiment(
        "How much does the learning rate matter?",
        "The same task, with frozen filters. Every curve is flat at first, because the output "
        "weights start at zero and pass back almost no error. Doubling the rate about halves "
        "that wait. The schedule starts at 0.5 and falls to zero: long strides to leave the "
        "plateau, and short ones to settle.",
        _BELIEF,
        {str(rate): replace(_FROZEN, rate=rate) for rate in (0.05, 0.1, 0.2)}
        | {"schedule": replace(_FROZEN, rate=0.5, schedule=Schedule.DECAY)},
        _TOY_EPOCHS,
        10,
        _toy_trial,
    ),
    "mlp-vs-cnn": Experiment(
        "Three networks, the same samples",
        "Each sees MNIST once. The textbook network and the MLP have the same 795,010 weights; "
        "ReLU, cross-entropy and Adam make the difference between them. The CNN has a tenth as "
        "many and beats both, because each filter is used at every place in the image.",
        "Validation accuracy",
        {
            "textbook": preset("textbook", epochs=1),
            "mlp": preset("mlp-quick", epochs=1),
            "cnn": preset("cnn-quick", epochs=1),
        },
        tuple(step / 20 for step in range(21)),
        3,
        _mnist_trial,
    ),
}
