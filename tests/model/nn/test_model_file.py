import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SHIPPED, load_model, save_model
from inkprop.model.nn.network import Network
from inkprop.model.nn.onnx_file import export_onnx

FIXTURE = Path(__file__).parents[2] / "fixtures" / "model-v1.safetensors"
with safe_open(FIXTURE, "numpy") as opened:
    METADATA = opened.metadata()


def altered(path, tensors=None, **metadata):
    save_file(load_file(FIXTURE) | (tensors or {}), path, METADATA | metadata)
    return path


def test_format_version_1_opens_whole(small):
    model = load_model(FIXTURE)
    assert (model.name, model.classes[3], model.preparation) == ("Tiny ✓", "3", "handwriting")
    assert (model.history.step, model.history.settings.rate) == (150, 0.02)
    assert [change.text for change in model.history.changes] == ["rate 0.02"]
    assert model.history.curve
    assert model.optimiser_memory.shape == (2, model.network.parameters.size)
    expected = json.loads(FIXTURE.with_suffix(".json").read_text())
    np.testing.assert_allclose(
        model.network.probabilities(small.train.images[:2]), expected, atol=1e-4
    )


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    model = replace(load_model(FIXTURE), classes=tuple("零一二三四五六七八九"))
    save_model(model, tmp_path / "m")
    again = load_model(tmp_path / "m")
    assert (again.classes, again.history) == (model.classes, model.history)
    for name, tensor in model.network.tensors().items():
        assert np.array_equal(again.network.tensors()[name], tensor)


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(InkpropError, match=r"format version 3.*update Inkprop"):
        load_model(altered(tmp_path / "m", format_version="3"))


@pytest.mark.parametrize("keep", [0, 5, 200, -3])
def test_a_cut_off_file_is_refused(tmp_path, keep):
    (tmp_path / "m").write_bytes(FIXTURE.read_bytes()[:keep])
    with pytest.raises(InkpropError, match="damaged"):
        load_model(tmp_path / "m")


@pytest.mark.parametrize("bias", [np.zeros(9, np.float32), np.full(2, np.nan, np.float32)])
def test_wrong_weights_are_refused(tmp_path, bias):
    with pytest.raises(InkpropError, match=r"0\.b"):
        load_model(altered(tmp_path / "m", {"0.b": bias}))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)
HISTORY = json.loads(METADATA["history"])


@given(key=st.sampled_from([*sorted(METADATA), *HISTORY, *HISTORY["settings"]]), value=JSON)
def test_any_metadata_gives_a_usable_model_or_a_message(tmp_path, key, value):
    history = HISTORY | {key: value, "settings": HISTORY["settings"] | {key: value}}
    change = {key: json.dumps(value)} if key in METADATA else {"history": json.dumps(history)}
    try:
        model = load_model(altered(tmp_path / "m", **change))
    except InkpropError as error:
        assert str(tmp_path) in str(error)
    else:
        assert len(model.classes) == model.network.classes
        save_model(model, tmp_path / "again")


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InkpropError, match="No space left"):
        save_model(load_model(FIXTURE), tmp_path / "m")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_shipped_models_are_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.setitem(SHIPPED, "cnn", tmp_path / "cnn.safetensors")
    with pytest.raises(InkpropError, match="shipped"):
        save_model(load_model(FIXTURE), tmp_path / "cnn.safetensors")


@pytest.mark.parametrize(
    "text",
    [
        "pad1 conv8x4 norm relu pool2 conv3x3 sigmoid pool3 drop10 dense7 norm relu dense4",
        "dense9 sigmoid dense4 sigmoid",
        "shuffle pad0x2 conv3x2x5 tanh avgpool2x3 leaky20 pool3x1 dense4",
        "pad1 conv3x3 pool4x2 norm relu conv4x8x3 ctc",
    ],
)
def test_onnx_runtime_gives_the_same_probabilities(text, tmp_path, small):
    network, rng, images = Network(text), np.random.default_rng(0), small.train.images[:5]
    if network.reads_lines:
        images = np.pad(images, [(0, 0), (2, 2), (0, 9)])
    for name, tensor in network.tensors().items():
        tensor[...] = rng.normal(size=tensor.shape) * 0.3 + 2 * name.endswith(("variance", "gamma"))
    export_onnx(Model(network, tuple("abcd")), tmp_path / "m.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    (chances,) = session.run(None, {"images": images[:, None] / np.float32(255)})
    assert np.ptp(chances, axis=0).max() > 0.01
    np.testing.assert_allclose(chances, network.probabilities(images), atol=1e-5)


@pytest.mark.parametrize("wrong", [None, 3, b"cnn", ["cnn"], ""])
def test_wrong_arguments_are_refused(wrong, tmp_path):
    model = load_model(FIXTURE)
    for function, arguments in [
        (load_model, [wrong]),
        (save_model, [model, wrong]),
        (save_model, [wrong, tmp_path / "m"]),
        (export_onnx, [model, wrong]),
        (export_onnx, [model.network, tmp_path / "m"]),
    ]:
        with pytest.raises(InkpropError):
            function(*arguments)


def test_a_line_network_is_stored_with_its_preparation(tmp_path):
    network = Network("conv3x32x4 ctc")
    save_model(Model(network, ("0", "1", ""), Preparation.LINE), tmp_path / "m")
    assert load_model(tmp_path / "m").network.loss == network.loss
    with pytest.raises(InkpropError, match="do not fit together"):
        load_model(altered(tmp_path / "m", preparation="line"))
