"""The gradient of the loss on a batch: forward, compare, backward."""

from typing import NamedTuple, Protocol, Self

from inkprop.model.arrays import Integers, Pixels
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.network import Network


class Batch(Protocol):
    """Labelled images. They may be made only when they are first asked for."""

    @property
    def images(self) -> Pixels: ...
    @property
    def labels(self) -> Integers: ...
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Self: ...


class Outcome(NamedTuple):
    """How the network did on a batch, before it learned from it."""

    loss: float  # summed over the samples
    right: int
    judged: int  # the samples that have a right answer


def backpropagate(
    network: Network, batch: Batch, mode: Mode, weight: float, smoothing: float = 0, first: int = 0
) -> Outcome:
    """Fill `network.gradients`, from layer `first` on. Each sample's loss counts `weight` times."""
    z = network.forward(network.input_for(batch.images), mode, first)
    loss, dz = network.loss.compare(z, batch.labels, smoothing)
    network.backward(dz * weight, first)
    right = int(network.loss.right(z, batch.labels).sum())
    return Outcome(loss, right, network.loss.judged(batch.labels))
