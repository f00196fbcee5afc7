"""What all layers have in common.

Arrays keep the batch on their LAST axis: a vector layer sees (features, N), and an image layer
sees (H, C, W, N), that is rows, channels, columns, samples. Every operation then runs along
long unbroken stretches of memory. In a backward pass, `dv` means ∂loss/∂v.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Floats

Shape: TypeAlias = tuple[int, ...]
"""The shape of one sample: (features,) or (H, C, W)."""


@dataclass(frozen=True)
class Mode:
    """What a forward pass is for."""

    training: bool = False
    signal: bool = False  # convolve with scipy.signal, as for a drawing
    step: int = 0  # of training
    seed: int = 0
    share: int = 0  # which part of the batch this is

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng((self.seed, self.step, self.share))


BATCH = Mode()
DRAWING = Mode(signal=True)


class Layer(ABC):
    """One step of a network. `forward` keeps whatever `backward` will need."""

    def __init__(self, input_shape: Shape, output_shape: Shape | None = None) -> None:
        self.input_shape = input_shape
        self.output_shape = output_shape or input_shape
        self.word = ""  # its word in the layer text
        self.param_shapes: dict[str, Shape] = {}
        # The network fills these two, under the same keys, with views of its flat arrays.
        self.params: dict[str, Floats] = {}
        self.grads: dict[str, Floats] = {}
        self.statistics: dict[str, Floats] = {}  # measured rather than learned

    @abstractmethod
    def forward(self, x: Floats, mode: Mode) -> Floats:
        """The output y."""

    @abstractmethod
    def backward(self, dy: Floats) -> Floats:
        """dx, given dy."""

    def backward_params(self, dy: Floats) -> None:  # noqa: B027
        """Fill `grads`, given dy. It is apart from `backward` as the first layer needs no dx."""
