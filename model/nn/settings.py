"""Everything that decides how a network is trained."""

from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from inkprop.model import limits
from inkprop.model.errors import InkpropError

_WARM_UP = 0.2  # the share of a one-cycle schedule in which the rate rises


class Schedule(StrEnum):
    CONSTANT = "constant"
    ONE_CYCLE = "one-cycle"  # up in a straight line for a fifth of the run, then down to zero
    DECAY = "decay"  # down in a straight line from the start


class Range(NamedTuple):
    """The values that a number may have. It is a whole number if `lowest` is an int."""

    name: str
    lowest: float
    highest: float

    def checked(self, value: Any) -> Any:
        """`value` as Python's own int or float, which can be saved as JSON."""
        whole = isinstance(self.lowest, int)
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InkpropError(f"the {self.name} must be a number, not {value!r:.40}")
        number = int(value) if isinstance(value, Integral) else float(value)
        if not self.lowest <= number <= self.highest:
            span = f"from {self.lowest:g} to {self.highest:,.10g}"
            raise InkpropError(f"the {self.name} must be {span}, not {number}")
        if whole and number != int(number):
            raise InkpropError(f"the {self.name} must be a whole number, not {number}")
        return int(number) if whole else float(number)


RANGES = {
    "epochs": Range("number of epochs", 1, limits.EPOCHS),
    "batch_size": Range("batch size", 1, limits.SAMPLES),
    "rate": Range("learning rate", 1e-12, 1e9),
    "smoothing": Range("label smoothing", 0.0, 0.9),
    "weight_decay": Range("weight decay", 0.0, 1),
    "augment": Range("augmentation strength", 0.0, 3),
    "styles": Range("share of generated styles", 0.0, 0.9),
    "seed": Range("seed", 0, 2**32),
    "samples": Range("number of training samples", 1, limits.SAMPLES),
    "weight_scale": Range("scale of the initial weights", 0.0, 1000),
    "shift": Range("shift in pixels", 0, 10),
    "validation": Range("number of validation samples", 0, limits.SAMPLES),
}


@dataclass(frozen=True)
class Settings:
    layers: str
    epochs: int = 1
    batch_size: int = 128
    rate: float = 0.003  # the schedule's highest
    optimiser: str = "adam"
    schedule: Schedule = Schedule.ONE_CYCLE
    smoothing: float = 0.0  # the share of each target that is spread over all classes
    weight_decay: float = 0.0
    augment: float = 0.0  # how much samples are distorted; 1 is the usual strength
    styles: float = 0.0  # the share of samples that are generated handwriting
    frozen: bool = False  # whether only the dense layers learn
    seed: int = 0
    samples: int | None = None  # learn from this many only; for lines, the size of an epoch
    weight_scale: float = 1.0  # multiplies the initial weights
    shuffle_pixels: bool = False  # shuffle the pixels, in the same way in every image
    shift: int = 0  # move the validation and test images by this many pixels
    validation: int = 1500  # samples, or a tenth of the training part if that is fewer
    fine_tuning: bool = False  # no dropout, and normalisation keeps its averages

    def __post_init__(self) -> None:
        plain = {
            name: allowed.checked(getattr(self, name))
            for name, allowed in RANGES.items()
            if name != "samples" or self.samples is not None
        }
        for name in ("frozen", "shuffle_pixels", "fine_tuning"):
            value = getattr(self, name)
            if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
                raise InkpropError(f"{name} must be True or False, not {value!r:.40}")
            plain[name] = bool(value)
        if not isinstance(self.layers, str):
            raise InkpropError("the layers must be a text, such as “dense100 relu dense10”")
        if not isinstance(self.optimiser, str):
            raise InkpropError("the optimiser must be a name, such as “adam”")
        if not isinstance(self.schedule, str) or self.schedule not in list(Schedule):
            raise InkpropError(f"the schedule must be one of {', '.join(Schedule)}")
        vars(self).update(plain, schedule=Schedule(self.schedule))

    @property
    def network(self) -> str:
        """The layer text of the whole network, which shuffles the pixels itself."""
        return "shuffle " * self.shuffle_pixels + self.layers

    def rate_at(self, step: int, steps: int) -> float:
        """The learning rate for a step, counted from 0, in a schedule of `steps`."""
        done = (step + 0.5) / steps
        if self.schedule == Schedule.ONE_CYCLE:
            return self.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        return self.rate * (1 - done if self.schedule == Schedule.DECAY else 1)
