import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from inkprop.model.ink.filters import closed, dilated, eroded

sides = st.integers(1, 24)


@given(sides, sides, sides, sides, st.integers(0, 99))
def test_they_agree_with_scipy(height, width, rows, columns, seed):
    picture = np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)
    window = rows | 1, columns | 1
    for ours, theirs in ((dilated, ndimage.maximum_filter), (eroded, ndimage.minimum_filter)):
        assert np.array_equal(ours(picture, rows, columns), theirs(picture, window, mode="nearest"))
    square = rows | 1, rows | 1
    assert np.array_equal(
        closed(picture, rows), ndimage.grey_closing(picture, square, mode="nearest")
    )
