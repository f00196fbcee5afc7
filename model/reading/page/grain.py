"""Statistics of a picture in blocks, which measure the paper's grain in each region."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_SAMPLES = 9  # along each side of a block


def local_level(values: NDArray[Any], rows: int, columns: int, share: float) -> NDArray[Any]:
    """For each block of rows×columns, the level that this share of its values lies below."""
    places = []
    for length, side in zip(values.shape, (rows, columns), strict=True):
        starts = np.arange(0, length, side).clip(max=max(0, length - side))
        offsets = np.arange(_SAMPLES) * min(side, length) // _SAMPLES
        places.append((starts[:, None] + offsets).ravel())
    samples = values[places[0]][:, places[1]]
    blocks = samples.reshape(len(samples) // _SAMPLES, _SAMPLES, -1, _SAMPLES).swapaxes(1, 2)
    ranked = np.sort(blocks.reshape(*blocks.shape[:2], -1).astype(np.float32))
    return ranked[..., int(share * _SAMPLES**2)]


def enlarged(blocks: NDArray[Any], side: int, shape: tuple[int, ...]) -> NDArray[Any]:
    """One value for each pixel, from one for each square block."""
    return blocks.repeat(side, axis=1).repeat(side, axis=0)[: shape[0], : shape[1]]
