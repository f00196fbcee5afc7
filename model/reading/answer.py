"""What was read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.data.source import Strokes
from inkprop.model.reading.box import Box

SURE = 0.65  # below this confidence, an answer is marked unsure
_CLOSE = 0.15  # a second reading this likely is worth showing


@dataclass(frozen=True, eq=False)
class Digit:
    """One symbol. With a model of other classes, it need not be a digit."""

    box: Box  # in the drawing's units, or the upright picture's pixels
    image: Pixels  # what the network saw
    probabilities: Floats
    classes: tuple[str, ...]
    before: str = ""  # a space or a newline, if it begins a number or a line
    strokes: Strokes = ()

    @property
    def digit(self) -> str:
        return self.classes[int(self.probabilities.argmax())]

    @property
    def confidence(self) -> float:
        return float(self.probabilities.max())

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE

    @property
    def second(self) -> tuple[str, float] | None:
        """The runner-up and its probability, where it is close."""
        index = int(np.argsort(self.probabilities)[-2])
        chance = float(self.probabilities[index])
        return (self.classes[index], chance) if chance >= _CLOSE else None

    def as_json(self) -> dict[str, Any]:
        second = self.second
        return {
            "digit": self.digit,
            "confidence": round(self.confidence, 5),
            "unsure": self.unsure,
            "box": list(self.box),
            "second": second and {"digit": second[0], "confidence": round(second[1], 5)},
        }


@dataclass(frozen=True, eq=False)
class Answer:
    digits: tuple[Digit, ...] = ()  # in reading order

    @property
    def text(self) -> str:
        return "".join(digit.before + digit.digit for digit in self.digits)

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "digits": [digit.as_json() for digit in self.digits]}
