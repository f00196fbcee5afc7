import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.nn.activations import ReLU, Sigmoid
from inkprop.model.nn.convolution import Convolution, Padding
from inkprop.model.nn.dense import Dense, Flatten
from inkprop.model.nn.layer import BATCH, DRAWING, Mode
from inkprop.model.nn.losses import HalfSquaredError, SoftmaxCrossEntropy, targets
from inkprop.model.nn.pooling import MaxPooling
from inkprop.model.nn.regularisers import BatchNormalisation, Dropout

from gradients import loop_convolution, numerical_gradient, with_random_params

IMAGE = (7, 2, 5)
LAYERS = {
    "dense": lambda: Dense((6,), 4),
    "flatten": lambda: Flatten(IMAGE),
    "convolution": lambda: Convolution(IMAGE, 3, 3),
    "convolution 1×1": lambda: Convolution(IMAGE, 3, 1),
    "mixed convolution 3×3": lambda: Convolution((10, 8, 4), 2, 3),
    "mixed convolution 5×5": lambda: Convolution((10, 5, 6), 2, 5),
    "padding": lambda: Padding(IMAGE, 2),
    "pooling with leftovers": lambda: MaxPooling(IMAGE, 2),
    "pooling 3×3": lambda: MaxPooling((6, 2, 9), 3),
    "relu": lambda: ReLU(IMAGE),
    "sigmoid": lambda: Sigmoid(IMAGE),
    "dropout": lambda: Dropout(IMAGE, 40),
    "norm of images": lambda: BatchNormalisation(IMAGE),
    "norm of vectors": lambda: BatchNormalisation((5,)),
}


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("name", LAYERS)
def test_backward_matches_finite_differences(name, training):
    rng = np.random.default_rng(1)
    layer = with_random_params(LAYERS[name](), rng)
    x, dy = rng.normal(size=(*layer.input_shape, 8)), rng.normal(size=(*layer.output_shape, 8))

    def loss():
        return np.vdot(layer.forward(x, Mode(training, seed=5)), dy)

    loss()
    untouched = dy.copy()
    layer.backward_params(dy)
    dx = layer.backward(dy)
    assert np.array_equal(dy, untouched)
    np.testing.assert_allclose(dx, numerical_gradient(loss, x), atol=2e-6)
    for key, values in layer.params.items():
        np.testing.assert_allclose(layer.grads[key], numerical_gradient(loss, values), atol=2e-6)


@pytest.mark.parametrize("loss", [SoftmaxCrossEntropy(), HalfSquaredError()])
def test_loss_gradient_matches_finite_differences(loss):
    z, t = np.random.default_rng(2).random((5, 3)), targets(np.array([4, -1, 0]), 5, 0.1)
    expected = numerical_gradient(lambda: loss.forward(z, t), z)
    np.testing.assert_allclose(loss.backward(z, t), expected, atol=1e-6)
    np.testing.assert_allclose(loss.probabilities(z).sum(axis=0), 1)


def test_softmax_survives_huge_scores():
    z, t = np.array([[1e4], [-1e4]], np.float32), targets(np.array([1]), 2)
    assert SoftmaxCrossEntropy().forward(z, t) == pytest.approx(2e4)


def test_no_class_asks_for_equal_belief():
    np.testing.assert_allclose(targets(np.array([-1, 1]), 4).T, [[0.25] * 4, [0, 1, 0, 0]])


@given(
    k=st.integers(1, 7),
    spare=st.tuples(st.integers(0, 8), st.integers(0, 2)),
    channels=st.sampled_from([1, 3, 12]),
    batch=st.sampled_from([1, 2, 32]),
)
def test_matrix_product_and_scipy_signal_agree_with_plain_loops(k, spare, channels, batch):
    rng = np.random.default_rng(3)
    layer = with_random_params(Convolution((k + spare[0], channels, k + spare[1]), 2, k), rng)
    x = np.asfortranarray(rng.normal(size=(*layer.input_shape, batch)))  # order must not matter
    expected = loop_convolution(x, **layer.params)
    for mode in (BATCH, DRAWING):
        np.testing.assert_allclose(layer.forward(x, mode), expected, atol=1e-9)


def test_a_pooling_tie_sends_the_gradient_to_one_input():
    layer = MaxPooling((2, 1, 4), 2)
    layer.forward(np.ones((2, 1, 4, 1)), BATCH)
    dx = layer.backward(np.array([3.0, 5.0]).reshape(1, 1, 2, 1))
    assert dx[:, 0, :, 0].tolist() == [[3, 0, 5, 0], [0, 0, 0, 0]]
