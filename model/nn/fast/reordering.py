"""ReLU and max pooling give the same in either order. After the pooling, ReLU has less to do."""

import copy

from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.relu import ReLU
from inkprop.model.nn.network import Network


def pooling_first(network: Network) -> Network:
    """A network with the same layers and arrays, in the faster order."""
    reordered = copy.copy(network)
    reordered.layers = layers = list(network.layers)
    for k in range(len(layers) - 1):
        if type(layers[k]) is ReLU and type(layers[k + 1]) is MaxPooling:
            layers[k], layers[k + 1] = layers[k + 1], layers[k]
    return reordered
