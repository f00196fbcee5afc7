"""The inside of a network at one step, measured on a few samples."""

import copy
import math
from dataclasses import dataclass

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Mask
from inkprop.model.data.dataset import Samples
from inkprop.model.nn.layer import BATCH, Layer, Mode
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.network import Network
from inkprop.model.training.watching.tsne import tsne

MOST_UNITS = 48  # of the first layer, whose weights are kept
_FEWEST_ON_A_MAP = 4
_FLAT = 0.005  # an activation with a smaller slope passes back almost no error
_LARGE_INPUT = 30.0
_PART_BYTES, _PART_SAMPLES = 50_000_000, 100


@dataclass(frozen=True, eq=False)
class Snapshot:
    step: int
    weights: Floats  # (units, rows, columns): the first layer's, each unit's divided by its largest
    largest_weight: float
    gradients: tuple[float, ...]  # the root mean square of dW in each of `weighted_layers`
    stuck: tuple[float, ...]  # the share of dead or saturated units in each of `activations`
    places: Floats | None  # (N, 2): the samples on a map of the last hidden layer


def weighted_layers(network: Network) -> list[Layer]:
    return [layer for layer in network.layers if "W" in layer.params]


def activations(network: Network) -> list[Layer]:
    """The layers that apply a function to each value by itself."""
    return [
        layer
        for layer in network.layers
        if layer.takes == "any"
        and layer.input_shape == layer.output_shape
        and not (layer.params or isinstance(layer, Dropout))
    ]


@np.errstate(all="ignore")  # the network may be about to diverge
@cores.one_blas_thread()  # on matrices this small, its threads mostly wait for each other
def snapshot(network: Network, step: int, samples: Samples, earlier: Snapshot | None) -> Snapshot:
    """It changes the network's running averages, so give it a copy."""
    size = max(1, min(_PART_SAMPLES, _PART_BYTES // network.bytes_per_sample))
    total = np.zeros_like(network.gradients)
    flat: dict[Layer, list[Floats]] = {layer: [] for layer in activations(network)}
    features = []
    for part in cores.chunks(len(samples), size):
        features.append(_backpropagate(network, samples[part], flat))
        total += network.gradients
    network.gradients[...] = total / len(samples)
    weighted, hidden = weighted_layers(network), np.concatenate(features)
    weights = _as_pictures(weighted[0])
    largest = np.abs(weights).max(axis=(1, 2), keepdims=True)
    has_map = len(hidden) >= _FEWEST_ON_A_MAP and not network.reads_lines
    return Snapshot(
        step,
        np.nan_to_num(weights / largest).astype(np.float16),
        float(largest.max()),
        tuple(math.sqrt(np.square(layer.grads["W"], dtype=float).mean()) for layer in weighted),
        tuple(float(_is_stuck(layer, np.mean(flat[layer], axis=0)).mean()) for layer in flat),
        tsne(hidden, earlier.places if earlier else None)
        if has_map and np.isfinite(hidden).all()
        else None,
    )


def _backpropagate(network: Network, samples: Samples, flat: dict[Layer, list[Floats]]) -> Floats:
    """As in training, but without dropout. It returns the last hidden layer's output, (N, F).

    To `flat` it adds, for each unit of an activation, the share of its inputs that have no slope.
    """
    x, output_layer = network.input_for(samples.images), weighted_layers(network)[-1]
    for layer in network.layers:
        if layer is output_layer:
            features = x.reshape(-1, len(samples)).T
        x = layer.forward(x, BATCH if isinstance(layer, Dropout) else Mode(training=True))
        if layer in flat:
            is_flat = np.abs(layer.backward(np.ones_like(x))) < _FLAT
            flat[layer].append(is_flat.mean(axis=(0, 2, 3) if x.ndim == 4 else 1))
    first = network.layers.index(weighted_layers(network)[0])
    network.backward(network.loss.compare(x, samples.labels)[1], first)
    return features


def _is_stuck(layer: Layer, flat_share: Floats) -> Mask:
    """A unit is dead if it has no slope for any sample, and saturated if it has none for most.

    Only a function that is also flat for large inputs, such as the sigmoid, can saturate.
    """
    probe, large = copy.copy(layer), np.full((*layer.input_shape, 1), _LARGE_INPUT, np.float32)
    probe.forward(large, BATCH)
    saturates = np.abs(probe.backward(np.ones_like(large))).max() < _FLAT
    return flat_share > 0.5 if saturates else flat_share == 1


def _as_pictures(layer: Layer) -> Floats:
    """Filters as they are, and a dense unit's weights in the shape of the image."""
    W = layer.params["W"][:MOST_UNITS]
    if W.ndim == 4:
        return W[:, 0]
    columns = math.isqrt(W[0].size)
    return W.reshape(len(W), -1, columns if W[0].size % columns == 0 else 1)
