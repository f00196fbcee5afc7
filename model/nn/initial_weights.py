"""The weights before training."""

import math

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.layers.sigmoid import Sigmoid
from inkprop.model.nn.network import Network


def initialise(network: Network, rng: np.random.Generator, scale: float = 1.0) -> Network:
    """Draw small random weights, smaller where a unit adds up more inputs."""
    for layer, following in zip(network.layers, [*network.layers[1:], None], strict=True):
        for name, value in layer.initial.items():
            layer.params[name][...] = value
        if "W" not in layer.params:
            continue
        W = layer.params["W"]
        bound = scale / math.sqrt(W[0].size)
        if isinstance(following, Sigmoid):
            if following is network.layers[-1]:
                # Start each output at 1/classes, or the first steps would only lower all outputs.
                layer.params["b"][...] = -math.log(max(network.classes - 1, 1))
            else:
                bound *= (
                    10  # with small weights, all sigmoid units would give almost the same output
                )
        fill_uniform(W, bound, rng)
    return network


def fill_uniform(W: Floats, bound: float, rng: np.random.Generator) -> None:
    W[...] = (2 * rng.random(W.shape, np.float32) - 1) * bound
