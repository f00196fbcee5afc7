"""One step of gradient descent: find the gradient, then move the weights against it."""

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.backpropagation import Batch, backpropagate
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.layers.dense import Dense
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimiser import Optimiser
from inkprop.model.nn.tally import Tally


class Descent:
    """Trains a network, one batch at a time.

    In `fine_tuning` there is no dropout, and batch normalisation keeps its averages.
    """

    def __init__(
        self,
        network: Network,
        optimiser: Optimiser,
        smoothing: float = 0.0,
        decay: float = 0.0,
        fine_tuning: bool = False,
    ) -> None:
        self.network, self.optimiser = network, optimiser
        self.smoothing, self.decay, self.fine_tuning = smoothing, decay, fine_tuning
        self.freeze_convolutions(False)

    def freeze_convolutions(self, frozen: bool) -> None:
        """When frozen, only the dense layers learn, or the output layer if there are none."""
        layers = self.network.layers
        learning = [index for index, layer in enumerate(layers) if layer.params]
        dense = [index for index in learning if isinstance(layers[index], Dense)]
        self.first = (dense or learning[-1:] if frozen else learning)[0]

    @np.errstate(all="ignore")  # a run that diverges is caught by its loss
    def step(self, batch: Batch, rate: float, number: int, seed: int = 0) -> Tally:
        """Learn from one batch, and return its loss. `number` counts the steps before this one."""
        mode = Mode(training=not self.fine_tuning, step=number, rate=rate, seed=(seed, number))
        tally = self.find_gradient(batch, mode)
        W, dW, memory = self.network.parameters, self.network.gradients, self.optimiser.memory
        start = self.network.offset(self.first)
        self.update(W[start:], dW[start:], memory[:, start:], rate, number + 1)
        return tally

    def find_gradient(self, batch: Batch, mode: Mode) -> Tally:
        """Fill `network.gradients` with the gradient of the batch's mean loss."""
        return backpropagate(self.network, batch, mode, 1 / len(batch), self.smoothing, self.first)

    def update(self, W: Floats, dW: Floats, memory: Floats, rate: float, t: int) -> None:
        """W ← W − η·λ·W − the optimiser's change, where λ is the weight decay."""
        if self.decay:
            W *= 1 - rate * self.decay
        W -= self.optimiser.change(dW, memory, rate, t)
