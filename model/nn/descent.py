"""One step of gradient descent, shared between the cores."""

from itertools import count

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Integers, Pixels
from inkprop.model.nn.assistant import Assistant
from inkprop.model.nn.backpropagation import Outcome, Share, backpropagate
from inkprop.model.nn.convolution import Convolution
from inkprop.model.nn.dense import Dense
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import Optimiser

# With less to do than this, handing work to another core costs more than it saves.
_FEWEST_SAMPLES = 32
_FEWEST_BYTES = 2_500_000
_FEWEST_PARAMETERS = 100_000


class Descent:
    """Trains a network, one batch at a time. Close it afterwards.

    A convolutional network has few weights and much to do with each, so every core takes a share
    of the samples. A dense network is the reverse: its layers give every core a share of the
    units, whose weights then stay in that core's cache.
    """

    def __init__(
        self, network: Network, optimiser: Optimiser, smoothing: float = 0.0, decay: float = 0.0
    ) -> None:
        self.network, self.optimiser = network, optimiser
        self.smoothing, self.decay = smoothing, decay
        self._convolves = any(isinstance(layer, Convolution) for layer in network.layers)
        self.fine_tuning = False  # then there is no dropout, and normalisation keeps its averages
        self._assistants: list[Assistant] = []
        self._frozen: bool | None = None
        self.freeze_convolutions(False)

    def freeze_convolutions(self, frozen: bool) -> None:
        """When frozen, learning stops at the first dense layer."""
        if frozen == self._frozen:
            return
        self._frozen = frozen
        self._first = next(
            index
            for index, layer in enumerate(self.network.layers)
            if (isinstance(layer, Dense) if frozen else layer.params)
        )
        start = self.network.offset(self._first)
        parts = cores.split(self.network.parameters.size - start, _FEWEST_PARAMETERS)
        self._parts = [slice(start + part.start, start + part.stop) for part in parts]

    @np.errstate(all="ignore")  # a run that diverges is caught by its loss
    def step(
        self, images: Pixels, labels: Integers, rate: float, number: int, seed: int = 0
    ) -> Outcome:
        """Learn from one batch. `number` counts the steps before this one."""
        size = len(images)
        fewest = max(_FEWEST_SAMPLES, _FEWEST_BYTES // self.network.bytes_per_sample)
        modes = (Mode(not self.fine_tuning, step=number, seed=seed, share=k) for k in count())
        own, *others = (
            Share(images[part], labels[part], size, self._first, self.smoothing, next(modes))
            for part in cores.split(size, fewest if self._convolves else size)
        )
        while len(self._assistants) < len(others):
            self._assistants.append(Assistant(self.network))
        assistants = self._assistants[: len(others)]
        for assistant, share in zip(assistants, others, strict=True):
            assistant.begin(share)
        if assistants:
            with cores.alone():
                outcomes = [backpropagate(self.network, own)]
            outcomes += [assistant.finish() for assistant in assistants]
        else:
            outcomes = [backpropagate(self.network, own)]

        def update(part: slice) -> None:
            W, dW = self.network.parameters, self.network.gradients
            for assistant in assistants:
                dW[part] += assistant.gradients[part]
            if self.decay:
                W[part] *= 1 - rate * self.decay
            self.optimiser.update(W, dW, part, rate, number)

        cores.spread(update, self._parts)
        return Outcome(sum(o.loss for o in outcomes), sum(o.right for o in outcomes))

    def close(self) -> None:
        while self._assistants:
            self._assistants.pop().close()
