"""What all layers have in common, and the list of their kinds.

Arrays keep the batch on their LAST axis: a vector layer sees (features, N), and an image layer
sees (H, C, W, N), that is rows, channels, columns, samples. Every operation then runs along
long unbroken stretches of memory. In a backward pass, `dv` means ∂loss/∂v.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, TypeAlias, TypeVar

import numpy as np

from inkprop.model.arrays import Floats, Integers

Shape: TypeAlias = tuple[int, ...]
"""The shape of one sample: (features,) or (H, C, W)."""


@dataclass(frozen=True)
class Mode:
    """What a forward pass is for."""

    training: bool = False
    signal: bool = False  # convolve with scipy.signal, as for a drawing
    step: int = 0  # of training
    seed: tuple[int, ...] = (0,)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


BATCH = Mode()
DRAWING = Mode(signal=True)


class Layer(ABC):
    """One step of a network.

    `forward` comes first, and keeps whatever the backward pass will need. `backward` and
    `backward_params` follow in either order. None of them changes the array that it is given.
    The sizes in a layer's word, such as 8 and 5 in `conv8x5`, follow `input_shape` in `__init__`.
    """

    example: ClassVar[str] = ""  # its word with usual sizes, if it has any
    takes: ClassVar[Literal["image", "vector", "any"]] = "any"
    initial: ClassVar[dict[str, float]] = {}  # parameters start at 0, and "W" at random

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

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        """The (row, column) corners of the inputs that the outputs between two corners use."""
        return start, stop


KINDS: dict[str, type[Layer]] = {}
Kind = TypeVar("Kind", bound=type[Layer])


def register(word: str) -> Callable[[Kind], Kind]:
    """Make a kind of layer known by its word, everywhere that layers are named."""

    def add(kind: Kind) -> Kind:
        KINDS[word] = kind
        return kind

    return add
