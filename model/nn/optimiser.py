"""What all optimisers have in common, and the list of their kinds."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError
from inkprop.model.nn.registry import Registry


class Optimiser(ABC):
    """A rule that turns the gradient into a change of the weights, separately for each weight."""

    usual_rate: ClassVar[float]  # the learning rate to begin with; every kind must give one
    slots: ClassVar[int] = 0  # how many numbers it remembers for each weight; they start at 0

    def __init_subclass__(cls) -> None:
        if not isinstance(getattr(cls, "usual_rate", None), int | float):
            raise InkpropError(f"{cls.__name__} needs a line such as “usual_rate = 0.01”")

    def __init__(self, size: int) -> None:
        self.memory: Floats = np.zeros((self.slots, size), np.float32)

    @abstractmethod
    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        """What to subtract from W at step t, counted from 1.

        It updates `memory`, a row for each slot, in place. It may write over dW.
        """


OPTIMISERS: Registry[Optimiser] = Registry(Optimiser)
register = OPTIMISERS.register
