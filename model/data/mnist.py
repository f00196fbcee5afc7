"""MNIST, as it ships in `assets/mnist`."""

from functools import cache

import numpy as np

from inkprop import assets
from inkprop.model import cores
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.idx import read_idx
from inkprop.model.formats import DIGITS, Preparation

FOLDER = assets.FOLDER / "mnist"


@cache
def mnist() -> Dataset:
    """All 70,000 digits. They are loaded once and shared, so they are read-only."""
    train, test = cores.spread(_part, ["train", "t10k"])
    return Dataset("", DIGITS, Preparation.HANDWRITING, train, test, digits=True)


def _part(prefix: str) -> Samples:
    images = read_idx(FOLDER / f"{prefix}-images-idx3-ubyte.gz", 3)
    labels = read_idx(FOLDER / f"{prefix}-labels-idx1-ubyte.gz", 1).astype(np.intp)
    images.flags.writeable = labels.flags.writeable = False
    return Samples(images, labels)
