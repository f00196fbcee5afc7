"""A network so small that every number fits on the screen, and can be checked by hand."""

import numpy as np

from inkprop.model.formats import Preparation
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network

IMAGE = np.array([[204, 153], [51, 0]], np.uint8)  # as inputs: 0.8, 0.6, 0.2 and 0
LABEL = "row"


def tiny_model() -> Model:
    """It should tell a row of ink from a column in a picture of 2×2 pixels. It is not trained."""
    network = Network("dense2 relu dense2", side=2, dtype=np.float64)
    _, hidden, _, output = network.layers
    hidden.params["W"][...] = [[0.5, 0.25, -0.5, 0.1], [0.3, -0.5, 1, 0.2]]
    hidden.params["b"][...] = [0.2, 0.4]
    output.params["W"][...] = [[1.5, -1], [-0.5, 2]]
    output.params["b"][...] = [-0.3, 0.3]
    return Model(network, (LABEL, "column"), Preparation.PLAIN, "Tiny network")
