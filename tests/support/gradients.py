"""A slow convolution that is plainly right, and networks with every number set."""

import numpy as np

from inkprop.model.nn.network import Network


def loop_convolution(x, W, b):
    (H, _, width, N), (F, _, p, q) = x.shape, W.shape
    y = np.empty((H - p + 1, F, width - q + 1, N))
    for i, f, j, n in np.ndindex(y.shape):
        y[i, f, j, n] = b[f] + (x[i : i + p, :, j : j + q, n].swapaxes(0, 1) * W[f]).sum()
    return y


def with_random_params(layer, rng):
    for name, shape in layer.param_shapes.items():
        layer.params[name], layer.grads[name] = rng.normal(size=shape), np.zeros(shape)
    return layer


def random_network(text, side=28):
    """Unlike in a new network, no bias is 0, and some scales are negative."""
    network, rng = Network(text, side), np.random.default_rng(0)
    for name, tensor in network.tensors().items():
        tensor[...] = rng.normal(size=tensor.shape) / np.sqrt(tensor[0].size)
        if name.endswith("variance"):
            tensor[...] = 0.5 + tensor**2
    return network
