import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from inkprop.gui.cli.main import main
from inkprop.model.library.checkpoint import Checkpoint
from inkprop.model.nn.model_file import load_model

from inks import LETTERS, picture_of, save_drawings, write


@pytest.fixture
def inkprop(capsys):
    def run(*arguments, status=0):
        try:
            ended = main([*map(str, arguments), "--json"])
        except SystemExit as exit_:
            ended = exit_.code
        out, run.err = capsys.readouterr()
        assert ended == status, run.err
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture
def data(small, tmp_path):
    np.savez(tmp_path / "d.npz", images=small.train.images, labels=small.train.labels)
    return tmp_path / "d.npz"


def test_train_list_eval_and_export(inkprop, data, tmp_path):
    (trained,) = inkprop("train", "--preset", "cnn-quick", "--data", data, "--epochs", 3)
    assert "held out" in inkprop.err
    assert trained["test_accuracy"] > 0.85
    assert trained["samples"] % 3 == 0 < trained["train_seconds"]
    assert [model["file"] for model in inkprop("models")] == [trained["out"]]
    (scored,) = inkprop("eval", "--model", trained["out"], "--data", data)
    assert (scored["count"], scored["held_out_accuracy"]) == (1200, trained["test_accuracy"])
    inkprop("export", "--model", trained["out"], "--out", tmp_path / "m.onnx")
    assert (tmp_path / "m.onnx").stat().st_size > 4 * trained["parameters"]


def test_other_classes_from_training_to_reading(inkprop, tmp_path):
    rng, names = np.random.default_rng(0), {"M": "эм", "X": "<b>", "E": "=E"}
    drawings = [
        (name, [np.array(s) + rng.normal(size=(len(s), 2)) * 4 for s in LETTERS[letter]])
        for letter, name in [*names.items()] * 8
    ]
    path, out = save_drawings(tmp_path / "d.jsonl", drawings), tmp_path / "m.safetensors"
    inkprop("train", "--preset", "mlp-quick", "--data", path, "--out", out, "--epochs", 40)
    assert [line["text"] for line in inkprop("read", path, "--model", out)] == [*names.values()] * 8
    inkprop("eval", "--model", out, status=1)
    assert "the model knows only" in inkprop.err


def test_one_bad_file_does_not_stop_the_others(inkprop, tmp_path):
    picture_of("58").save(tmp_path / "a.png")
    (tmp_path / "b.png").write_text("not a picture")
    save_drawings(tmp_path / "c.jsonl", [(None, write("4 2")), (None, [])])
    (tmp_path / "c.jsonl").write_text("{\n" + (tmp_path / "c.jsonl").read_text())
    lines = inkprop("read", *sorted(tmp_path.glob("?.*")), tmp_path / "missing.jpg", status=1)
    assert [line["text"] for line in lines] == ["58", "4 2", ""]
    assert lines[0]["digits"][0].keys() >= {"digit", "confidence", "unsure", "box"}
    assert "c.jsonl: line 1" in inkprop.err
    assert "b.png" in inkprop.err


def test_a_folder_of_pictures_and_a_blank_page(tmp_path, capsys):
    picture_of("").save(tmp_path / "a.png")
    picture_of("9").save(tmp_path / "b.png")
    (tmp_path / "notes.txt").write_text("not a picture")
    assert main(["read", str(tmp_path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        f"{tmp_path / 'a.png'}: no digits found",
        f"{tmp_path / 'b.png'}: 9",
    ]


def test_ctrl_c_keeps_the_run_and_resuming_ends_as_an_unbroken_run(
    inkprop, data, tmp_path, monkeypatch
):
    options = (
        "--preset",
        "mlp-quick",
        "--layers",
        "dense20 relu dense10",
        "--data",
        data,
        "--epochs",
        2,
    )
    inkprop("train", *options, "--out", tmp_path / "whole")
    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save_if_due", lambda _: signal.raise_signal(signal.SIGINT))
        (stopped,) = inkprop("train", *options, "--out", tmp_path / "broken", status=130)
    assert not stopped["finished"]
    inkprop("train", "--resume", tmp_path / "broken", "--epochs", 5, status=1)
    inkprop("train", "--resume", tmp_path / "broken")
    whole, broken = (load_model(tmp_path / name).network for name in ("whole", "broken"))
    assert np.array_equal(whole.parameters, broken.parameters)


@pytest.mark.parametrize("name", ["mlp-quick", "textbook"])
def test_a_diverged_run_leaves_the_earlier_model(inkprop, data, tmp_path, name):
    (out := tmp_path / "m").write_bytes(b"a good model")
    inkprop(
        "train",
        "--preset",
        name,
        "--epochs",
        1,
        "--data",
        data,
        "--lr",
        1e6,
        "--out",
        out,
        status=1,
    )
    assert "learning rate" in inkprop.err
    assert out.read_bytes() == b"a good model"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["train", "--out", "/no/such/folder/m"], 1, "cannot write"),
        (["train", "--out", "."], 1, "folder"),
        (["train", "--batch-size", "0"], 1, "batch size"),
        (["train", "--layers", "dens10"], 1, "no such layer"),
        (["train", "--preset", "fast"], 2, "invalid choice"),
        (["train", "--resume", "cnn"], 1, "nothing to resume"),
        (["eval", "--data", "missing.csv"], 1, "missing.csv"),
        (["eval", "--model", "lines"], 1, "give --data"),
        (["eval", "--code", "missing.py"], 1, "missing.py"),
        (["eval", "--model", __file__], 1, "not an Inkprop model"),
        (["export", "--out", "/"], 1, "folder"),
        (["read", "x" * 300 + ".png"], 1, "xxx"),
        (["teach"], 1, "no samples"),
        (["experiment", "learning-rates", "--trials", "0"], 1, "trials"),
    ],
)
def test_a_mistake_gets_one_line(inkprop, arguments, status, message):
    assert inkprop(*arguments, status=status) == []
    (line,) = inkprop.err.splitlines()
    assert message in line


def test_eval_scores_a_folder_of_labelled_lines(inkprop, tmp_path):
    for text in ("58", "42", "90"):
        picture_of(text).save(tmp_path / f"{text}.png")
    (tmp_path / "labels.csv").write_text("58.png,58\n42.png,43\n")
    (scored,) = inkprop("eval", "--data", tmp_path)
    assert scored == {"accuracy": 0.5, "count": 2, "unsure": 0, "silently_wrong": 0.5}
    assert "(1): 90.png" in inkprop.err


def test_teach(inkprop, tmp_path):
    path = save_drawings(tmp_path / "d.jsonl", [(1, write("7"))])
    inkprop("teach", "--model", "mlp", "--data", path)
    assert "mlp-best, taught" in inkprop.err
    assert inkprop("read", path, "--model", "mlp-best, taught")[0]["text"] == "1"


def test_experiment(inkprop):
    lines = inkprop("experiment", "learning-rates", "--trials", 1)
    assert [line["name"] for line in lines] == ["0.05", "0.1", "0.2", "schedule"]
    at_200 = [line["mean"][line["epochs"].index(200)] for line in lines]
    assert at_200 == sorted(at_200)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux may lack a display")
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_a_missing_display_is_a_message_and_not_an_abort(display):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in unset} | display
    ended = subprocess.run([sys.executable, "-m", "inkprop"], env=environment, capture_output=True)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
    assert ended.stderr.startswith(b"inkprop: ")
