"""What all optimisers have in common, and the list of their kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, TypeVar

import numpy as np

from inkprop.model.arrays import Floats


class Optimiser(ABC):
    """A rule that turns the gradient into a change of the weights, each weight by itself."""

    usual_rate: ClassVar[float]
    slots: ClassVar[int] = 0  # how many numbers it remembers for each weight; they start at 0

    def __init__(self, size: int) -> None:
        self.memory: Floats = np.zeros((self.slots, size), np.float32)

    @abstractmethod
    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        """What to subtract from W at step t, counted from 1.

        It updates `memory`, a row for each slot, in place. It may write over dW.
        """


OPTIMISERS: dict[str, type[Optimiser]] = {}
Kind = TypeVar("Kind", bound=type[Optimiser])


def register(word: str) -> Callable[[Kind], Kind]:
    """Make a kind of optimiser known by its word, everywhere that one is chosen."""

    def add(kind: Kind) -> Kind:
        OPTIMISERS[word] = kind
        return kind

    return add
