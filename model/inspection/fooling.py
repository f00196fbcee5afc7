"""Adversarial examples: gradient steps on the pixels, until the network gives another answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Pixels
from inkprop.model.nn.network import Network

MOST_STEPS = 150
_STOP_PROBABILITY = 0.9  # of the wanted class


class Push(NamedTuple):
    image: Pixels
    change: Floats  # from the first image, in grey levels
    probabilities: Floats

    @property
    def answer(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def largest_change(self) -> int:
        return int(np.abs(self.change).max())


@np.errstate(all="ignore")
@cores.one_blas_thread()
def push(
    network: Network, image: Pixels, wanted: int, check: Callable[[], object] = lambda: None
) -> list[Push]:
    """The image after 0, 1, 2 … steps. `check` is called at each, and may raise to cancel.

    A step moves each pixel by one grey level, in the direction that lowers the loss for the
    wanted class: x ← x − sign(∂L/∂x).
    """
    network, now, pushes = network.copy(), image, []
    for _ in range(MOST_STEPS + 1):
        check()
        z = network.forward(network.input_for(now[None]))
        probabilities = network.loss.probabilities(z)[:, 0]
        pushes.append(Push(now, now.astype(float) - image, probabilities))
        if not probabilities[wanted] < _STOP_PROBABILITY:
            break
        dx = network.input_gradient(network.loss.compare(z, np.array([wanted]))[1])
        now = np.clip(now - np.sign(np.nan_to_num(dx[:, 0, :, 0])), 0, 255).astype(np.uint8)
    return pushes
