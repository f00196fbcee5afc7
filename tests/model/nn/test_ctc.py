from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.nn.ctc import CTC
from inkprop.model.nn.gradient_check import numerical_gradient
from inkprop.model.nn.losses import softmax
from inkprop.model.nn.network import Network

LOSS = CTC(first_centre=2, stride=4)  # frame f covers the pixel columns 4f to 4f + 3
BLANK = 2


def labels_of(*lines):
    labels = np.full((len(lines), max(map(len, lines)), 3), -1)
    for row, line in zip(labels, lines, strict=True):
        row[: len(line)] = np.reshape(line, (-1, 3))
    return labels


def sum_over_paths(p, line):
    total = 0
    for path in product(range(len(p)), repeat=p.shape[1]):
        runs = [(c, list(run)) for c, run in groupby(range(len(path)), path.__getitem__)]
        runs = [(c, frames) for c, frames in runs if c != BLANK]
        if [c for c, _ in runs] == [c for c, _, _ in line] and all(
            first // 4 <= frames[0] and frames[-1] <= last // 4
            for (_, frames), (_, first, last) in zip(runs, line, strict=True)
        ):
            total += p[path, np.arange(len(path))].prod()
    return total


SYMBOL = st.tuples(st.integers(0, 1), st.integers(0, 9), st.integers(9, 20))


@given(st.lists(st.lists(SYMBOL, max_size=3), min_size=1, max_size=3), st.integers(1, 4))
def test_the_loss_is_the_sum_over_all_paths(lines, frames):
    z = np.random.default_rng(0).normal(size=(3, frames, len(lines)))
    totals = [sum_over_paths(softmax(z[..., n]), line) for n, line in enumerate(lines)]
    loss, dz = LOSS.compare(z, labels_of(*lines))
    assert loss == pytest.approx(-sum(np.log(total) for total in totals if total))
    assert [bool(dz[..., n].any()) for n in range(len(lines))] == [t > 0 for t in totals]


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_gradient_matches_finite_differences(smoothing):
    z = np.random.default_rng(1).normal(size=(3, 7, 4))
    impossible = [(0, 20, 23), (1, 0, 3)]
    labels = labels_of([(0, 0, 99), (0, 0, 99), (1, 9, 22)], [], [(1, 4, 11)], impossible)
    expected = numerical_gradient(lambda: LOSS.compare(z, labels, smoothing)[0], z)
    np.testing.assert_allclose(LOSS.compare(z, labels, smoothing)[1], expected, atol=1e-6)


def test_long_lines_with_huge_scores_stay_finite():
    z = np.random.default_rng(2).normal(size=(3, 300, 1)).astype(np.float32) * 1e3
    loss, dz = LOSS.compare(z, labels_of([(k % 2, 0, 9999) for k in range(60)]))
    assert 0 < loss < np.inf
    assert dz.dtype == np.float32
    np.testing.assert_allclose(dz.sum(axis=0), 0, atol=1e-4)


def test_the_best_path_merges_repeats_and_drops_blanks():
    z = np.eye(3)[[[0, 0, BLANK, 0, 1], [BLANK] * 5, [1, 1, 1, 1, 1]]].T
    labels = labels_of([(0, 0, 9), (0, 0, 9), (1, 0, 9)], [], [(1, 0, 9), (1, 0, 9)])
    assert LOSS.answers(z)[0].tolist() == [0, 0, 1, -1, -1]
    assert LOSS.right(z, labels).tolist() == [True, True, False]


@pytest.mark.parametrize("width", [4, 37, 300])
def test_a_line_network_takes_any_width(width):
    network = Network("pad1 conv2x3 pool4 pad0x1 conv3x8x3 ctc")
    assert network.loss == LOSS
    assert network.outputs(np.zeros((3, 32, width), np.uint8)).shape == (3, width // 4, 3)
