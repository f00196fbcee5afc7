"""A 2-D map in which samples with similar features lie close together: a small t-SNE.

Each sample attracts its nearest neighbours in feature space, and all samples repel each other.
The method is van der Maaten and Hinton's (2008), here with equal weights for the neighbours.
"""

import numpy as np

from inkprop.model.arrays import Floats

_NEIGHBOURS = 12
# Iterations, and the factor on attraction. Strong attraction first lets split groups join.
_PHASES = ((10, 6.0), (35, 1.0))
_MOMENTUM = 0.6
_FIRST_SPREAD = 1.0


def tsne(features: Floats, earlier: Floats | None = None) -> Floats:
    """Places (N, 2) for features (N, F). Starting from an `earlier` map keeps the motion smooth."""
    count = len(features)
    centred = features - features.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    gram = centred @ centred.T
    attraction = _neighbours(gram)
    places = _principal_components(gram) if earlier is None else earlier
    places = (places * (_FIRST_SPREAD / (places.std() or 1))).astype(np.float32)
    velocity = np.zeros_like(places)
    for iterations, factor in _PHASES:
        pull = factor * attraction
        for _ in range(iterations):
            nearness = 1 / (1 + _squared_distances(places @ places.T))
            force = (pull - nearness / (nearness.sum() - count)) * nearness
            gradient = force.sum(axis=1, keepdims=True) * places - force @ places
            velocity = _MOMENTUM * velocity - count / factor * gradient
            places = places + velocity
    return np.asarray(places - places.mean(axis=0))


def _squared_distances(gram: Floats) -> Floats:
    squares = gram.diagonal()
    return np.asarray(squares + squares[:, None] - 2 * gram)


def _neighbours(gram: Floats) -> Floats:
    """A symmetric matrix that adds up to 1, and is not 0 where two samples are neighbours."""
    distances = _squared_distances(gram)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1)[:, : min(_NEIGHBOURS, 1 + len(gram) // 8)]
    linked = np.zeros_like(gram)
    np.put_along_axis(linked, nearest, 1, axis=1)
    return np.asarray((linked + linked.T) / (2 * linked.sum()))


def _principal_components(gram: Floats) -> Floats:
    return np.asarray(np.linalg.eigh(gram)[1][:, -2:])
