"""The gradient of the loss on some samples: forward, compare, backward."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Integers, Pixels
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.losses import targets
from inkprop.model.nn.network import Network


class Share(NamedTuple):
    """A batch, or one core's part of it."""

    images: Pixels
    labels: Integers
    batch_size: int
    first: int  # the first layer that learns
    smoothing: float = 0.0
    mode: Mode = Mode(training=True)


class Outcome(NamedTuple):
    """How the network did on a share, before it learned from it."""

    loss: float  # summed over the samples
    right: int


def backpropagate(network: Network, share: Share) -> Outcome:
    """Fill `network.gradients` with this share's part of the batch's mean gradient."""
    t = targets(share.labels, network.classes, share.smoothing)
    x = network.input_for(share.images)
    z = network.forward(x, replace(share.mode), share.first)  # a copy, whose dice are fresh
    dz = network.loss.backward(z, t) / share.batch_size
    network.backward(dz, share.first)
    right = np.count_nonzero(z.argmax(axis=0) == share.labels)
    return Outcome(network.loss.forward(z, t), int(right))
