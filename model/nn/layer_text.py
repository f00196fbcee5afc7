"""From a line such as `conv8x5 pool2 relu dense10` to layers, or to the reason why not."""

import math
import re
from collections.abc import Iterator

from inkprop.model import limits
from inkprop.model.arrays import SIDE
from inkprop.model.errors import InkpropError
from inkprop.model.nn.activations import ReLU, Sigmoid
from inkprop.model.nn.convolution import Convolution, Padding
from inkprop.model.nn.dense import Dense, Flatten
from inkprop.model.nn.layer import Layer, Shape
from inkprop.model.nn.pooling import MaxPooling
from inkprop.model.nn.regularisers import BatchNormalisation, Dropout

EXAMPLES = ("conv8x5", "pool2", "pad1", "dense128", "relu", "sigmoid", "norm", "drop25")
_WORD = re.compile(r"([a-z]+)(\d{1,15})?(?:[x×](\d{1,15}))?")


class LayerError(InkpropError):
    """An impossible network. `position` counts the words of its text from 0."""

    def __init__(self, position: int, word: str, reason: str) -> None:
        super().__init__(f"layer {position + 1}, “{word[:40]}”: {reason}")
        self.position, self.reason = position, reason


def words_of(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def parse(text: str, side: int = SIDE, classes: int | None = None) -> list[Layer]:
    """The layers for `side`×`side` images, with no memory yet for their parameters."""
    return list(parse_stepwise(text, side, classes))


def parse_stepwise(text: str, side: int = SIDE, classes: int | None = None) -> Iterator[Layer]:
    """Like `parse`, but it yields the sound layers before it raises for the one at fault."""
    words = words_of(text)
    if not words:
        raise InkpropError("a network needs layers, such as “dense100 relu dense10”")
    limits.require(len(words), limits.LAYERS, "layers")
    shape: Shape = (side, 1, side)
    parameters = memory = 0
    for position, word in enumerate(words):
        try:
            for layer in _layers_for(word, shape):
                shape = layer.output_shape
                parameters += parameter_count(layer)
                memory += bytes_per_sample(layer)
                limits.require(parameters, limits.PARAMETERS, "parameters")
                limits.require(memory, limits.ACTIVATION_BYTES // 16, "bytes for each sample")
                yield layer
        except InkpropError as error:
            raise LayerError(position, word, str(error)) from None
    last = _output_position(words)
    if not words[last].startswith("dense"):
        reason = "a network ends in a dense layer, with at most a sigmoid after it"
        raise LayerError(len(words) - 1, words[-1], reason)
    if classes is not None and shape != (classes,):
        reason = f"the data has {classes} classes, so the last layer must be dense{classes}"
        raise LayerError(last, words[last], reason)


def with_outputs(text: str, classes: int) -> str:
    """The same network, with its last dense layer sized for `classes`."""
    words = words_of(text)
    if words and words[last := _output_position(words)].startswith("dense"):
        words[last] = f"dense{classes}"
    return " ".join(words)


def parameter_count(layer: Layer) -> int:
    return sum(math.prod(shape) for shape in layer.param_shapes.values())


def bytes_per_sample(layer: Layer) -> int:
    """Roughly what a layer holds in training: its output, a gradient, and any shifted copies."""
    copies = layer.size * math.prod(layer.input_shape) if isinstance(layer, Convolution) else 0
    return 2 * 4 * (math.prod(layer.output_shape) + copies)


def describe_shape(shape: Shape) -> str:
    """`8×24×24` for eight maps of 24 by 24, or `128` for a vector."""
    return str(shape[0]) if len(shape) == 1 else f"{shape[1]}×{shape[0]}×{shape[2]}"


def _output_position(words: list[str]) -> int:
    return len(words) - (2 if words[-1] == "sigmoid" and len(words) > 1 else 1)


def _layers_for(word: str, shape: Shape) -> Iterator[Layer]:
    parts = _WORD.fullmatch(word)
    kind, *digits = parts.groups() if parts else [""]
    sizes = [int(number) for number in digits if number]
    if 0 in sizes:
        raise InkpropError("a size must be at least 1")
    if kind == "dense" and len(shape) > 1:
        flatten = Flatten(shape)
        flatten.word, shape = "flatten", flatten.output_shape
        yield flatten
    if kind in ("conv", "pool", "pad") and len(shape) == 1:
        raise InkpropError("it needs an image, so it must come before the first dense layer")
    layer = _layer(kind, sizes, shape)
    if min(layer.output_shape) < 1:
        raise InkpropError(f"its window is larger than its input of {shape[0]}×{shape[2]}")
    layer.word = word
    yield layer


def _layer(kind: str, sizes: list[int], shape: Shape) -> Layer:
    match kind, sizes:
        case "dense", [units]:
            return Dense(shape, units)
        case "conv", [filters, size]:
            return Convolution(shape, filters, size)
        case "pool", [size]:
            if size == 1:
                raise InkpropError("pooling needs a size of at least 2")
            return MaxPooling(shape, size)
        case "pad", [width]:
            return Padding(shape, width)
        case "drop", [percent]:
            if percent >= 100:
                raise InkpropError("dropout takes a percentage below 100")
            return Dropout(shape, percent)
        case "relu", []:
            return ReLU(shape)
        case "sigmoid", []:
            return Sigmoid(shape)
        case "norm", []:
            return BatchNormalisation(shape)
    raise InkpropError(f"no such layer; write words like {', '.join(EXAMPLES)}")
