"""Merges a network's layers into fewer, faster stages for scoring."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import tiles, winograd
from inkprop.model.nn.fast.batch_convolution import Arranged, BatchConvolution
from inkprop.model.nn.fast.channels_last import ChannelsLastConvolution
from inkprop.model.nn.fast.products import product
from inkprop.model.nn.layer import BATCH, Layer, Mode
from inkprop.model.nn.layers.batch_normalisation import EPSILON, BatchNormalisation
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.padding import Padding
from inkprop.model.nn.layers.relu import ReLU

Stage: TypeAlias = Callable[[Floats], Floats]

# Both count the values in the largest output of a convolution.
_FEWEST_VALUES = 16_000  # for one image; with fewer, the usual layout is faster than channels last
_CACHED_VALUES = 500_000  # for all the images that are taken together


def plain_stage(layer: Layer, mode: Mode) -> Stage:
    """The layer's own forward pass. A layer keeps its input, so it runs on a copy of itself."""
    return lambda x: copy.copy(layer).forward(x, mode)


def fast_stages(layers: list[Layer]) -> Iterator[Stage]:
    for kind, group in groupby(_merged(layers), type):
        if kind is _ChannelsLastBlock:
            yield _Convolutions([each for each in group if isinstance(each, _ChannelsLastBlock)])
        else:
            yield from group


def _merged(layers: list[Layer]) -> Iterator[Stage]:
    """Each layer with weights becomes a block, with as many of the next layers as possible."""
    waiting = [layer for layer in layers if type(layer) is not Dropout]
    convolutions = [layer for layer in layers if type(layer) is Convolution]
    channels_last = _largest_output(convolutions) >= _FEWEST_VALUES and all(
        max(layer.size) <= winograd.LONGEST for layer in convolutions
    )
    while waiting:
        layer, border = waiting.pop(0), (0, 0)
        if channels_last and type(layer) is Padding and waiting[0] in convolutions:
            border = layer.border
            layer = waiting.pop(0)
        if type(layer) not in (Convolution, Dense):
            yield plain_stage(layer, BATCH)
            continue
        is_channels_last = channels_last and layer in convolutions
        block = _ChannelsLastBlock(layer, border) if is_channels_last else _Block(layer)
        while waiting and block.take(waiting[0]):
            waiting.pop(0)
        yield block


def _largest_output(layers: Iterable[Layer]) -> int:
    return max((math.prod(layer.output_shape) for layer in layers), default=0)


class _Block:
    """max(sign · pool(W·x) + shift, 0). With the pooling first, the rest has less to do.

    Batch normalisation's scale is multiplied into W. Only its sign must wait for the pooling.
    """

    def __init__(self, layer: Layer) -> None:
        self._W, self._shift = layer.params["W"], layer.params["b"]
        self._sign: Floats | None = None  # if any scale is negative
        self._pools: list[tuple[int, int]] = []
        self._relu = False
        self._arranged: Arranged = {}

    def take(self, layer: Layer) -> bool:
        """Do this layer's work too, if that is possible."""
        if type(layer) is ReLU:
            self._relu = True
        elif type(layer) is MaxPooling and self._sign is None:
            self._pools.append(layer.size)
        elif type(layer) is BatchNormalisation and self._sign is None and not self._relu:
            scale = layer.params["gamma"] / np.sqrt(layer.statistics["variance"] + EPSILON)
            self._shift = scale * (self._shift - layer.statistics["mean"]) + layer.params["beta"]
            self._W = (self._W.T * np.abs(scale)).T
            self._sign = np.sign(scale) if scale.min() < 0 else None
        else:
            return False
        return True

    def __call__(self, x: Floats) -> Floats:
        W = self._W
        if W.ndim == 2:
            return self._finish(product(W, x), lambda values: values[:, None])
        y = self._pooled(BatchConvolution(x, W, self._arranged).output())
        return self._finish(y, lambda values: values[:, None, None])

    def _pooled(self, y: Floats) -> Floats:
        for size in self._pools:
            y = tiles.largest(y, *size)
        return y

    def _finish(self, y: Floats, matched: Stage) -> Floats:
        """In place. `matched` takes a value for each filter or unit, and shapes it to match y."""
        if self._sign is not None:
            y *= matched(self._sign)
        y += matched(self._shift)
        if self._relu:
            np.maximum(y, np.zeros_like(y[0]), out=y)
        return y


class _ChannelsLastBlock(_Block):
    """It adds the padding itself, and takes and returns images as (H, W, N, C)."""

    def __init__(self, layer: Layer, border: tuple[int, int]) -> None:
        super().__init__(layer)
        self._border, self.layer = border, layer

    @cached_property
    def _convolve(self) -> Stage:
        return ChannelsLastConvolution(self._W, self._border)

    def __call__(self, x: Floats) -> Floats:
        y = self._convolve(x)
        N, F = y.shape[2:]
        y = self._pooled(y.reshape(len(y), 1, -1, N * F))  # as if each channel were a sample
        rows = y.reshape(len(y), -1)  # numpy is fastest on long rows
        rows = self._finish(rows, lambda values: values[None].repeat(y[0].size // F, 0).ravel())
        return rows.reshape(len(y), -1, N, F)


class _Convolutions:
    """Runs blocks one after another, on a few of the images (H, C, W, N) at a time."""

    def __init__(self, blocks: list[_ChannelsLastBlock]) -> None:
        self._blocks = blocks
        largest = _largest_output(block.layer for block in blocks)
        self._values_per_column = largest / blocks[0].layer.input_shape[2]

    def __call__(self, x: Floats) -> Floats:
        _, _, width, N = x.shape
        parts = math.ceil(N * width * self._values_per_column / _CACHED_VALUES)
        outputs = []
        for part in cores.chunks(N, math.ceil(N / parts)):
            y = x[..., part].transpose(0, 2, 3, 1)
            for block in self._blocks:
                y = block(y)
            outputs.append(y.transpose(2, 3, 0, 1).copy())  # the order that flattening needs
        return np.concatenate(outputs).transpose(2, 1, 3, 0)
