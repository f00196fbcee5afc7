"""What all layers have in common, and the list of their kinds.

Arrays keep the batch on their LAST axis: a vector layer sees (features, N), and an image layer
sees (H, C, W, N), that is rows, channels, columns, samples. Every operation then runs along
long, contiguous blocks of memory. In a backward pass, `dv` means ∂loss/∂v.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.errors import InkpropError
from inkprop.model.nn.formulas import Formulas, Place, marked
from inkprop.model.nn.registry import Registry

Shape: TypeAlias = tuple[int, ...]
"""The shape of one sample: (features,) or (H, C, W)."""


@dataclass(frozen=True)
class Mode:
    """What a forward pass is for."""

    training: bool = False
    signal: bool = False  # convolve with scipy.signal, as for a drawing
    step: int = 0  # of training
    rate: float = 0.0  # that step's learning rate
    seed: tuple[int, ...] = (0,)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


BATCH = Mode()
DRAWING = Mode(signal=True)


class Operator(NamedTuple):
    """One node of an ONNX graph."""

    name: str
    constants: Sequence[Floats | Integers] = ()  # its inputs after the first
    attributes: Mapping[str, object] = {}


class Layer(ABC):
    """One step of a network.

    `forward` comes first, and keeps whatever the backward pass will need. `backward` and
    `backward_params` follow in either order. None of them changes the array that it is given.
    The sizes in a layer's word, such as 8 and 5 in `conv8x5`, follow `input_shape` in `__init__`.
    """

    example: ClassVar[str] = ""  # its word with usual sizes, if it has any
    purpose: ClassVar[str] = ""  # a few words for the layer editor's menu
    takes: ClassVar[Literal["image", "vector", "any"]] = "any"
    only_moves: ClassVar[bool] = False  # whether, outside training, it computes nothing
    any_width: ClassVar[bool] = True  # as a line network needs
    smallest_size: ClassVar[int] = 1

    def __init__(self, input_shape: Shape, output_shape: Shape | None = None) -> None:
        self.input_shape = input_shape
        self.output_shape = output_shape or input_shape
        self.word = ""  # its word in the layer text
        self.param_shapes: dict[str, Shape] = {}
        self.initial: dict[str, float] = {}  # other parameters start at 0, and "W" at random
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
        """Fill `grads`, given dy. It is a separate method because the first layer needs no dx."""

    # The rest describes the layer to the Inspect page and to the ONNX export.

    def receptive_field(self, start: Integers, stop: Integers) -> tuple[Integers, Integers]:
        """The (row, column) corners of the inputs that the outputs between two corners use."""
        return start, stop

    def formulas(self) -> Formulas:
        """By default, the first line of the class's docstring is the formula."""
        first, _, rest = inspect.cleandoc(type(self).__doc__ or "y = f(x)").partition("\n")
        return Formulas(first, " ".join(rest.split()))

    def with_numbers(self, x: Floats, at: Place, lit: Mask) -> str:
        """The formula for the output `at`, filled in from one sample's x, (C, H, W) or (inputs,).

        `lit` marks the input that the user has selected, if any.
        """
        shown = [marked(value, lit=True) for value in x[lit]]
        if self.output_shape == self.input_shape and not shown:
            shown = [marked(x[at])]
        return f"{self.word}({', '.join(shown) or '…'})"

    def slope_with_numbers(self, x: Floats, at: Place) -> str:
        """The same for ∂y/∂x at the input `at`, if it needs any arithmetic."""
        return ""

    def onnx(self) -> list[Operator]:
        raise InkpropError(f"“{self.word}” cannot be exported until its class has a method onnx")


KINDS: Registry[Layer] = Registry(Layer)
register = KINDS.register
