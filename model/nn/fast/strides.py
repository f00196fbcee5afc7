"""Fast ways to move and multiply arrays that keep the batch on their last axis."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkprop.model import cores
from inkprop.model.arrays import Floats

_CACHE_LINE = 64
# On these processors, OpenBLAS multiplies small matrices without repacking them first.
_HAVE_SMALL_KERNELS = ("SkylakeX", "Cooperlake", "SapphireRapids")
_SMALL_COLUMNS = 32  # those kernels need a multiple of so many columns
_SMALL_PRODUCT = 1_000_000  # and at most so many multiplications


def empty(shape: tuple[int, ...], like: Floats) -> Floats:
    """An array that starts on a cache line, so that no vector load crosses two lines."""
    block = np.empty(math.prod(shape) * like.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(
        shape, like.dtype, block, offset=-block.__array_interface__["data"][0] % _CACHE_LINE
    )


def view(array: Floats, shape: tuple[int, ...], strides: tuple[int, ...]) -> Floats:
    """Like `as_strided`, but it refuses an array with gaps, or a view that reaches outside it."""
    return np.ndarray(shape, array.dtype, array, strides=strides)


def batches(array: Floats) -> NDArray[Any]:
    """A view with each run of N samples as one item, which numpy copies three times as fast."""
    return np.ascontiguousarray(array).view(f"V{array.shape[-1] * array.itemsize}")[..., 0]


def multiply(weights: Floats, matrices: Floats) -> Floats:
    """weights (…, M, K) · matrices (…, K, columns, N), as (…, M, columns, N)."""
    *stack, K, columns, N = matrices.shape
    M = weights.shape[-2]
    out = empty((*stack, M, columns, N), matrices)
    small = N % _SMALL_COLUMNS == 0 and M * K * N <= _SMALL_PRODUCT
    if small and cores.blas_kernel() in _HAVE_SMALL_KERNELS:  # one product for each column
        np.matmul(weights[..., None, :, :], matrices.swapaxes(-3, -2), out=out.swapaxes(-3, -2))
    else:
        np.matmul(weights, matrices.reshape(*stack, K, -1), out=out.reshape(*stack, M, -1))
    return out


def mix(mixer: Floats, x: Floats) -> Floats:
    """out[r] = Σ mixer[r, h] · x[h]"""
    width = math.gcd(x[0].size, 1024)
    width = width if width >= 256 else x[0].size
    return multiply(mixer, x.reshape(len(x), -1, width)).reshape(len(mixer), *x.shape[1:])
