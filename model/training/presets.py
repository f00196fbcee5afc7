"""Ready-made settings, and how they adapt to other data than MNIST."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from inkprop.model.data.dataset import Dataset
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn import layer_text
from inkprop.model.nn.settings import Schedule, Settings


class Preset(NamedTuple):
    purpose: str
    settings: Settings


_MLP = "dense1000 relu dense10"
_FEWEST_STEPS = 400

DEFAULT = "cnn"
PRESETS = {
    "cnn-quick": Preset(
        "A good convolutional network in a second or two.",
        Settings(
            "conv8x5 pool2 relu conv32x5 pool2 norm relu dense128 norm relu dense10",
            batch_size=64,
            rate=0.02,
            smoothing=0.05,
        ),
    ),
    "mlp-quick": Preset(
        "A good 784-1000-10 network in a few seconds.",
        Settings(_MLP, epochs=3, rate=0.005, smoothing=0.05),
    ),
    "cnn": Preset(
        "About half a minute. Distorted and generated samples teach it real drawings.",
        Settings(
            "conv12x5 pool2 relu conv48x5 pool2 norm relu dense256 norm relu dense10",
            epochs=10,
            rate=0.006,
            smoothing=0.01,
            weight_decay=0.1,
            augment=0.6,
            styles=0.25,
        ),
    ),
    "mlp": Preset(
        "About half a minute. The 784-1000-10 network, on distorted and generated samples.",
        Settings(
            _MLP, epochs=22, rate=0.002, smoothing=0.02, weight_decay=0.05, augment=0.9, styles=0.12
        ),
    ),
    "cnn-best": Preset(
        "Rebuilds the shipped CNN, in about half an hour.",
        Settings(
            "conv16x3 relu conv32x3 pool2 norm relu conv64x3 norm relu "
            "conv64x3 pool2 norm relu conv128x3 norm relu drop20 dense10",
            epochs=90,
            rate=0.003,
            smoothing=0.01,
            weight_decay=0.08,
            augment=0.85,
            styles=0.3,
        ),
    ),
    "mlp-best": Preset(
        "Rebuilds the shipped MLP, in about ten minutes.",
        Settings(
            _MLP,
            epochs=450,
            rate=0.001,
            smoothing=0.02,
            weight_decay=0.02,
            augment=1.1,
            styles=0.12,
        ),
    ),
    "textbook": Preset(
        "The classic derivation: sigmoids, half the squared error and plain gradient descent.",
        Settings(
            "dense1000 sigmoid dense10 sigmoid",
            epochs=10,
            batch_size=16,
            rate=0.3,
            optimiser="sgd",
            schedule=Schedule.CONSTANT,
        ),
    ),
}

_USUAL_RATES = {"sgd": 0.3, "momentum": 0.05, "adam": 0.003}


def preset(name: str = DEFAULT, dataset: Dataset | None = None, **overrides: Any) -> Settings:
    """A preset's settings, fitted to a data set, with any fields of `Settings` overridden."""
    if name not in PRESETS:
        raise InkpropError(f"there is no preset “{name}”; choose from {', '.join(PRESETS)}")
    settings = PRESETS[name].settings
    if dataset:
        # An epoch of a small set is only a few steps, too few to learn anything in.
        batches = math.ceil(len(dataset.train) / settings.batch_size)
        settings = replace(
            settings,
            layers=layer_text.with_outputs(settings.layers, len(dataset.classes)),
            epochs=max(settings.epochs, math.ceil(_FEWEST_STEPS / batches)),
            augment=settings.augment * (dataset.preparation == Preparation.HANDWRITING),
            styles=settings.styles * dataset.digits,
        )
    settings = with_optimiser(settings, overrides.get("optimiser", settings.optimiser))
    return replace(settings, **overrides)


def with_optimiser(settings: Settings, optimiser: str) -> Settings:
    """One optimiser's rate, and the weight decay that it scales, are far off for another."""
    if optimiser == settings.optimiser:
        return settings
    return replace(
        settings, optimiser=optimiser, rate=_USUAL_RATES.get(optimiser, 1), weight_decay=0
    )
