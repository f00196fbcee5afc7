import csv
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.nn.history import Point
from inkprop.model.nn.model_file import load_model, save_model
from inkprop.model.nn.settings import Settings
from inkprop.model.training import curve
from inkprop.model.training.evaluation import evaluate, score
from inkprop.model.training.presets import PRESETS, preset
from inkprop.model.training.run import Diverged, Run

EVERYTHING = Settings(
    "conv8x5 pool2 norm relu conv8x3 pool2 relu drop10 dense10",
    epochs=2,
    rate=0.02,
    weight_decay=0.1,
    augment=1,
    styles=0.2,
)


def advance(run, step):
    with closing(run.progress()) as steps:
        next(progress for progress in steps if progress.history.step >= step)


def weights(model):
    return {name: tensor.tobytes() for name, tensor in model.network.tensors().items()}


@pytest.mark.parametrize(("name", "floor"), [("cnn", 0.995), ("mlp", 0.992)])
def test_shipped_models_are_good_and_come_from_their_presets(name, floor):
    model = load_model(name)
    assert model.history.settings == preset(f"{name}-best")
    assert model.history.fingerprint == mnist().fingerprint
    assert evaluate(model).accuracy >= floor


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_learns(name, small):
    model = Run(preset(name, epochs=4, batch_size=32), small).finish()
    assert model.history.test_accuracy > 0.7


def test_batch_normalisation_learns_from_one_sample_at_a_time(small):
    model = Run(Settings("dense30 norm relu dense10", batch_size=1), small).finish()
    assert model.history.test_accuracy > 0.7


def test_a_seed_repeats_and_a_stopped_run_resumes_to_the_same_weights(small, tmp_path):
    unbroken = Run(EVERYTHING, small).finish()
    assert weights(Run(replace(EVERYTHING, seed=1), small).finish()) != weights(unbroken)
    advance(run := Run(EVERYTHING, small), 14)
    save_model(run.model(), tmp_path / "m")
    resumed = Run.resume(load_model(tmp_path / "m"), small).finish()
    assert weights(resumed) == weights(unbroken)
    assert resumed.history.samples == unbroken.history.samples


def test_resuming_needs_the_same_data(small):
    advance(run := Run(EVERYTHING, small), 1)
    with pytest.raises(InkpropError, match="not the data"):
        Run.resume(run.model(), replace(small, train=small.train[1:]))


def test_the_test_set_has_no_say_and_validation_is_not_trained_on(small):
    settings = Settings("dense10", epochs=2)
    run = Run(settings, small)
    assert weights(run.finish()) == weights(
        Run(settings, replace(small, test=small.test[:5])).finish()
    )
    assert run.history.samples == 2 * (len(small.train) - len(run.validation))


def test_freezing_and_a_new_rate_take_effect_in_mid_run(small):
    advance(run := Run(EVERYTHING, small), 3)
    run.change(rate=0.001, frozen=True)
    before, after = weights(run.model()), weights(run.finish())
    assert [name for name in before if before[name] != after[name]] == ["9.W", "9.b"]
    assert [(c.step, c.text) for c in run.history.changes] == [(3, "rate 0.001"), (3, "frozen")]


@pytest.mark.parametrize(("optimiser", "rate"), [("sgd", 1e9), ("momentum", 50), ("adam", 100)])
def test_divergence_stops_the_run_and_names_the_cause(small, optimiser, rate):
    with pytest.raises(Diverged, match="learning rate"):
        Run(Settings("dense50 relu dense10", 3, rate=rate, optimiser=optimiser), small).finish()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"batch_size": 0}, "batch size"),
        ({"rate": float("nan")}, "learning rate"),
        ({"epochs": -1}, "epochs"),
        ({"layers": "conv900x1 pool9 dense10", "batch_size": 999}, "activations"),
    ],
)
def test_impossible_settings_are_refused_at_once(small, change, message):
    with pytest.raises(InkpropError, match=message):
        Run(preset("cnn-quick", **change), small)


def test_one_cycle_rises_for_a_fifth_and_then_falls():
    rates = [Settings("", rate=1).rate_at(step, 1000) for step in range(1000)]
    assert np.argmax(rates) == 200
    assert 0 < min(rates) < 0.001


def test_a_long_curve_stays_small_and_keeps_its_ends_and_its_spread():
    points = ()
    for step in range(1, 1_000_000, 400):
        points = curve.extended(points, Point(step, step, 1, 1))
    steps = [point.step for point in points]
    assert (len(steps), steps[0], steps[-1]) == (curve.MOST_POINTS, 1, 999_601)
    assert np.diff(steps).max() < 10_000


def test_exported_names_stay_text():
    rows = list(csv.reader(curve.as_csv([("=1+1,\n", load_model("mlp").history)]).splitlines(True)))
    assert (rows[0][:2], rows[1][0]) == (["run", "step"], "'=1+1,\n")


def test_evaluation_adds_up(small):
    evaluation = score(Run(Settings("dense10"), small).finish().network, small.test)
    confusion, mistakes = evaluation.confusion(), evaluation.mistakes()
    assert confusion.total() == 300
    assert sum(confusion[k, k] for k in range(10)) == 300 - len(mistakes)
    assert (np.diff(evaluation.confidences[mistakes]) <= 0).all()
