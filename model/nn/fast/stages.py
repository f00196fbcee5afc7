"""Merges a network's layers into fewer, faster stages for scoring."""

import copy
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import tiles
from inkprop.model.nn.fast.batch_convolution import Arranged, BatchConvolution
from inkprop.model.nn.fast.products import product
from inkprop.model.nn.layer import BATCH, Layer, Mode
from inkprop.model.nn.layers.batch_normalisation import EPSILON, BatchNormalisation
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.relu import ReLU

Stage: TypeAlias = Callable[[Floats], Floats]

_CACHED_VALUES = 300_000  # a convolution is done in bands of rows, with about this much output
_FEWEST_BANDS = 3  # with fewer, or with one input channel, bands are slower than the whole
_BAND_STEP = 6  # rows; Winograd's algorithm is fastest on a multiple of this, for 3×3 filters


def plain_stage(layer: Layer, mode: Mode) -> Stage:
    """The layer's own forward pass. A layer keeps its input, so it runs on a copy of itself."""
    return lambda x: copy.copy(layer).forward(x, mode)


def fast_stages(layers: list[Layer]) -> Iterator[Stage]:
    """Each layer with weights becomes a block, with as many of the next layers as possible."""
    waiting = [layer for layer in layers if type(layer) is not Dropout]
    while waiting:
        layer = waiting.pop(0)
        if type(layer) not in (Convolution, Dense):
            yield plain_stage(layer, BATCH)
            continue
        block = _Block(layer)
        while waiting and block.take(waiting[0]):
            waiting.pop(0)
        yield block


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
        if self._W.ndim == 2:
            return self._finish(product(self._W, x))
        (H, C, width, N), (F, _, p, _) = x.shape, self._W.shape
        pooled = math.prod(rows for rows, _ in self._pools)  # rows of output that become one
        step = math.lcm(pooled, _BAND_STEP)
        height = step * max(1, round(_CACHED_VALUES / (F * width * N * step)))
        rows = (H - p + 1) // pooled * pooled
        bands = cores.chunks(rows, height if C > 1 and rows >= _FEWEST_BANDS * height else rows)
        outputs = [self._convolved(x[band.start : band.stop + p - 1]) for band in bands]
        return np.concatenate(outputs) if len(outputs) > 1 else outputs[0]

    def _convolved(self, x: Floats) -> Floats:
        y = BatchConvolution(x, self._W, self._arranged).output()
        for size in self._pools:
            y = tiles.largest(y, *size)
        return self._finish(y)

    def _finish(self, y: Floats) -> Floats:
        channels = (-1, 1) if y.ndim == 2 else (-1, 1, 1)
        if self._sign is not None:
            y *= self._sign.reshape(channels)
        y += self._shift.reshape(channels)
        if self._relu:
            np.maximum(y, np.zeros_like(y[0]), out=y)
        return y
