"""The forward pass for many images: on all cores, and with nothing kept for a backward pass."""

import copy
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Pixels
from inkprop.model.errors import InkpropError, error_context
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

if TYPE_CHECKING:
    from inkprop.model.nn.network import Network

Stage: TypeAlias = Callable[[Floats], Floats]

# A core takes enough images at a time to outweigh Python's overhead, and few enough to stay in
# its cache. Bytes are counted as for training, which holds several times as many.
_BYTES_FOR_SIZE = {128: 26_000_000} | dict.fromkeys((64, 32, 16, 8, 4, 2), 90_000_000)
_FEWEST = 8  # images for a core
_MOST_CORES = 8  # each holds memory of its own


class Scorer:
    """It uses the network's own arrays, so they must not change while it is in use."""

    def __init__(self, network: "Network") -> None:
        self._network = network

    def outputs(self, images: Pixels, mode: Mode) -> Floats:
        network, images = self._network, self._checked(images)
        if not len(images):
            blank = np.zeros((1, *images.shape[1:]), np.uint8)
            return self.outputs(blank, BATCH)[..., :0]
        stages = (
            [_unchanged(layer, mode) for layer in network.layers] if mode.signal else self._fast
        )

        def outputs_of(part: slice) -> Floats:
            x = network.input_for(images[part])
            for stage in stages:
                x = stage(x)
            return x

        if len(images) == 1:  # a lone drawing leaves it to its layers to share out the work
            with cores.one_blas_thread():
                return outputs_of(slice(None))
        each = network.bytes_per_sample * images.shape[2] / network.layers[0].input_shape[2]
        size = next((size for size, most in _BYTES_FOR_SIZE.items() if size * each <= most), 1)
        size = min(size, -(-len(images) // len(cores.split(len(images), _FEWEST))))
        parts = cores.chunks(len(images), 1 if mode.signal else size)
        return np.concatenate(cores.spread(outputs_of, parts, _MOST_CORES), axis=-1)

    def _checked(self, given: object) -> Pixels:
        height, _, width = self._network.layers[0].input_shape
        lines = self._network.reads_lines
        wanted = f"it takes uint8 images of shape (N, {height}, {'width' if lines else width})"
        with error_context("the network", wanted, ValueError):
            images = np.asarray(given)
            if (
                images.ndim != 3
                or images.shape[1] != height
                or (images.shape[2] != width and not lines)
            ):
                raise InkpropError(f"{wanted}, not of shape {images.shape}")
            if images.dtype != np.uint8 and (
                images.dtype.kind not in "iu" or ((images < 0) | (images > 255)).any()
            ):
                raise InkpropError(f"{wanted}, with whole grey levels from 0 to 255")
            if lines and images.shape[2] < self._narrowest:
                raise InkpropError(f"a line must be at least {self._narrowest} pixels wide")
        return images

    @cached_property
    def _fast(self) -> list[Stage]:
        return list(_stages(self._network.layers))

    @cached_property
    def _narrowest(self) -> int:
        """The width that leaves every layer at least one column."""
        width = 1
        for layer in reversed(self._network.layers):
            start, stop = layer.receptive_field(np.zeros(2, int), np.array([1, width]))
            width = max(1, int(stop[1] + start[1]))  # a border lies on both sides
        return width


def _stages(layers: list[Layer]) -> Iterator[Stage]:
    """A layer with weights takes in the pooling, normalisation and ReLU that follow it."""
    waiting = [layer for layer in layers if type(layer) is not Dropout]
    while waiting:
        layer = waiting.pop(0)
        if type(layer) not in (Convolution, Dense):
            yield _unchanged(layer, BATCH)
            continue
        block = _Block(layer)
        while waiting and block.take(waiting[0]):
            waiting.pop(0)
        yield block


def _unchanged(layer: Layer, mode: Mode) -> Stage:
    return lambda x: copy.copy(layer).forward(x, mode)  # a layer keeps its input; a copy is dropped


class _Block:
    """max(scale · pool(W·x) + shift, 0). With the pooling first, the rest has less to do."""

    def __init__(self, layer: Layer) -> None:
        self._W, self._shift = layer.params["W"], layer.params["b"]
        self._scale: Floats | None = None
        self._pools: list[Stage] = []
        self._relu = False
        self._arranged: Arranged = {}

    def take(self, layer: Layer) -> bool:
        """Do this layer's work too, if that is possible."""
        if type(layer) is ReLU:
            self._relu = True
        elif type(layer) is MaxPooling and (self._scale is None or self._scale.min() >= 0):
            self._pools.append(partial(tiles.largest, p=layer.size[0], q=layer.size[1]))
        elif type(layer) is BatchNormalisation and self._scale is None and not self._relu:
            scale = layer.params["gamma"] / np.sqrt(layer.statistics["variance"] + EPSILON)
            self._shift = scale * (self._shift - layer.statistics["mean"]) + layer.params["beta"]
            self._scale = scale
        else:
            return False
        return True

    def __call__(self, x: Floats) -> Floats:
        W = self._W
        y = product(W, x) if W.ndim == 2 else BatchConvolution(x, W, self._arranged).output()
        for pool in self._pools:
            y = pool(y)
        channels = (-1, 1) if W.ndim == 2 else (-1, 1, 1)
        if self._scale is not None:
            y *= self._scale.reshape(channels)
        y += self._shift.reshape(channels)
        if self._relu:
            np.maximum(y, np.zeros_like(y[0]), out=y)
        return y
