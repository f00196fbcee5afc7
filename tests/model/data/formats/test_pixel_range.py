import numpy as np
import pytest

from inkprop.model.data.formats.pixel_range import as_pixels
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError

IMAGES = mnist().train.images[:200]
UNIT = IMAGES / 255


def with_pixel(images, value):
    changed = images.astype(float)
    changed[6, 14, 14] = value
    return changed


@pytest.mark.parametrize(
    ("values", "error", "remarked"),
    [
        (IMAGES, 0, False),
        (UNIT, 0, False),
        (np.where(UNIT == 1, 1.0000002, UNIT).astype(np.float32), 0, False),
        (np.where(UNIT == 1, 1.2, np.where(UNIT == 0, -1e-7, UNIT)), 0, False),
        (IMAGES * 1.000001, 0, False),
        (IMAGES.astype(np.uint16) * 257, 0, False),
        (IMAGES > 127, 127, False),
        (np.rint(UNIT * 16).astype(np.uint8), 8, True),
        (np.rint(UNIT * 15), 9, True),
        (np.rint(UNIT * 100), 2, True),
        (np.rint(UNIT * 4095).astype(np.uint16), 0, True),
        (UNIT / 255, 0, True),
        (UNIT * 2 - 1, 0, True),
        ((UNIT - 0.1307) / 0.3081, 0, True),
    ],
    ids=range(14),
)
def test_any_usual_range_gives_the_same_pixels(values, error, remarked):
    pixels, remarks = as_pixels(values)
    assert np.abs(pixels.astype(int) - IMAGES).max() <= error
    assert bool(remarks) == remarked


def test_faint_or_blank_images_are_not_stretched():
    for images in (IMAGES // 2, IMAGES * 0):
        assert np.array_equal(as_pixels(images)[0], images)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (with_pixel(UNIT, 200), "image 7 has pixels from 0 to 200, but others run from 0 to 1"),
        (with_pixel(IMAGES, -999), "image 7 has pixels from -999"),
        (with_pixel(IMAGES, np.nan), "image 7 has a pixel that is not a finite number"),
        (np.vstack([IMAGES, UNIT]), "image 201 has pixels from 0 to 1, but others run"),
        (IMAGES.astype(np.int8), "not -128..127"),
        (IMAGES * 1e6, "pixels must be in"),
    ],
    ids=range(6),
)
def test_an_unclear_range_is_refused_with_its_cause(values, message):
    with pytest.raises(InkpropError, match=message):
        as_pixels(values)
