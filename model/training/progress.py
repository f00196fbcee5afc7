"""What a run reports while it trains."""

from enum import Enum, auto
from typing import NamedTuple

from inkprop.model.nn.history import History, Point


class Event(Enum):
    STEP = auto()  # the network has learned from one more batch
    POINT = auto()  # no new step, but a new point: the last before a change of settings
    SCORING = auto()  # a part of the validation or test samples is scored; nothing is new
    END = auto()  # the run is finished, and its history has the test accuracy


class Progress(NamedTuple):
    event: Event
    history: History
    epoch: float
    point: Point | None = None  # set when the curve has a new point

    @property
    def samples_per_second(self) -> float:
        return self.history.samples / max(self.history.seconds, 1e-9)

    @property
    def seconds_left(self) -> float:
        history = self.history
        return history.seconds * (history.steps - history.step) / max(history.step, 1)
