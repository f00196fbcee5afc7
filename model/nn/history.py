"""A model's record of how it was trained."""

from dataclasses import dataclass, field
from pathlib import Path

from inkprop.model.nn.layer_text import reads_lines
from inkprop.model.nn.settings import Settings
from inkprop.model.nn.tally import Tally

FEW_TO_MEASURE = 200  # with fewer samples, chance alone moves an accuracy by several points


@dataclass(frozen=True)
class Point:
    """One point of the curves. The training figures are means since the point before."""

    step: int
    seconds: float
    loss: float
    accuracy: float
    validation_loss: float | None = None
    validation_accuracy: float | None = None


@dataclass(frozen=True)
class Change:
    """Something that the user changed during the run."""

    step: int
    seconds: float
    text: str


@dataclass(frozen=True)
class History:
    settings: Settings
    data: str  # the data set's path, or once finished only its name; empty for built-in data
    fingerprint: int  # tells whether it is still the same data
    steps: int  # in the whole run
    step: int = 0  # the steps that are done
    samples: int = 0
    seconds: float = 0.0
    curve: tuple[Point, ...] = ()
    changes: tuple[Change, ...] = ()
    test_accuracy: float | None = None
    validation_count: int | None = None  # format version 1 did not record these two
    test_count: int | None = None
    tally: Tally = field(default_factory=Tally)  # the batches since the last point
    first_step: int = 0  # where the schedule starts; later than 0 once epochs have been added
    blew_up_at: int | None = None  # the first step with a far higher loss than at the start
    diverged: bool = False
    pictures_only: bool = False  # whether it is the shipped line network, taught no drawings

    @property
    def finished(self) -> bool:
        return self.step >= self.steps

    @property
    def data_name(self) -> str:
        built_in = "generated lines" if reads_lines(self.settings.layers) else "MNIST"
        return Path(self.data).name or built_in

    @property
    def validation_accuracy(self) -> float | None:
        known = (point.validation_accuracy for point in reversed(self.curve))
        return next((accuracy for accuracy in known if accuracy is not None), None)

    @property
    def validation_is_rough(self) -> bool:
        return 0 < (self.validation_count or 0) < FEW_TO_MEASURE

    @property
    def validation_text(self) -> str:
        return accuracy_text(self.validation_accuracy, self.validation_count, decimals=1)

    @property
    def test_text(self) -> str:
        return accuracy_text(self.test_accuracy, self.test_count, decimals=2)

    def rate_at(self, step: int) -> float:
        """The learning rate for a step, counted from 0."""
        return self.settings.rate_at(max(step - self.first_step, 0), self.steps - self.first_step)


def accuracy_text(accuracy: float | None, count: int | None, decimals: int) -> str:
    """`98.6%`, or `18 of 20` where there are too few samples for a percentage."""
    if accuracy is None:
        return ""
    if count and count < FEW_TO_MEASURE:
        return f"{round(accuracy * count)} of {count}"
    return f"{accuracy:.{decimals}%}"
