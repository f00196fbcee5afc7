"""Adam: momentum, with each weight's step divided by the usual size of its gradient."""

import math

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.optimiser import Optimiser, register

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


@register("adam")
class Adam(Optimiser):
    """m ← β₁·m + dW and v ← β₂·v + dW², then W ← W − η·m̂ / (√v̂ + ε).

    The means m̂ and v̂ are the running sums m and v, each divided by the total weight of its terms.
    That is Kingma and Ba's rule, with its bias correction.
    """

    usual_rate, slots = 0.003, 2

    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        # Each result is written over dW. With new arrays, the update takes twice as long.
        m, v = memory
        m *= BETA1
        m += dW
        v *= BETA2
        v += np.square(dW, out=dW)
        m_weight, v_weight = total_weight(BETA1, t), total_weight(BETA2, t)
        spread = np.sqrt(v, out=dW)
        spread += EPSILON * math.sqrt(v_weight)  # (√v̂ + ε)·√v_weight
        step: Floats = np.divide(m, spread, out=dW)
        step *= rate * math.sqrt(v_weight) / m_weight
        return step


def total_weight(beta: float, t: int) -> float:
    """1 + β + β² + … for t terms."""
    return (1 - beta**t) / (1 - beta)
