"""The forward pass for many images: on all cores, and with nothing kept for a backward pass."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Pixels
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn.fast.stages import Stage, fast_stages, plain_stage
from inkprop.model.nn.layer import BATCH, Mode

if TYPE_CHECKING:
    from inkprop.model.nn.network import Network

# A core takes enough images at a time to make Python's overhead small, and few enough to stay in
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
            [plain_stage(layer, mode) for layer in network.layers] if mode.signal else self._fast
        )

        def outputs_of(part: slice) -> Floats:
            x = network.input_for(images[part])
            for stage in stages:
                x = stage(x)
            return x

        if len(images) == 1:  # then each layer shares its own work between the cores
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
        return list(fast_stages(self._network.layers))

    @cached_property
    def _narrowest(self) -> int:
        """The width that leaves every layer at least one column."""
        width = 1
        for layer in reversed(self._network.layers):
            start, stop = layer.receptive_field(np.zeros(2, int), np.array([1, width]))
            width = max(1, int(stop[1] + start[1]))  # a border lies on both sides
        return width
