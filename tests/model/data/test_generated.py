from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from inkprop.model.data.feed import Feed
from inkprop.model.data.generated import styles
from inkprop.model.data.generated.augmentation import distort
from inkprop.model.ink import pen
from inkprop.model.ink.framing import is_framed

from inks import write


@given(st.sampled_from("0123456789"), st.floats(1e-3, 1e4), st.floats(-1e4, 1e4))
def test_size_and_place_make_no_difference_to_the_pen(digit, size, offset):
    usual, moved = pen.draw_strokes([write(digit), write(digit, offset, -offset, size)]).astype(int)
    assert np.abs(usual - moved).max() <= 2


def test_the_pen_draws_as_mnist_was_drawn():
    image = pen.draw_strokes([write("2")])[0]
    assert np.count_nonzero(image.any(axis=1)) == 20
    assert np.count_nonzero(image.any(axis=0)) < 16  # the aspect is kept
    assert len(np.unique(image)) > 30  # anti-aliased
    np.testing.assert_allclose(ndimage.center_of_mass(image), 14, atol=0.51)


def test_styles_are_seeded_and_cover_every_digit():
    first, again, other = (styles.generate(400, np.random.default_rng(s)) for s in (1, 1, 2))
    assert np.array_equal(first.images, again.images)
    assert not np.array_equal(first.images, other.images)
    assert set(first.labels) == set(range(-1, 10))
    assert is_framed(first.images).mean() > 0.95


def test_distortion_of_strength_zero_changes_nothing(small):
    images, rng = small.train.images[:20], np.random.default_rng(0)
    assert np.array_equal(distort(images, 0, rng), images)
    assert 5 < np.abs(distort(images, 1, rng) - images.astype(int)).mean() < 50


def test_an_epoch_holds_each_chosen_sample_once(small):
    feed = Feed(small.train, np.arange(100, 200), 32, augment=0, styles=0, seed=0)
    seen = np.vstack([batch.images for batch in islice(feed.batches(), feed.steps_per_epoch)])
    assert sorted(map(bytes, seen)) == sorted(map(bytes, small.train.images[100:200]))


def test_the_feed_can_start_at_any_step(small):
    feed = Feed(small.train, np.arange(1200), 500, augment=1, styles=0.7, seed=3)
    unbroken = list(islice(feed.batches(), 11))
    for start in (1, 7, 10):
        assert np.array_equal(next(feed.batches(start)).images, unbroken[start].images)
