"""The gradient of the loss on a batch: forward, compare, backward."""

from typing import Protocol, Self

from inkprop.model.arrays import Integers, Pixels
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.network import Network
from inkprop.model.nn.tally import Tally


class Batch(Protocol):
    """Labelled images, such as `data.dataset.Samples`."""

    @property
    def images(self) -> Pixels: ...
    @property
    def labels(self) -> Integers: ...
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Self: ...


def backpropagate(
    network: Network, batch: Batch, mode: Mode, weight: float, smoothing: float = 0, first: int = 0
) -> Tally:
    """Fill `network.gradients`, from layer `first` on. Each sample's loss counts `weight` times."""
    z = network.forward(network.input_for(batch.images), mode, first)
    loss, dz = network.loss.compare(z, batch.labels, smoothing)
    network.backward(dz * weight, first)
    right = int(network.loss.right(z, batch.labels).sum())
    return Tally(loss, right, len(batch), network.loss.judged(batch.labels))
