"""Rules that turn a gradient into a step.

Each works in place on any stretch of the network's flat parameter array, so that cores can share
it, and uses the gradient as scratch space: a temporary array costs as much as the arithmetic.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from inkprop.model.arrays import Floats


class Optimiser(ABC):
    slots = 0  # how many numbers it remembers for each parameter

    def __init__(self, size: int) -> None:
        self.memory: Floats = np.zeros((self.slots, size), np.float32)

    def update(self, W: Floats, dW: Floats, part: slice, rate: float, step: int) -> None:
        """Move `W[part]` against `dW[part]`, and spoil the latter. Steps count from 0."""
        memory = self.memory[:, part]
        if step % 128 == 127:
            # An idle weight's memory decays into denormal numbers, which are very slow.
            memory *= np.abs(memory) > 1e-25
        W[part] -= self._change(dW[part], memory, rate, step + 1)

    @abstractmethod
    def _change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        """What to subtract from W at step t."""


class SGD(Optimiser):
    """W ← W − η·dW"""

    def _change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        dW *= rate
        return dW


class Momentum(Optimiser):
    """v ← 0.9·v + dW, then W ← W − η·v"""

    slots = 1

    def _change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        (v,) = memory
        v *= 0.9
        v += dW
        np.multiply(v, rate, out=dW)
        return dW


class Adam(Optimiser):
    """W ← W − η·m̂ / (√v̂ + ε), where m̂ and v̂ are running means of dW and dW².

    We keep running sums, m ← β₁·m + dW and v ← β₂·v + dW², and divide by the total weight of
    their terms at the end. That is Kingma and Ba's rule, bias correction included, in fewer passes.
    """

    slots = 2
    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

    def _change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        m, v = memory
        m *= self.BETA1
        m += dW
        v *= self.BETA2
        v += np.square(dW, out=dW)
        m_weight = (1 - self.BETA1**t) / (1 - self.BETA1)
        v_weight = math.sqrt((1 - self.BETA2**t) / (1 - self.BETA2))
        np.sqrt(v, out=dW)
        dW += self.EPSILON * v_weight
        np.divide(m, dW, out=dW)
        dW *= rate * v_weight / m_weight
        return dW


OPTIMISERS: dict[str, type[Optimiser]] = {"sgd": SGD, "momentum": Momentum, "adam": Adam}
