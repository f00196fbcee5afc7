"""Each claim that an experiment's answer makes."""

from dataclasses import replace

import numpy as np
import pytest

from inkprop.model.data.mnist import mnist
from inkprop.model.nn.network import Network
from inkprop.model.training import curve, training_data
from inkprop.model.training.experiments.catalogue import EXPERIMENTS
from inkprop.model.training.experiments.experiment import Results
from inkprop.model.training.experiments.toy_task import bands
from inkprop.model.training.run import Run
from inkprop.model.training.watching import snapshot as snapshot_module

CHANCE = 0.15  # at most


@pytest.fixture(scope="module", autouse=True)
def only_what_the_claims_need():
    """The runs are the real ones, but no claim is about the map or the test samples."""
    data = replace(mnist(), test=mnist().test[:20])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training_data, "mnist", lambda: data)
        patch.setattr(snapshot_module, "tsne", lambda *_: None)
        yield


@pytest.fixture
def ends_only(monkeypatch):
    """Validation at the first and the last step only."""
    monkeypatch.setattr(curve, "_MOST_PLANNED", 2)


def results_of(name):
    results = Results(EXPERIMENTS[name], 1)
    for trial in filter(None, results.experiment.progress(1, snapshots=False)):
        results.add(trial)
    assert results.share_done == 1
    return results


def runs_of(name):
    return results_of(name).first_trials()


def accuracy(run):
    return run.history.validation_accuracy


def first_gradients(run):
    return np.array(run.recording.snapshots[0].gradients)


def test_overfitting():
    few, distorted, many = runs = runs_of("overfitting")
    assert {(run.history.step, run.history.settings.layers) for run in runs} == {
        (500, "dense128 relu dense10")
    }
    gaps = [run.history.curve[-1].accuracy - accuracy(run) for run in runs]
    losses = [point.validation_loss for point in few.history.curve]
    assert few.history.curve[-1].accuracy == 1
    assert max(point.validation_accuracy for point in few.history.curve) < 0.87
    assert losses[-1] > 1.2 * min(losses)
    assert gaps[1] < gaps[0] / 2
    assert abs(gaps[2]) < 0.02
    assert accuracy(many) > accuracy(distorted) > accuracy(few)


def test_vanishing_gradients(ends_only):
    sigmoid, relu = runs = runs_of("vanishing-gradients")
    hidden = [Run(run.history.settings).network for run in runs]
    end = hidden[0].offset(len(hidden[0].layers) - 1)
    np.testing.assert_allclose(hidden[0].parameters[:end], hidden[1].parameters[:end], atol=1e-6)
    assert len(sigmoid.recording.activations) == 7
    for snapshot in sigmoid.recording.snapshots:
        assert (np.diff(snapshot.gradients) > 0).all()
        assert snapshot.gradients[-1] > 1000 * snapshot.gradients[0]
    assert first_gradients(relu).max() < 3 * first_gradients(relu).min()
    assert accuracy(sigmoid) < CHANCE
    assert accuracy(relu) > 0.85


def test_initial_weights(ends_only):
    zero, small, right, large = runs_of("initial-weights")
    assert not any(any(snapshot.gradients) for snapshot in zero.recording.snapshots)
    assert (first_gradients(right) > 1000 * first_gradients(small)).all()
    assert max(accuracy(zero), accuracy(small)) < CHANCE
    assert accuracy(right) > 0.9
    assert large.history.diverged
    assert large.history.curve[0].loss > 100


def test_too_high_rate():
    slow, right, high, highest = runs_of("too-high-rate")
    assert 0.5 < accuracy(slow) < 0.8
    assert accuracy(right) > 0.9
    assert high.history.blew_up_at
    assert accuracy(high) < 2 * CHANCE
    assert high.recording.snapshots[-1].stuck[0] > 0.5
    assert highest.history.diverged
    assert highest.history.step <= 10


def test_shuffled_pixels(ends_only):
    mlp, mlp_shuffled, cnn, cnn_shuffled = map(accuracy, runs_of("shuffled-pixels"))
    assert abs(mlp - mlp_shuffled) < 0.01
    assert 1 - cnn_shuffled > 2 * (1 - cnn)
    assert cnn > mlp + 0.02 > cnn_shuffled + 0.015


def test_the_three_networks_have_the_stated_sizes():
    runs = EXPERIMENTS["mlp-vs-cnn"].runs.values()
    textbook, mlp, cnn = (Network(settings.layers).parameters.size for settings in runs)
    assert textbook == mlp == 795_010 == pytest.approx(10 * cnn, rel=0.1)


def test_the_cnn_learns_most_from_the_same_samples(ends_only):
    """On a tenth of the experiment's samples, which is much quicker and gives the same order."""
    runs = EXPERIMENTS["mlp-vs-cnn"].runs.values()
    models = (Run(replace(settings, samples=6000)).finish() for settings in runs)
    textbook, mlp, cnn = map(accuracy, models)
    assert textbook + 0.03 < mlp < cnn - 0.01


def test_the_toy_task_has_a_band_for_each_class():
    samples = bands(150, 0.95, np.random.default_rng(0))
    lit = (samples.images[samples.labels == 1] > 0).mean(axis=(0, 2))
    np.testing.assert_allclose(lit, [0.05] * 4 + [0.95] * 4 + [0.05] * 4, atol=0.03)


def test_learned_filters_beat_frozen_ones():
    results = results_of("frozen-filters")
    (epochs, frozen), (_, learned) = results.mean("frozen"), results.mean("learned")
    assert len(frozen) == len(epochs) == 101
    assert frozen[0] == learned[0] == pytest.approx(1 / 3, abs=1e-12)
    assert frozen[20] < 0.7 < 0.85 < learned[20]
    assert frozen[100] > 0.93


def test_twice_the_rate_halves_the_flat_part(ends_only):
    results = results_of("learning-rates")
    flat_until = []
    for name in ("0.05", "0.1", "0.2", "schedule"):
        epochs, values = results.mean(name)
        assert values[1] == pytest.approx(1 / 3, abs=0.01)
        flat_until.append(epochs[np.argmax(np.array(values) > 0.4)])
    slow, middle, fast, schedule = flat_until
    assert (slow / middle, middle / fast) == pytest.approx((2, 2), abs=0.3)
    assert schedule < fast
