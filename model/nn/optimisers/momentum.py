"""Gradient descent with momentum."""

from inkprop.model.arrays import Floats
from inkprop.model.nn.optimiser import Optimiser, register


@register("momentum")
class Momentum(Optimiser):
    """v ← 0.9·v + dW, then W ← W − η·v"""

    usual_rate, slots = 0.05, 1

    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        v: Floats = memory[0]
        v *= 0.9
        v += dW
        return rate * v
