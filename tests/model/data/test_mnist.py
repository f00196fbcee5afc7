import gzip
import hashlib

import numpy as np
import pytest

from inkprop.model.data.mnist import FOLDER, mnist
from inkprop.model.formats import Preparation
from inkprop.model.ink.framing import is_framed
from inkprop.model.ink.normalise import prepare


@pytest.mark.parametrize(
    ("name", "md5"),
    [
        ("train-images-idx3", "6bbc9ace898e44ae57da46a324031adb"),
        ("train-labels-idx1", "a25bea736e30d166cdddb491f175f624"),
        ("t10k-images-idx3", "2646ac647ad5339dbf082846283269ea"),
        ("t10k-labels-idx1", "27ae3e4e09519cfbb04c329615203637"),
    ],
)
def test_the_files_are_the_originals(name, md5):
    content = gzip.decompress((FOLDER / f"{name}-ubyte.gz").read_bytes())
    assert hashlib.md5(content).hexdigest() == md5


def test_normalisation_leaves_an_mnist_digit_as_it_is():
    assert is_framed(mnist().train.images).all()
    for image in mnist().train.images[:50]:
        assert np.array_equal(prepare(image, Preparation.HANDWRITING), image)
        assert np.array_equal(prepare(255 - image, Preparation.HANDWRITING), image)
