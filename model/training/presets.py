"""Ready-made settings, and how they adapt to other data than MNIST."""

import math
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn import layer_text
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.checks import require_data, require_optimiser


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
            rate=0.02,
            smoothing=0.05,
        ),
    ),
    "mlp-quick": Preset(
        "A good 784-1000-10 network in a few seconds.",
        Settings(_MLP, epochs=3, rate=0.005, smoothing=0.05),
    ),
    "cnn": Preset(
        "About half a minute. Distorted and generated samples help it read real drawings.",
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
    "lines": Preset(
        "Rebuilds the shipped line network from generated lines, in up to an hour and a half.",
        Settings(
            "pad1 conv16x3 pool2 norm relu pad1 conv40x3 pool2 norm relu "
            "pad1 conv80x3 pool2x1 norm relu pad1 conv96x3 norm relu pad0x1 conv160x4x3 norm relu "
            "pad0x2 conv160x1x5 norm relu pad0x2 conv160x1x5 norm relu conv25x1 ctc",
            epochs=24,
            batch_size=64,
            rate=0.005,
            weight_decay=0.05,
        ),
    ),
}

_LABELS = {"batch_size": "batch", "weight_decay": "decay", "weight_scale": "initial weights ×"}


def preset(
    name: str = DEFAULT, dataset: Dataset | LineSet | None = None, **overrides: Any
) -> Settings:
    """A preset's settings, fitted to a data set, with any fields of `Settings` overridden."""
    if not isinstance(name, str) or name not in PRESETS:
        raise InkpropError(f"there is no preset “{name}”; choose from {', '.join(PRESETS)}")
    require_data(dataset)
    settings = PRESETS[name].settings
    if unknown := overrides.keys() - vars(settings).keys():
        known = ", ".join(vars(settings))
        raise InkpropError(f"there is no setting “{min(unknown)}”; choose from {known}")
    wanted = replace(settings, **overrides)
    if not layer_text.reads_lines(settings.layers):
        settings = _fitted(settings, dataset if isinstance(dataset, Dataset) else None, wanted)
    if wanted.optimiser != settings.optimiser:
        require_optimiser(wanted.optimiser)
        # One optimiser's rate, and the weight decay that it scales, are wrong for another.
        settings = replace(settings, rate=OPTIMISERS[wanted.optimiser].usual_rate, weight_decay=0)
    return replace(settings, **overrides)


def _fitted(settings: Settings, dataset: Dataset | None, wanted: Settings) -> Settings:
    if dataset:
        settings = replace(
            settings,
            layers=layer_text.with_outputs(settings.layers, len(dataset.classes)),
            augment=settings.augment * (dataset.preparation == Preparation.HANDWRITING),
            styles=settings.styles * dataset.digits,
        )
    if wanted.samples:  # generated styles would be further samples
        settings = replace(settings, styles=0)
    if sizes := [size for size in (dataset and len(dataset.train), wanted.samples) if size]:
        # An epoch of a small set is only a few steps, too few to learn anything in.
        batches = math.ceil(min(sizes) / settings.batch_size)
        settings = replace(settings, epochs=max(settings.epochs, -(-_FEWEST_STEPS // batches)))
    return settings


def edits(name: str, dataset: Dataset | LineSet | None, settings: Settings) -> dict[str, Any]:
    """The fewest overrides that turn a preset into these settings."""
    usual = preset(name, dataset)
    # Other settings are derived from these two.
    leading = {k: v for k in ("optimiser", "samples") if (v := vars(settings)[k]) != vars(usual)[k]}
    usual = preset(name, dataset, **leading)
    return leading | {k: value for k, value in vars(settings).items() if value != vars(usual)[k]}


def run_name(name: str, dataset: Dataset | LineSet | None, settings: Settings) -> str:
    """The preset, the data, and how the settings differ: `cnn on shapes, rate 0.1, seed 2`."""
    title = f"{name} on {dataset.name}" if dataset and dataset.source else name
    return ", ".join(filter(None, (title, changes_text(name, dataset, settings))))


def changes_text(name: str, dataset: Dataset | LineSet | None, settings: Settings) -> str:
    return ", ".join(starmap(_edit_text, edits(name, dataset, settings).items()))


def _edit_text(name: str, value: Any) -> str:
    label = _LABELS.get(name, name.replace("_", " "))
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return label if value else f"not {label}"
    if name in ("epochs", "samples"):
        return f"{value} {name.removesuffix('s' * (value == 1))}"
    return f"{label} {value:.10g}".replace("× ", "×")


def longer_name(name: str, added_epochs: int) -> str:
    return f"{name}, +{_edit_text('epochs', added_epochs)}" if added_epochs else name
