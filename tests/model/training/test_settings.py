import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.errors import InkpropError
from inkprop.model.nn.model_file import load_model, save_model
from inkprop.model.nn.records import restore
from inkprop.model.nn.settings import Settings
from inkprop.model.training.evaluation import evaluate
from inkprop.model.training.presets import edits, preset, run_name
from inkprop.model.training.run import Run

NAMES = list(asdict(Settings("")))
ANYTHING = st.one_of(
    st.integers(),
    st.floats(),
    st.text(max_size=4),
    st.sampled_from([None, True, [1], np.int64(3), np.float32(0.5), np.True_, np.ones(2), 2.0, 1j]),
)


def test_numpy_numbers_train_and_save(small, tmp_path):
    settings = preset(
        "mlp-quick",
        layers="dense10",
        seed=np.int64(3),
        epochs=np.float64(1),
        rate=np.float32(0.25),
        frozen=np.False_,
        schedule="decay",
    )
    run = Run(settings, small)
    run.change(rate=np.float32(0.125))
    save_model(run.finish(), tmp_path / "m")
    assert load_model(tmp_path / "m").history == run.history


@given(st.sampled_from(NAMES), ANYTHING)
def test_any_value_is_refused_or_can_be_saved_and_opened(name, value):
    try:
        settings = preset("cnn", **{name: value})
    except InkpropError:
        return
    assert restore(Settings, json.loads(json.dumps(asdict(settings)))) == settings


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"batch_size": 0}, "batch size"),
        ({"rate": float("nan")}, "learning rate"),
        ({"rate": "0.1"}, "must be a number"),
        ({"epochs": 1.5}, "whole number"),
        ({"epochs": True}, "must be a number"),
        ({"frozen": "no"}, "True or False"),
        ({"samples": 0}, "training samples"),
        ({"lr": 0.1}, "no setting “lr”"),
        ({"optimiser": "adamw"}, "no optimiser"),
        ({"layers": ["dense10"]}, "must be a text"),
        ({"layers": "pool4 conv25x8x1 ctc"}, "whole lines"),
        ({"layers": "conv900x1 pool9 dense10", "batch_size": 999}, "activations"),
    ],
)
def test_impossible_settings_are_refused_at_once(small, change, message):
    with pytest.raises(InkpropError, match=message):
        Run(preset("cnn-quick", **change), small)


@pytest.mark.parametrize(
    "call",
    [
        lambda: preset(["cnn"]),
        lambda: preset("cnn", "data.npz"),
        lambda: Run("cnn"),
        lambda: Run(preset(), np.zeros((3, 28, 28))),
        lambda: Run.resume("m.safetensors"),
        lambda: evaluate("cnn"),
        lambda: evaluate(load_model("mlp"), "data.npz"),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_inkprop_error(call):
    with pytest.raises(InkpropError):
        call()


def test_one_cycle_rises_for_a_fifth_and_then_falls():
    rates = [Settings("", rate=1).rate_at(step, 1000) for step in range(1000)]
    assert np.argmax(rates) == 200
    assert 0 < min(rates) < 0.001


def test_few_samples_get_enough_epochs_and_no_generated_ones():
    settings = preset("cnn", samples=256)
    assert (settings.epochs, settings.styles) == (200, 0)
    assert preset("cnn", samples=256, epochs=2, styles=0.5).epochs == 2


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({}, "cnn"),
        ({"rate": 0.1, "seed": 2}, "cnn, rate 0.1, seed 2"),
        ({"optimiser": "sgd"}, "cnn, sgd"),
        ({"samples": 200, "shuffle_pixels": True}, "cnn, 200 samples, shuffle pixels"),
        ({"layers": "dense10", "epochs": 1}, "cnn, dense10, 1 epoch"),
    ],
)
def test_a_name_says_how_a_run_differs_from_its_preset(change, name):
    settings = preset("cnn", **change)
    assert (run_name("cnn", None, settings), edits("cnn", None, settings)) == (name, change)
