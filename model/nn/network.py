"""A chain of layers and a loss: forward through them, and backward again."""

import copy
import math
from itertools import accumulate

import numpy as np
from numpy.typing import DTypeLike

from inkprop.model.arrays import SIDE, Floats, Integers, Pixels
from inkprop.model.nn import layer_text
from inkprop.model.nn.ctc import CTC
from inkprop.model.nn.fast.scoring import Scorer
from inkprop.model.nn.layer import BATCH, Mode
from inkprop.model.nn.layers.sigmoid import Sigmoid
from inkprop.model.nn.losses import HalfSquaredError, Loss, SoftmaxCrossEntropy


class Network:
    """The network that a layer text describes, with all its weights at zero.

    All parameters are stored in one array, `parameters`, in layer order, and their gradients in
    `gradients`. The layers see their own parts by name, and an optimiser sees one long vector.
    """

    def __init__(self, text: str, side: int = SIDE, dtype: DTypeLike = np.float32) -> None:
        self.text, self.side = " ".join(layer_text.words_of(text)), side
        self.layers = layer_text.parse(text, side)
        self.classes = self.layers[-1].output_shape[0]
        self.reads_lines = layer_text.reads_lines(text)
        self.loss = self._loss()
        self._scorer: Scorer | None = None
        self.bytes_per_sample = sum(map(layer_text.bytes_per_sample, self.layers))
        self._offsets = [0, *accumulate(map(layer_text.parameter_count, self.layers))]
        size = self.offset(len(self.layers))
        self.keep_in(np.zeros(size, dtype), np.zeros(size, dtype))

    def keep_in(self, parameters: Floats, gradients: Floats) -> None:
        """Make the layers use these two flat arrays."""
        self.parameters, self.gradients = parameters, gradients
        start = 0
        for layer in self.layers:
            for name, shape in layer.param_shapes.items():
                end = start + math.prod(shape)
                layer.params[name] = parameters[start:end].reshape(shape)
                layer.grads[name] = gradients[start:end].reshape(shape)
                start = end

    def forward(self, x: Floats, mode: Mode = BATCH, first: int = 0) -> Floats:
        """The output (classes, N) for x (H, 1, W, N). Layers before `first` are not in training."""
        for index, layer in enumerate(self.layers):
            x = layer.forward(x, mode if index >= first else BATCH)
        return x

    def backward(self, dy: Floats, first: int) -> None:
        """Backpropagation: from the loss's gradient, fill in `gradients` for layers[first:]."""
        for layer in self.layers[:first:-1]:
            layer.backward_params(dy)
            dy = layer.backward(dy)
        self.layers[first].backward_params(dy)

    def input_gradient(self, dy: Floats) -> Floats:
        """The same chain rule, all the way to the pixels. It leaves `gradients` alone."""
        for layer in reversed(self.layers):
            dy = layer.backward(dy)
        return dy

    def input_for(self, images: Pixels) -> Floats:
        """Grey levels (N, H, W) as the first layer takes them: (H, 1, W, N), from 0 to 1."""
        x = np.ascontiguousarray(images.transpose(1, 2, 0)).astype(self.parameters.dtype)
        x /= 255
        return x[:, None]

    def outputs(self, images: Pixels, mode: Mode = BATCH) -> Floats:
        """`forward` for any number of images (N, H, W). Any thread may call it."""
        return (self._scorer or Scorer(self)).outputs(images, mode)

    def probabilities(self, images: Pixels, mode: Mode = BATCH) -> Floats:
        """For prepared images (N, H, W): (N, classes), or for lines (N, frames, classes)."""
        return self.loss.probabilities(self.outputs(images, mode)).T

    def tensors(self) -> dict[str, Floats]:
        """Views of all that the network has learned, under names such as `0.W`."""
        return {
            f"{index}.{name}": array
            for index, layer in enumerate(self.layers)
            for name, array in (layer.params | layer.statistics).items()
        }

    def offset(self, index: int) -> int:
        """Where the parameters of layers[index:] begin."""
        return self._offsets[index]

    def copy(self, dtype: DTypeLike = np.float32) -> "Network":
        """A network that shares nothing with this one."""
        other = Network(self.text, self.side, dtype)
        for theirs, ours in zip(other.tensors().values(), self.tensors().values(), strict=True):
            theirs[...] = ours
        return other

    def frozen(self) -> "Network":
        """A copy whose weights must not change, and which therefore scores faster."""
        other = self.copy()
        other._scorer = Scorer(copy.copy(other))  # no cycle, so that it is freed at once
        return other

    def receptive_field(self, layer: int, row: int, column: int) -> Integers:
        """The pixels that one place in a layer's output depends on: top, left, bottom, right."""
        start, stop = np.array([row, column]), np.array([row + 1, column + 1])
        for earlier in reversed(self.layers[: layer + 1]):
            start, stop = earlier.receptive_field(start, stop)
        return np.concatenate([start, stop])

    def _loss(self) -> Loss:
        if self.reads_lines:
            last = len(self.layers) - 1
            first, second = (self.receptive_field(last, 0, f)[1::2].mean() for f in (0, 1))
            return CTC(first_centre=float(first), stride=float(second - first))
        return HalfSquaredError() if isinstance(self.layers[-1], Sigmoid) else SoftmaxCrossEntropy()
