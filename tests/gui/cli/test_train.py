import csv
import os
import signal
import subprocess
import sys

import pytest

from inkprop.gui.cli.main import main
from inkprop.gui.cli.shell import command_text
from inkprop.model.library import models
from inkprop.model.nn.model_file import load_model

TINY = ["train", "--preset", "mlp-quick", "--layers", "dense10", "--samples", "300"]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_curve_more_epochs_and_a_report(tmp_path):
    out, first, second = tmp_path / "m.safetensors", tmp_path / "1.csv", tmp_path / "2.csv"
    assert main([*TINY, "--epochs", "10", "--out", str(out), "--curve", str(first)]) == 0
    assert main(["train", "--resume", str(out), "--epochs", "12", "--curve", str(second)]) == 0
    curve = rows(first)
    assert ",".join(curve[0]) == "step,seconds,loss,accuracy,validation_loss,validation_accuracy"
    assert len(curve) == 26
    assert 0.5 < float(curve[-1]["validation_accuracy"]) < 1
    assert (rows(second)[:26], rows(second)[-1]["step"]) == (curve, "36")
    assert load_model(out).history.samples == 3000
    (longer,) = models.saved()[0].values()
    assert longer.name == "mlp-quick, 300 samples, dense10, 10 epochs, +2 epochs"
    assert main(["report", str(out), "--out", str(tmp_path / "r.html")]) == 0
    assert "Confusion matrix" in (tmp_path / "r.html").read_text("utf-8")


def test_a_run_that_diverges_still_writes_its_curve(tmp_path, capsys):
    assert main([*TINY, "--lr", "1e8", "--curve", str(tmp_path / "c.csv")]) == 1
    assert "diverged at step 1" in capsys.readouterr().err
    assert float(rows(tmp_path / "c.csv")[-1]["validation_loss"]) > 1000


def test_the_curve_does_not_replace_the_model(tmp_path, capsys):
    assert main([*TINY, "--out", str(tmp_path / "m"), "--curve", str(tmp_path / "m")]) == 1
    assert "another file" in capsys.readouterr().err


@pytest.mark.parametrize("ending", ["pipe", "hang-up"])
def test_a_closed_pipe_or_terminal_saves_the_run(tmp_path, ending):
    if ending == "hang-up" and not hasattr(signal, "SIGHUP"):
        pytest.skip("Windows has no SIGHUP")
    out = tmp_path / "m.safetensors"
    # The bar of a real terminal is redrawn often; one in a pipe, only every five seconds.
    program = (
        "import sys; from inkprop.gui.cli.main import main; "
        "sys.stderr.isatty = lambda: True; sys.exit(main())"
    )
    command = [sys.executable, "-c", program, *TINY, "--epochs", "100000", "--out", out]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            process.stderr.read(20)
            if ending == "pipe":
                process.stderr.close()
            else:
                os.kill(process.pid, signal.SIGHUP)
            assert process.wait(120) == 130
        finally:
            process.kill()
    model = load_model(out)
    assert model.history.step > 0
    assert model.optimiser_memory is not None


def test_the_resume_command_is_quoted_for_the_users_shell():
    words = ["inkprop", "--resume", r"C:\Users\A B\m.safetensors", "--out", r"C:\m-1.safetensors"]
    assert command_text(words, windows=True) == (
        r'inkprop --resume "C:\Users\A B\m.safetensors" --out C:\m-1.safetensors'
    )
    assert command_text(["--resume", "my model"], windows=False) == "--resume 'my model'"
