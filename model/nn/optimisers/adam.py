"""Adam."""

import math

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.optimiser import Optimiser, register


@register("adam")
class Adam(Optimiser):
    """W ← W − η·m̂ / (√v̂ + ε), where m̂ and v̂ are running means of dW and dW².

    We keep running sums, m ← β₁·m + dW and v ← β₂·v + dW², and divide by the total weight of
    their terms at the end. That is Kingma and Ba's rule, bias correction included, in fewer passes.
    """

    usual_rate, slots = 0.003, 2
    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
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
