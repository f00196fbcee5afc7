"""A task so small that many trials take seconds: find which band of an image is bright."""

import math
from collections.abc import Callable

import numpy as np

from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.formats import Preparation
from inkprop.model.nn.initial_weights import fill_uniform
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.network import Network
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.experiments.experiment import Measure
from inkprop.model.training.run import Run

_GREY = 128  # of a bright pixel

SETTINGS = Settings(
    "conv10x3 relu pool2 conv20x2 relu pool2 dense20 relu dense3",
    epochs=500,
    batch_size=150,
    rate=0.1,
    optimiser="sgd",
    schedule=Schedule.CONSTANT,
    validation=0,
)


def bands(count: int, p: float, rng: np.random.Generator) -> Samples:
    """In class k, a pixel is bright with probability p in rows 4k to 4k + 3, and 1 − p outside."""
    labels = np.arange(count) % 3
    inside = (np.arange(12) // 4 == labels[:, None])[:, :, None]
    bright = rng.random((count, 12, 12)) < np.where(inside, p, 1 - p)
    return Samples(bright * np.uint8(_GREY), labels)


def _trial(settings: Settings) -> tuple[Run, Callable[[], float]]:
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

    def true_class_probability() -> float:
        z = network.outputs(test.images).astype(float)
        return float(network.loss.probabilities(z)[test.labels, np.arange(len(test))].mean())

    return Run(settings, dataset, start=network), true_class_probability


MEASURE = Measure("Mean probability given to the true class", tuple(range(0, 501, 5)), _trial)
