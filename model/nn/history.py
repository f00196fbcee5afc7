"""A model's record of how it was trained."""

from dataclasses import dataclass

from inkprop.model.nn.settings import Settings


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
    """Something that the user changed in mid-run."""

    step: int
    seconds: float
    text: str


@dataclass(frozen=True)
class History:
    settings: Settings
    data: str  # the data set's path, or once finished only its name; empty for MNIST
    fingerprint: int  # tells whether it is still the same data
    steps: int  # in the whole run
    step: int = 0  # of those, done
    samples: int = 0
    seconds: float = 0.0
    curve: tuple[Point, ...] = ()
    changes: tuple[Change, ...] = ()
    test_accuracy: float | None = None

    @property
    def finished(self) -> bool:
        return self.step >= self.steps

    @property
    def validation_accuracy(self) -> float | None:
        known = (point.validation_accuracy for point in reversed(self.curve))
        return next((accuracy for accuracy in known if accuracy is not None), None)
