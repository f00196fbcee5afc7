import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.data.dataset import Samples
from inkprop.model.errors import InkpropError
from inkprop.model.nn.backpropagation import backpropagate
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.fast import stages
from inkprop.model.nn.fast.reordering import pooling_first
from inkprop.model.nn.gradient_check import check, numerical_gradient
from inkprop.model.nn.initial_weights import initialise
from inkprop.model.nn.layer import BATCH, DRAWING, Mode
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import OPTIMISERS

from gradients import random_network

RNG = np.random.default_rng(1)
BATCH_OF_8 = Samples(RNG.integers(256, size=(4, 8, 8), dtype=np.uint8), np.array([0, 2, -1, 1]))
LINES = Samples(
    RNG.integers(256, size=(2, 32, 22), dtype=np.uint8),
    np.array([[[0, 0, 9], [1, 8, 21]], [[1, 0, 21], [-1, -1, -1]]]),
)


@pytest.mark.parametrize(
    "text",
    [
        "dense5 relu dense3",
        "dense5 sigmoid dense3 sigmoid",
        "conv8x2 relu conv2x3 pool2 norm relu dense4 drop20 dense3",
        "pad1 conv2x3 sigmoid pool3 dense3",
        "pad1 conv2x3 pool8x4 norm tanh pad0x1 conv3x4x3 ctc",
    ],
)
def test_whole_network_matches_finite_differences(text):
    network = random_network(text, side=8).copy(np.float64)
    batch = LINES if network.reads_lines else BATCH_OF_8

    def mean_loss():
        return backpropagate(network, batch, Mode(training=True), 1 / 4, smoothing=0.1).loss / 4

    expected = numerical_gradient(mean_loss, network.parameters)
    assert mean_loss() > 0
    np.testing.assert_allclose(network.gradients, expected, atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "conv4x3 relu pool2 norm relu conv3x2 pool2x1 norm drop10 relu dense9 norm relu dense3",
        "norm conv6x3 norm pool2 pool2 tanh avgpool2 dense5 relu norm dense3 sigmoid",
    ],
)
def test_scoring_gives_what_the_layers_give(text, small):
    network, images = random_network(text), small.train.images[:150]
    expected = network.forward(network.input_for(images))
    for scorer in (network, network.frozen()):
        np.testing.assert_allclose(scorer.outputs(images), expected, atol=1e-4)
        np.testing.assert_allclose(scorer.outputs(images[:1]), expected[:, :1], atol=1e-4)
        assert scorer.probabilities(images[:0]).shape == (0, 3)


@given(
    size=st.tuples(st.integers(1, 7), st.integers(1, 7)),
    border=st.tuples(st.integers(0, 9), st.integers(1, 9)),
    after=st.sampled_from(["", "relu pool2", "pool2x1 norm relu", "norm pool2", "norm norm tanh"]),
    width=st.integers(14, 45),
    count=st.integers(1, 5),
)
def test_scoring_in_bands_of_rows_gives_the_same(size, border, after, width, count):
    text = "pad1 conv3x3 relu pad{}x{} conv4x{}x{} ".format(*border, *size) + after
    rows = Network(f"{text} dense2", side=32).layers[-3].output_shape[0]
    network = random_network(f"{text} avgpool{rows}x1 conv3x1 ctc")
    images = np.random.default_rng(width).integers(256, size=(count, 32, width), dtype=np.uint8)
    expected = network.forward(network.input_for(images))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "_CACHED_VALUES", 1)
        np.testing.assert_allclose(network.outputs(images), expected, atol=1e-4)


def test_pooling_before_relu_gives_the_gradient_of_the_written_order():
    network = random_network("conv3x2 relu pool2 conv2x2 relu pool2 dense3", side=8)
    network = network.copy(np.float64)

    def loss(of=network):
        return backpropagate(of, BATCH_OF_8, Mode(training=True), 1).loss

    expected, reordered = numerical_gradient(loss, network.parameters), pooling_first(network)
    assert [layer.word for layer in reordered.layers[1:3]] == ["pool2", "relu"]
    plain_loss = loss()
    network.gradients[...] = 0
    assert loss(reordered) == pytest.approx(plain_loss)
    np.testing.assert_allclose(network.gradients, expected, atol=1e-5)


