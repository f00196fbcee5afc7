"""Parses a text such as `conv8x5 pool2 relu dense10` into layers, or explains its error."""

import inspect
import math
import re
from collections.abc import Iterator
from functools import cache

from inkprop.model import limits
from inkprop.model.arrays import LINE_HEIGHT, SIDE
from inkprop.model.errors import InkpropError
from inkprop.model.nn.layer import KINDS, Layer, Shape
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.flatten import Flatten

LINE_WIDTH = 256  # a line network takes any width; its shapes and memory are given for this one
_WORD = re.compile(r"([a-z_]+)(\d{1,15}(?:[x×]\d{1,15})*)?")


class LayerError(InkpropError):
    """An impossible network. `position` counts the words of its text from 0."""

    def __init__(self, position: int, word: str, reason: str) -> None:
        super().__init__(f"layer {position + 1}, “{word[:40]}”: {reason}")
        self.position, self.reason = position, reason


def examples() -> dict[str, type[Layer]]:
    """Each kind of layer, under its word with usual sizes."""
    return {example_of(name): kind for name, kind in KINDS.items()}


def example_of(name: str) -> str:
    """A class that gives no example, or only inherits one, gets 2 for each size that it needs."""
    kind = KINDS[name]
    if _kind_and_sizes(kind.example)[0] == name:
        return kind.example
    needed = sum(size.default is size.empty for size in _sizes(kind))
    return name + "x".join("2" * needed)


def unknown_words(text: str) -> list[str]:
    return [word for word in words_of(text) if _kind_and_sizes(word)[0] not in KINDS]


def words_of(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def reads_lines(text: str) -> bool:
    return words_of(text)[-1:] == ["ctc"]


def parse(text: str, side: int = SIDE, classes: int | None = None) -> list[Layer]:
    """The layers for `side`×`side` images, with no memory yet for their parameters."""
    return list(parse_stepwise(text, side, classes))


def parse_stepwise(text: str, side: int = SIDE, classes: int | None = None) -> Iterator[Layer]:
    """Like `parse`, but it yields the valid layers before it raises for the invalid one."""
    words = words_of(text)
    if not words:
        raise InkpropError("a network needs layers, such as “dense100 relu dense10”")
    limits.require(len(words), limits.LAYERS, "layers")
    shape: Shape = (LINE_HEIGHT, 1, LINE_WIDTH) if reads_lines(text) else (side, 1, side)
    parameters = memory = 0
    for position, word in enumerate(words):
        try:
            for layer in layers_for(word, shape):
                if reads_lines(text) and not layer.any_width:
                    raise InkpropError("it needs images of one size, and lines have any width")
                shape = layer.output_shape
                parameters += parameter_count(layer)
                memory += bytes_per_sample(layer)
                limits.require(parameters, limits.PARAMETERS, "parameters")
                limits.require(memory, limits.ACTIVATION_BYTES // 16, "bytes for each sample")
                yield layer
        except InkpropError as error:
            raise LayerError(position, word, str(error)) from None
    last = _output_position(words)
    if _kind_and_sizes(words[last])[0] != _output_kind(text):
        reason = (
            "a network ends in a dense layer, with at most a sigmoid after it, "
            "or else in a convolution and ctc"
        )
        raise LayerError(len(words) - 1, words[-1], reason)
    if classes is not None and shape[0] != classes:
        wanted = words_of(with_outputs(text, classes))[last]
        reason = f"the data has {classes} classes, so the last layer must be {wanted}"
        raise LayerError(last, words[last], reason)


def with_outputs(text: str, classes: int) -> str:
    """The same network, with its output layer sized for `classes`."""
    words = words_of(text)
    if words and words[last := _output_position(words)].startswith(_output_kind(text)):
        words[last] = re.sub(r"\d+", str(classes), words[last], count=1)
    return " ".join(words)


def parameter_count(layer: Layer) -> int:
    return sum(math.prod(shape) for shape in layer.param_shapes.values())


def bytes_per_sample(layer: Layer) -> int:
    """Roughly what a layer holds in training: its output, a gradient, and any shifted copies."""
    copies = layer.size[1] * math.prod(layer.input_shape) if isinstance(layer, Convolution) else 0
    return 2 * 4 * (math.prod(layer.output_shape) + copies)


def describe_shape(shape: Shape) -> str:
    """`8×24×24` for eight maps of 24 by 24, or `128` for a vector."""
    return "×".join(map(str, (shape[1], shape[0], shape[2]) if len(shape) == 3 else shape))


def _output_position(words: list[str]) -> int:
    return len(words) - (2 if words[-1] in ("sigmoid", "ctc") and len(words) > 1 else 1)


@cache
def _sizes(kind: type[Layer]) -> list[inspect.Parameter]:
    _, *sizes = inspect.signature(kind).parameters.values()
    return [size for size in sizes if size.name != "output_shape"]


def _output_kind(text: str) -> str:
    return "conv" if reads_lines(text) else "dense"


def _kind_and_sizes(word: str) -> tuple[str, list[int]]:
    parts = _WORD.fullmatch(word)
    return (parts[1], list(map(int, re.findall(r"\d+", word)))) if parts else (word, [])


def layers_for(word: str, shape: Shape) -> Iterator[Layer]:
    """A word's layer, after a `Flatten` if it needs one."""
    name, sizes = _kind_and_sizes(word)
    if name not in KINDS:
        raise InkpropError(f"no such layer; write words like {', '.join(examples())}")
    kind = KINDS[name]
    possible = _sizes(kind)
    if not sum(size.default is size.empty for size in possible) <= len(sizes) <= len(possible):
        raise InkpropError(f"write it like {example_of(name)}")
    if sizes and (min(sizes) < kind.smallest_size or not any(sizes)):
        raise InkpropError("a size must be at least 1")
    if len(shape) == 2:
        raise InkpropError("nothing can come after ctc")
    if kind.takes == "vector" and len(shape) > 1:
        yield (flatten := Flatten(shape))
        shape = flatten.output_shape
    if kind.takes == "image" and len(shape) == 1:
        raise InkpropError("it needs an image, so it must come before the first dense layer")
    layer = kind(shape, *sizes)  # type: ignore[arg-type]
    if min(layer.output_shape) < 1:
        raise InkpropError(f"its window is larger than its input of {shape[0]}×{shape[2]}")
    layer.word = word
    yield layer
