"""Runs the three scipy.signal functions of layers/convolution.py on each image of a batch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats

_FEWEST_FILTERS = 16  # for one core


@dataclass(frozen=True)
class SignalConvolution:
    """It has the methods of `BatchConvolution`, and like it takes images as (H, C, W, N)."""

    x: Floats
    W: Floats
    output_of: Callable[[Floats, Floats], Floats]
    filter_gradient_of: Callable[[Floats, Floats], Floats]
    input_gradient_of: Callable[[Floats, Floats], Floats]

    def output(self) -> Floats:
        def maps(filters: slice) -> Floats:
            return _batch([self.output_of(x, self.W[filters]) for x in _images(self.x)])

        return np.hstack(cores.spread(maps, cores.split(len(self.W), _FEWEST_FILTERS)))

    def filter_gradient(self, dy: Floats) -> Floats:
        each = map(self.filter_gradient_of, _images(self.x), _images(dy))
        return np.asarray(sum(each))

    def input_gradient(self, dy: Floats) -> Floats:
        return _batch([self.input_gradient_of(one, self.W) for one in _images(dy)])


def _images(batch: Floats) -> Floats:
    return batch.transpose(3, 1, 0, 2)


def _batch(images: list[Floats]) -> Floats:
    return np.ascontiguousarray(np.transpose(images, (2, 1, 3, 0)))
