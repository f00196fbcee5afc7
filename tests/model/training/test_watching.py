import tracemalloc

import numpy as np
import pytest

from inkprop.model.nn.initial_weights import initialise
from inkprop.model.nn.network import Network
from inkprop.model.nn.settings import Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.run import Run
from inkprop.model.training.watching import recording as recording_module
from inkprop.model.training.watching.recording import Recording
from inkprop.model.training.watching.snapshot import snapshot


def network_of(text, dtype=np.float32):
    return initialise(Network(text, dtype=dtype), np.random.default_rng(0))


def test_the_size_of_a_gradient_is_that_of_finite_differences(small):
    network, samples = network_of("pool7 dense3 tanh dense10", np.float64), small.train[:130]
    sizes = snapshot(network, 0, samples, None).gradients
    for layer, size in zip((network.layers[2], network.layers[4]), sizes, strict=True):
        W, slopes = layer.params["W"].reshape(-1), []
        for at in range(len(W)):
            losses = []
            for change in (1e-5, -2e-5):
                W[at] += change
                losses.append(
                    network.loss.compare(network.outputs(samples.images), samples.labels)[0]
                )
            W[at] += 1e-5
            slopes.append((losses[0] - losses[1]) / 2e-5 / len(samples))
        assert size == pytest.approx(np.sqrt(np.mean(np.square(slopes))), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "bias", "share"),
    [
        ("dense8 relu dense10", -50, 0.25),
        ("dense8 relu dense10", 50, 0),
        ("dense8 sigmoid dense10", 50, 0.25),
        ("conv8x5 tanh pool4 dense10", -50, 0.25),
    ],
)
def test_dead_and_saturated_units_are_counted(small, text, bias, share):
    network = network_of(text)
    next(layer for layer in network.layers if layer.params).params["b"][:2] = bias
    assert snapshot(network, 0, small.train[:60], None).stuck == (share,)


def test_the_classes_lie_apart_on_the_map_of_a_trained_network(small):
    def agreement(network):
        places = snapshot(network, 0, small.train[:200], None).places
        distances = np.linalg.norm(places - places[:, None], axis=2) + 1e9 * np.eye(200)
        return np.mean(small.train.labels[distances.argmin(axis=1)] == small.train.labels[:200])

    trained = Run(Settings("dense20 relu dense10", 15, rate=0.02, validation=0), small).finish()
    assert agreement(trained.network) > 0.85 > 0.7 > agreement(network_of(trained.network.text))


def test_recording_is_bounded_and_leaves_the_run_as_it_was(small, monkeypatch):
    monkeypatch.setattr(recording_module, "MOST_SNAPSHOTS", 5)
    settings = Settings("dense12 norm relu drop10 dense10", 2, validation=40)
    run = Run(settings, small)
    recording = Recording(run.network, run.data)
    for progress in run.progress():
        recording.add(progress.history.step, run.network)
        assert len(recording._waiting) <= 5 >= len(recording.snapshots)
    recording.keep_up(float("inf"))
    assert [each.step for each in recording.snapshots[::4]] == [1, run.history.steps]
    assert recording.snapshots[-1].weights.shape == (12, 28, 28)
    assert (
        score(run.network, small.test).loss
        == score(Run(settings, small).finish().network, small.test).loss
    )


def test_copies_that_wait_hold_only_their_weights_even_after_a_live_view_measured_them(small):
    run = Run(Settings("conv8x5 pool2 relu dense50 relu dense10", validation=40), small)
    recording = Recording(run.network, run.data)
    for step in (1, 2):
        recording.add(step, run.network)
    recording.keep_up(1e-9)  # so that imports and caches are not counted
    tracemalloc.start()
    for step in range(3, 7):
        recording.add(step, run.network)
        recording.keep_up(recording.seconds + 1e-9)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert recording.snapshots[-1].step == 6
    assert held < 1.5 * 4 * run.network.parameters.nbytes


def test_a_live_view_gets_the_newest_step_first_and_a_replay_is_the_same(small):
    run = Run(Settings("dense10", validation=40), small)
    live, later = Recording(run.network, run.data), Recording(run.network, run.data)
    for step in range(1, 5):
        run.network.parameters[::step] *= 0.5
        for recording in (live, later):
            recording.add(step, run.network)
    live.keep_up(1e-9)
    assert ([each.step for each in live.snapshots], live.is_complete) == ([4], False)
    live.measure_next()
    assert [each.step for each in live.snapshots] == [1, 4]
    for recording in (live, later):
        while not recording.is_complete:
            recording.measure_next()
    for ours, theirs in zip(live.snapshots, later.snapshots, strict=True):
        np.testing.assert_array_equal(ours.places, theirs.places)