def test_the_shipped_cnn_answers_alike_by_scipy_signal_and_by_matrix_product(small):
    network, images = load_model("cnn").network, small.test.images[:8]
    drawn, batched = network.probabilities(images, DRAWING), network.probabilities(images)
    assert drawn.dtype == batched.dtype == np.float32
    np.testing.assert_allclose(drawn, batched, atol=1e-4)


@pytest.mark.parametrize(
    "images",
    [
        np.full((2, 28, 28), 0.5),
        np.ones((2, 28, 28), bool),
        np.full((2, 28, 28), 256),
        np.zeros((28, 28), np.uint8),
        np.zeros((2, 784), np.uint8),
        np.zeros((2, 28, 29), np.uint8),
        [[1], [2, 3]],
        "7.png",
        None,
    ],
)
def test_wrong_images_are_refused(images):
    with pytest.raises(InkpropError, match=r"uint8 images of shape \(N, 28, 28\)"):
        Network("dense3").probabilities(images)


def test_whole_grey_levels_may_be_of_any_integer_type(small):
    network, images = random_network("dense3"), small.train.images[:2]
    assert np.array_equal(network.probabilities(images.tolist()), network.probabilities(images))


def test_a_line_too_narrow_for_the_layers_is_refused():
    network = Network("pad1 conv2x3 pool4 conv3x8x2 ctc")
    assert network.outputs(np.zeros((1, 32, 8), np.uint8), BATCH).shape == (3, 1, 1)
    with pytest.raises(InkpropError, match="at least 8 pixels"):
        network.outputs(np.zeros((1, 32, 7), np.uint8))


def test_the_classic_network_has_795010_parameters():
    assert Network("dense1000 sigmoid dense10 sigmoid").parameters.size == 795_010


def test_first_weights_shrink_with_the_number_of_inputs():
    network = initialise(Network("dense100 norm dense10"), np.random.default_rng(0), scale=2)
    tensors = network.tensors()
    assert np.abs(tensors["1.W"]).max() == pytest.approx(2 / 28, rel=0.01)
    assert np.abs(tensors["3.W"]).max() == pytest.approx(2 / 10, rel=0.01)
    assert tensors["1.W"].mean() == pytest.approx(0, abs=1e-3)
    assert (tensors["2.gamma"] == 1).all()


@pytest.mark.parametrize("name", ["sgd", "momentum", "adam", "rmsprop"])
def test_optimisers_follow_their_published_rules(name):
    rng, optimiser = np.random.default_rng(0), OPTIMISERS[name](5)
    W, expected, m, v, r = np.zeros(5, np.float32), np.zeros(5), 0, 0, 0
    for t in range(1, 200):
        g = rng.normal(size=5)
        W -= optimiser.change(g.astype(np.float32), optimiser.memory, 0.01, t)
        m, v, r = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g, 0.9 * r + 0.1 * g * g
        adam = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        expected -= 0.01 * {"sgd": g, "momentum": 10 * m, "adam": adam, "rmsprop": g / r**0.5}[name]
    np.testing.assert_allclose(W, expected, atol=1e-5)
    assert check(name, OPTIMISERS[name])[0].right


def test_a_step_decays_the_weights_and_follows_the_mean_gradient():
    network = random_network("dense3", side=8)
    before = network.copy()
    backpropagate(before, BATCH_OF_8, BATCH, 1)
    Descent(network, OPTIMISERS["sgd"](195), decay=0.2).step(BATCH_OF_8, rate=0.5, number=0)
    expected = 0.9 * before.parameters - 0.5 * before.gradients / 4
    np.testing.assert_allclose(network.parameters, expected, atol=1e-6)


@pytest.mark.parametrize(("frozen", "fine_tuning"), [(False, False), (True, False), (False, True)])
def test_what_a_step_may_change(frozen, fine_tuning):
    network = random_network("conv2x3 norm dense3", side=8)
    before = network.copy().tensors()
    descent = Descent(network, OPTIMISERS["adam"](network.parameters.size), 0, 0.1, fine_tuning)
    descent.freeze_convolutions(frozen)
    descent.step(BATCH_OF_8, rate=0.1, number=0)
    moved = [(network.tensors()[name] != before[name]).any() for name in ("0.W", "1.mean", "3.W")]
    assert moved == [not frozen, not frozen and not fine_tuning, True]
