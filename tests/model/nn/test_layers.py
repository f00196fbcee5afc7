import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.nn import layer_text
from inkprop.model.nn.fast import batch_convolution
from inkprop.model.nn.gradient_check import check, check_layer, numerical_gradient
from inkprop.model.nn.layer import BATCH, DRAWING, KINDS, Mode
from inkprop.model.nn.losses import HalfSquaredError, SoftmaxCrossEntropy, targets

from gradients import loop_convolution, with_random_params

IMAGE = (7, 2, 5)


def layer_of(word, shape=IMAGE):
    return with_random_params(next(layer_text.layers_for(word, shape)), np.random.default_rng(0))


def assert_right(findings):
    findings = list(findings)
    assert findings
    assert [finding for finding in findings if not finding.right] == []


@pytest.mark.parametrize("word", sorted(set(KINDS) - {"ctc"}))
def test_every_kind_of_layer_matches_finite_differences(word):
    assert_right(check(word, KINDS[word]))


@pytest.mark.parametrize(
    ("word", "shape"),
    [
        ("dense4", IMAGE),  # the flattening before it
        ("conv3x1", IMAGE),
        ("conv3x7x2", IMAGE),
        ("conv2x3", (6, 8, 4)),
        ("pad0x2", IMAGE),
        ("pool3x1", IMAGE),
        ("avgpool1x2", IMAGE),
        ("ctc", (1, 3, 4)),
    ],
)
def test_other_shapes_match_finite_differences(word, shape):
    assert_right(check_layer(layer_of(word, shape), training=True))


def test_the_scipy_signal_form_matches_finite_differences():
    assert_right(check_layer(layer_of("conv2x3x2", (4, 2, 3)), training=False, signal=True))


@given(
    size=st.tuples(st.integers(1, 8), st.integers(1, 8)),
    spare=st.tuples(st.integers(0, 8), st.integers(0, 40)),
    channels=st.sampled_from([1, 3, 12]),
    batch=st.sampled_from([1, 3, 32]),
    mixed_columns=st.booleans(),
)
def test_the_batch_form_agrees_with_scipy_signal(size, spare, channels, batch, mixed_columns):
    rng, (rows, columns) = np.random.default_rng(3), np.add(size, spare).tolist()
    layer = layer_of(f"conv2x{size[0]}x{size[1]}", (rows, channels, columns))
    x, dy = (rng.normal(size=(*s, batch)) for s in (layer.input_shape, layer.output_shape))
    x, dy = np.asfortranarray(x), np.asfortranarray(dy)  # the order in memory must not matter

    def results(mode):
        y = layer.forward(x, mode)
        layer.backward_params(dy)
        return y, layer.backward(dy), layer.grads["W"].copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch_convolution, "plan_for", batch_convolution.Plan)
        patch.setattr(batch_convolution, "_FEWEST_PLACES", 0)
        patch.setattr(batch_convolution, "_FEWEST_SAVED", -99 if mixed_columns else 99)
        for fast, plain in zip(results(BATCH), results(DRAWING), strict=True):
            np.testing.assert_allclose(fast, plain, atol=1e-8)


def test_scipy_signal_agrees_with_plain_loops():
    layer, x = layer_of("conv3x4x2"), np.random.default_rng(1).normal(size=(*IMAGE, 2))
    np.testing.assert_allclose(layer.forward(x, DRAWING), loop_convolution(x, **layer.params))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("relu", [0, 0, 1, 3]),
        ("leaky", [-0.02, 0, 1, 3]),
        ("leaky25", [-0.5, 0, 1, 3]),
        ("tanh", [-0.9640, 0, 0.7616, 0.9951]),
        ("sigmoid", [0.1192, 0.5, 0.7311, 0.9526]),
        ("pool2", [3]),
        ("pool1x2", [0, 3]),
        ("avgpool2", [0.5]),
        ("avgpool2x1", [-0.5, 1.5]),
        ("pad0x1", [0, -2, 0, 0, 0, 1, 3, 0]),
    ],
)
def test_outputs_worked_by_hand(word, expected):
    y = layer_of(word, (2, 1, 2)).forward(np.float32([-2, 0, 1, 3]).reshape(2, 1, 2, 1), BATCH)
    assert y.dtype == np.float32
    np.testing.assert_allclose(y.ravel(), expected, atol=1e-4)


def test_a_pooling_tie_sends_the_gradient_to_one_input():
    layer = layer_of("pool2", (2, 1, 4))
    layer.forward(np.ones((2, 1, 4, 1)), BATCH)
    dx = layer.backward(np.array([3.0, 5.0]).reshape(1, 1, 2, 1))
    assert dx[:, 0, :, 0].tolist() == [[3, 0, 5, 0], [0, 0, 0, 0]]


def test_dropout_keeps_the_mean_and_acts_only_in_training():
    layer, x = layer_of("drop20", (100,)), np.ones((100, 100))
    y = layer.forward(x, Mode(training=True))
    assert np.unique(y).tolist() == [0, 1.25]
    assert y.mean() == pytest.approx(1, abs=0.02)
    assert np.array_equal(layer.forward(x, BATCH), x)


def test_normalisation_learns_the_statistics_that_it_later_uses():
    layer, rng = layer_of("norm", (2,)), np.random.default_rng(0)
    layer.params.update(gamma=np.full(2, 2.0), beta=np.ones(2))
    for step in range(80):
        x = rng.normal([[5], [-1]], [[3], [0.1]], (2, 1000))
        y = layer.forward(x, Mode(training=True, step=step))
    for outputs in (y, layer.forward(x, BATCH)):
        np.testing.assert_allclose([outputs.mean(1), outputs.std(1)], [[1, 1], [2, 2]], atol=0.2)


@pytest.mark.parametrize("word", ["norm", "conv2x3"])
def test_the_two_backward_calls_may_come_in_either_order(word):
    rng, results = np.random.default_rng(0), []
    x, dy = (rng.normal(size=(*shape, 8)) for shape in (IMAGE, layer_of(word).output_shape))
    for order in (("backward", "backward_params"), ("backward_params", "backward")):
        layer = layer_of(word)
        layer.forward(x, Mode(training=True))
        dx = {name: getattr(layer, name)(dy) for name in order}["backward"]
        results.append([dx, *layer.grads.values()])
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("loss", [SoftmaxCrossEntropy(), HalfSquaredError()])
def test_loss_gradient_matches_finite_differences(loss):
    z, labels = np.random.default_rng(2).random((5, 3)), np.array([4, -1, 0])
    expected = numerical_gradient(lambda: loss.compare(z, labels, 0.1)[0], z)
    np.testing.assert_allclose(loss.compare(z, labels, 0.1)[1], expected, atol=1e-6)
    np.testing.assert_allclose(loss.probabilities(z).sum(axis=0), 1)
    assert loss.judged(labels) == 2


def test_softmax_survives_huge_scores():
    z = np.array([[1e4], [-1e4]], np.float32)
    assert SoftmaxCrossEntropy().compare(z, np.array([1]))[0] == pytest.approx(2e4)


def test_targets_are_smoothed_and_no_class_asks_for_equal_belief():
    t = targets(np.array([-1, 1]), 4, smoothing=0.2)
    np.testing.assert_allclose(t.T, [[0.25] * 4, [0.05, 0.85, 0.05, 0.05]], rtol=1e-6)
