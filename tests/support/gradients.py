"""Finite differences, and a slow convolution that is plainly right."""

import numpy as np


def numerical_gradient(function, array, nudge=1e-6):
    gradient = np.empty(array.shape)
    for place in np.ndindex(array.shape):
        original = array[place]
        array[place] = original + nudge
        above = function()
        array[place] = original - nudge
        gradient[place] = (above - function()) / (2 * nudge)
        array[place] = original
    return gradient


def loop_convolution(x, W, b):
    (H, _, width, N), (F, _, k, _) = x.shape, W.shape
    y = np.empty((H - k + 1, F, width - k + 1, N))
    for i, f, j, n in np.ndindex(y.shape):
        y[i, f, j, n] = b[f] + (x[i : i + k, :, j : j + k, n].swapaxes(0, 1) * W[f]).sum()
    return y


def with_random_params(layer, rng):
    for name, shape in layer.param_shapes.items():
        layer.params[name], layer.grads[name] = rng.normal(size=shape), np.zeros(shape)
    return layer
