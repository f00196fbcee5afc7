"""Plain stochastic gradient descent."""

from inkprop.model.arrays import Floats
from inkprop.model.nn.optimiser import Optimiser, register


@register("sgd")
class SGD(Optimiser):
    """W ← W − η·dW"""

    usual_rate = 0.3

    def change(self, dW: Floats, memory: Floats, rate: float, t: int) -> Floats:
        dW *= rate
        return dW
