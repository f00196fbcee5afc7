"""RMSprop: each weight's step is divided by the usual size of its gradient."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.optimiser import Optimiser, register

DECAY, EPSILON = 0.9, 1e-8


@register("rmsprop")
class RMSprop(Optimiser):
    """v ← 0.9·v + 0.1·dW², then W ← W − η·dW / (√v + ε)"""

    usual_rate, slots = 0.001, 1

    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        (v,) = memory
        v[...] = DECAY * v + (1 - DECAY) * dW**2
        dW /= np.sqrt(v) + EPSILON
        return rate * dW
