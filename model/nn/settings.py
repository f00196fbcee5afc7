"""Everything that decides how a network is trained."""

from dataclasses import dataclass
from enum import StrEnum

from inkprop.model import limits
from inkprop.model.errors import InkpropError
from inkprop.model.nn.optimisers import OPTIMISERS


class Schedule(StrEnum):
    CONSTANT = "constant"
    ONE_CYCLE = "one-cycle"  # up in a straight line for a fifth of the run, then down to zero
    DECAY = "decay"  # down in a straight line from the start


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
    augment: float = 0.0  # how hard samples are distorted; 1 is the usual strength
    styles: float = 0.0  # the share of samples that are generated handwriting
    frozen: bool = False  # whether only the dense layers learn
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value, lowest, highest in (
            ("number of epochs", self.epochs, 1, limits.EPOCHS),
            ("batch size", self.batch_size, 1, limits.SAMPLES),
            ("seed", self.seed, 0, 2**32),
            ("learning rate", self.rate, 1e-12, 10**9),
            ("label smoothing", self.smoothing, 0, 0.9),
            ("weight decay", self.weight_decay, 0, 1),
            ("augmentation strength", self.augment, 0, 3),
            ("share of generated styles", self.styles, 0, 0.9),
        ):
            if not lowest <= value <= highest:
                raise InkpropError(f"the {name} must be from {lowest} to {highest:,}, not {value}")
        if self.optimiser not in OPTIMISERS:
            raise InkpropError(f"the optimiser must be one of {', '.join(OPTIMISERS)}")
        if self.schedule not in list(Schedule):
            raise InkpropError(f"the schedule must be one of {', '.join(Schedule)}")

    def rate_at(self, step: int, steps: int) -> float:
        """The learning rate for a step, counted from 0, in a run of `steps`."""
        done = (step + 0.5) / steps
        if self.schedule == Schedule.ONE_CYCLE:
            return self.rate * min(done / 0.2, (1 - done) / 0.8)
        return self.rate * (1 - done if self.schedule == Schedule.DECAY else 1)
