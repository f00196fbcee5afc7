"""In training, the first convolution and its max pooling run as one layer.

The first convolution has the largest output and the least arithmetic, so its time goes into moving
memory. Here it writes its output directly as the tiles that pooling compares, and the bias is
added after the pooling. The results are those of the two plain layers.
"""

import copy
from weakref import WeakKeyDictionary

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.fast.strides import batches, empty, multiply, view
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.relu import ReLU
from inkprop.model.nn.network import Network

_merged: WeakKeyDictionary[Network, Network] = WeakKeyDictionary()


class PooledConvolution(MaxPooling):
    """It must be the first layer that learns, because it gives no dx."""

    def __init__(self, convolution: Convolution, pooling: MaxPooling) -> None:
        super().__init__(pooling.input_shape, *pooling.size)
        self.params, self.grads = convolution.params, convolution.grads

    def forward(self, x: Floats, mode: Mode) -> Floats:
        y = super().forward(x, mode)
        y += self.params["b"][:, None, None]
        return y

    def backward_params(self, dy: Floats) -> None:
        windows = self._windows.reshape(*self._windows.shape[:4], -1)
        dtiles = self.backward(dy).reshape(*windows.shape[:3], -1, windows.shape[4])
        dW = self.grads["W"].transpose(2, 1, 3, 0)  # in the order of the products
        dW[...] = (windows @ dtiles.swapaxes(3, 4)).sum(axis=(0, 1, 2)).reshape(dW.shape)
        np.einsum("ifjn->f", dy, out=self.grads["b"])

    def cut(self, x: Floats) -> Floats:
        """The convolution's output. As in batch_convolution.py, only columns are copied."""
        (H, C, width, N), (F, _, p, q), (tile_p, tile_q) = (
            x.shape,
            self.params["W"].shape,
            self.size,
        )
        rows, columns = (H - p + 1) // tile_p, (width - q + 1) // tile_q
        # shifts[b, h, c, v, j] = x[h, c, j·tile_q + b + v], for column b of each tile
        shifts, source = empty((tile_q, H, C, q, columns, N), x), batches(x)
        row, channel, column = (source.itemsize * count for count in (C * width, width, 1))
        steps = (column, row, channel, column, tile_q * column)
        batches(shifts)[...] = view(source, shifts.shape[:-1], steps)
        phase, row, _, *rest = shifts.strides
        shape = (tile_p, tile_q, rows, p * C * q, columns, N)
        self._windows = view(shifts, shape, (row, phase, tile_p * row, *rest))
        tiles = multiply(self.params["W"].swapaxes(1, 2).reshape(F, -1), self._windows)
        return tiles.reshape(self.area, rows, F, columns, N)

    def join(self, dtiles: Floats) -> Floats:
        return dtiles


def for_training(network: Network, first: int) -> Network:
    """A network with the same arrays and faster layers, to learn from layer `first` on."""
    if network.offset(first):  # the first convolution is frozen
        return network
    if network not in _merged:
        _merged[network] = merged = copy.copy(network)
        merged.layers = layers = list(network.layers)
        for k in range(first, len(layers) - 1):
            if type(layers[k]) is ReLU and type(layers[k + 1]) is MaxPooling:
                layers[k], layers[k + 1] = layers[k + 1], layers[k]  # the same, with less to do
        convolution, pooling = layers[first], layers[min(first + 1, len(layers) - 1)]
        if type(convolution) is Convolution and type(pooling) is MaxPooling:
            layers[first : first + 2] = [PooledConvolution(convolution, pooling)]
    return _merged[network]
