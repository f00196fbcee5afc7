"""MNIST's frame: ink fills a 20×20 box, placed by its centre of mass in a 28×28 image."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkprop.model.arrays import SIDE, Floats, Mask, Pixels

BOX = 20
CENTRE = 14  # MNIST's digits really do centre on 14, not on 13.5


def frame(boxes: Floats) -> Pixels:
    """Ink from 0 to 1 (N, 20, 20), moved by whole pixels until its mass is nearest the centre."""
    padded = np.zeros((len(boxes), BOX + 2 * CENTRE, BOX + 2 * CENTRE), np.uint8)
    padded[:, CENTRE:-CENTRE, CENTRE:-CENTRE] = boxes * 255 + 0.5
    row, column = np.minimum(np.rint(_centres(boxes)).astype(int), BOX)
    views = sliding_window_view(padded, (SIDE, SIDE), axis=(1, 2))
    framed: Pixels = views[np.arange(len(boxes)), row, column]
    return framed


def is_framed(images: Pixels) -> Mask:
    """Which of the images (N, H, W) are in MNIST's frame already."""
    if images.shape[1:] != (SIDE, SIDE):
        return np.zeros(len(images), bool)
    inked = np.stack([images.any(axis=2), images.any(axis=1)])
    extent = (SIDE - inked.argmax(axis=2) - inked[:, :, ::-1].argmax(axis=2)).max(axis=0)
    centred = (np.abs(_centres(images) - CENTRE) < 0.6).all(axis=0)
    return np.asarray(centred & (extent <= BOX) & (extent >= 12) & (images.max(axis=(1, 2)) > 200))


def _centres(images: Floats | Pixels) -> Floats:
    """The row and the column of each image's centre of mass: (2, N)."""
    profiles = np.stack([np.einsum(to, images, dtype=np.float32) for to in ("nij->ni", "nij->nj")])
    centres: Floats = profiles @ np.arange(images.shape[1]) / (profiles.sum(axis=2) + 1e-9)
    return centres
