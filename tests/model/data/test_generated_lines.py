from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from inkprop.model.data.generated.lines import generate_lines
from inkprop.model.data.generated.texts import labelled, random_text
from inkprop.model.data.line_feed import LineFeed
from inkprop.model.data.line_set import LineSet
from inkprop.model.formats import SYMBOLS
from inkprop.model.ink.thinning import thinned
from inkprop.model.nn.model_file import load_model

from inks import picture_of, write


@pytest.fixture(scope="module")
def batches():
    return generate_lines(8, 32, np.random.default_rng(1))


def test_lines_are_seeded_and_hold_every_symbol(batches):
    again, other = (generate_lines(8, 32, np.random.default_rng(seed)) for seed in (1, 2))
    assert all(np.array_equal(a.images, b.images) for a, b in zip(batches, again, strict=True))
    assert not np.array_equal(batches[0].images, other[0].images)
    seen = np.concatenate([batch.labels[..., 0].ravel() for batch in batches])
    assert set(seen) == set(range(-1, len(SYMBOLS)))


def test_the_labels_say_what_the_shipped_network_reads(batches):
    network = load_model("lines").network
    right = [
        network.loss.right(network.outputs(batch.images), batch.labels) for batch in batches[:4]
    ]
    assert np.mean(right) > 0.55


def test_a_drawn_symbol_has_ink_where_its_label_says(batches):
    inked = [
        image[1:, max(0, first - 2) : last + 3].any()
        for batch in batches
        for image, labels in zip(batch.images, batch.labels, strict=True)
        for symbol, first, last in labels
        if symbol >= 0 and image[0].min() == 255
    ]
    assert len(inked) > 200 and all(inked)


@given(st.integers(1, 3), st.integers(1, 5), st.integers(0, 2**32))
@settings(max_examples=15)
def test_any_size_of_batch(count, size, seed):
    batches = generate_lines(count, size, np.random.default_rng(seed))
    assert [len(batch) for batch in batches] == [size] * count


@given(st.integers(0, 2**32), st.booleans())
def test_a_label_covers_every_character_once(seed, is_printed):
    text = random_text(Random(seed), is_printed)
    places = [k for _, first, last in labelled(text) for k in range(first, last + 1)]
    assert places == list(range(len(text.replace(" ", "")))) != []


def test_a_word_is_one_unknown_symbol():
    assert labelled("Total: -5") == [("?", 0, 5), ("-", 6, 6), ("5", 7, 7)]


def test_thinning_keeps_pieces_and_loops(small):
    solid = np.kron(small.train.images[:40] > 127, np.ones((2, 2), bool))
    for before, after in zip(solid, thinned(solid), strict=True):
        assert not (after & ~before).any() and after.sum() < 0.45 * before.sum()
        assert ndimage.label(after, np.ones((3, 3)))[1] == ndimage.label(before, np.ones((3, 3)))[1]
        assert ndimage.label(~after)[1] == ndimage.label(~before)[1]


def test_the_feed_mixes_in_own_lines_and_starts_at_any_step(monkeypatch):
    monkeypatch.setattr("inkprop.model.data.line_feed._ROUND", 32)
    lines = LineSet("", [write("7777"), np.asarray(picture_of("7777"))] * 20, ["77 77"] * 40)
    feed = LineFeed(lines, 16, seed=3)
    unbroken = list(islice(feed.batches(), 4))
    assert np.array_equal(next(feed.batches(3)).images, unbroken[3].images)
    is_own = [batch.labels[..., 0].tolist() == [[7] * 4] * 16 for batch in unbroken]
    assert is_own == [True, False, True, False]
    assert len({image.tobytes() for image in unbroken[0].images}) == 16
