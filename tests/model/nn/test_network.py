import numpy as np
import pytest

from inkprop.model import cores
from inkprop.model.nn.assistant import Assistant
from inkprop.model.nn.backpropagation import Share, backpropagate
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.initial_weights import initialise
from inkprop.model.nn.layer import DRAWING
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import SGD, Adam, Momentum

from gradients import numerical_gradient

CNN = "conv8x5 pool2 relu conv16x5 pool2 relu dense10"


def fresh(text, side=28):
    return initialise(Network(text, side), np.random.default_rng(0))


@pytest.mark.parametrize(
    "text",
    [
        "dense5 relu dense3",
        "dense5 sigmoid dense3 sigmoid",
        "conv8x2 relu conv2x3 pool2 norm relu dense4 drop20 dense3",
        "pad1 conv2x3 sigmoid pool3 dense3",
    ],
)
def test_whole_network_matches_finite_differences(text):
    network = fresh(text, side=8).copy(np.float64)
    images = np.random.default_rng(1).integers(256, size=(4, 8, 8), dtype=np.uint8)
    share = Share(images, np.array([0, 2, -1, 1]), batch_size=4, first=0, smoothing=0.1)
    expected = numerical_gradient(
        lambda: backpropagate(network, share).loss / 4, network.parameters
    )
    backpropagate(network, share)
    np.testing.assert_allclose(network.gradients, expected, atol=1e-6)


@pytest.mark.parametrize("text", [CNN, "dense1000 relu dense10"])
@pytest.mark.parametrize("count", [1, 3])
def test_any_number_of_cores_takes_the_exact_step(text, count, small, monkeypatch):
    monkeypatch.setattr(cores, "COUNT", count)
    network, batch = fresh(text), small.train[:128]
    exact = network.copy(np.float64)
    backpropagate(exact, Share(batch.images, batch.labels, 128, 0))
    descent = Descent(network, SGD(network.parameters.size))
    descent.step(batch.images, batch.labels, rate=1.0, number=0)
    descent.close()
    np.testing.assert_allclose(network.parameters, exact.parameters - exact.gradients, atol=2e-5)


def test_an_assistant_gives_the_same_bits_with_or_without_its_process(small):
    network, batch = fresh("conv8x5 pool2 norm relu conv8x3 drop20 dense10"), small.train[:64]
    share = Share(batch.images, batch.labels, 128, 0)
    assistant = Assistant(network)

    def work():
        assistant.begin(share)
        return assistant.finish(), assistant.gradients.tobytes()

    assistant._starter.join()
    remote = work()
    assert assistant._ready
    assistant._process.kill()
    assistant._process.wait()
    assert work() == remote
    assert not assistant._ready
    assert work() == remote
    assistant.close()


def test_the_shipped_cnn_answers_alike_by_scipy_signal_and_by_matrix_product(small):
    network, images = load_model("cnn").network, small.test.images[:8]
    drawn, batched = network.probabilities(images, DRAWING), network.probabilities(images)
    assert drawn.dtype == batched.dtype == np.float32
    np.testing.assert_allclose(drawn, batched, atol=1e-4)


def test_the_classic_network_has_795010_parameters():
    assert Network("dense1000 sigmoid dense10 sigmoid").parameters.size == 795_010


@pytest.mark.parametrize("kind", [SGD, Momentum, Adam])
def test_optimisers_follow_their_published_rules(kind):
    rng, optimiser = np.random.default_rng(0), kind(5)
    W, expected, m, v = np.zeros(5, np.float32), np.zeros(5), 0, 0
    for t in range(1, 200):
        g = rng.normal(size=5)
        optimiser.update(W, g.astype(np.float32), slice(None), 0.01, t - 1)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        adam = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        expected -= 0.01 * {SGD: g, Momentum: 10 * m, Adam: adam}[kind]
    np.testing.assert_allclose(W, expected, atol=1e-5)
