import json
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from inkprop.gui.cli.main import main
from inkprop.model.errors import InkpropError
from inkprop.model.nn import own_code
from inkprop.model.nn.fast.gradient_worker import GradientWorker, Job
from inkprop.model.nn.layer import KINDS, Mode
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import describe, load_model, save_model
from inkprop.model.nn.onnx_file import export_onnx
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Settings
from inkprop.model.training.run import Run

from gradients import random_network

PAGE = (Path(__file__).parents[3] / "docs" / "own-code.md").read_text(encoding="utf-8")
SOFTPLUS, PRELU, SIGN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def forget():
    """Call it to unload all code, as a new process would."""
    before = [(registry, dict(registry)) for registry in (KINDS, OPTIMISERS, own_code._sources)]

    def restore():
        for registry, items in before:
            registry.clear()
            registry.update(items)

    yield restore
    restore()


@pytest.fixture
def write(tmp_path):
    def write(source, encoding="utf-8"):
        (tmp_path / "mine.py").write_text(source, encoding)
        return str(tmp_path / "mine.py")

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_examples_in_the_manual_are_right(write, capsys, encoding):
    assert main(["check", write(SOFTPLUS + PRELU + SIGN, encoding), "--json"]) == 0
    subjects = [json.loads(line)["subject"] for line in capsys.readouterr().out.splitlines()]
    assert subjects == ["softplus: dx", "prelu: dx", "prelu: da", "sign"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return dy /", "return 1.5 * dy /", r"softplus: dx is WRONG.* difference is 50%"),
        ("return dy /", "return 1 /", "softplus: dx is WRONG"),
        ("return dy /", "return np.nan * dy /", "softplus: dx is WRONG.* nan"),
        ("np.minimum(", "np.maximum(", "(?s)prelu: dx is right.*prelu: da is WRONG"),
        ("return dy / (", "dy /= 2; return 2 * dy / (", "in place"),
        ("return rate *", "return -rate *", "sign is WRONG"),
    ],
)
def test_check_says_what_is_wrong(write, capsys, old, new, message):
    assert main(["check", write((SOFTPLUS + PRELU + SIGN).replace(old, new))]) == 1
    assert re.search(message, capsys.readouterr().out)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(Layer):", "(Layer)", "line 5: SyntaxError"),
        ("import numpy", "import nunpy", "line 1: ModuleNotFoundError"),
        ("np.exp(-self.x)", "np.exp(-x)", "line 13: NameError"),
        ("return np.log", "np.log", r"line 8: forward must return .* \(5, 8\), but returned None"),
        ("return dy /", "return dy[0] * dy.sum() #", "line 12: backward must return"),
        ("x, mode", "x", "line 8: TypeError"),
        ("def backward", "def backwards", "line 4: “softplus” needs to define backward"),
        ('"softplus"', '"relu"', "line 4: Inkprop already has “relu”"),
        ('"softplus"', '"Soft2"', "line 4: .*small letters"),
        ('("softplus")', "", "line 4: write @register"),
        ('@register("softplus")', "", "registers nothing"),
    ],
)
def test_a_mistake_gives_its_line(write, capsys, old, new, message):
    assert main(["check", write(SOFTPLUS.replace(old, new))]) == 1
    assert re.fullmatch(f"inkprop: .*mine.py.*{message}.*\n", capsys.readouterr().err)


def test_an_optimiser_needs_a_usual_rate_and_a_failed_file_registers_nothing(write):
    with pytest.raises(InkpropError, match="usual_rate"):
        own_code.load_code(write(SOFTPLUS + SIGN.replace("usual_rate", "rate")))
    assert "softplus" not in KINDS


def test_a_worker_process_runs_the_file_as_it_was_loaded(write, small):
    own_code.load_code(write(SOFTPLUS.replace("self.x = x", "self.x = x; print(x.shape)") + PRELU))
    write("raise SystemExit")
    network = random_network("conv2x5 softplus pool4 prelu dense10")
    job = Job(small.train[:8], Mode(training=True), 1 / 8, 0, 0)
    expected = job.run(twin := network.copy())
    with closing(GradientWorker(network)) as worker:
        assert worker.process.wait_ready()
        worker.begin(job)
        assert worker.finish() == pytest.approx(expected)
        assert worker.process.ready
    np.testing.assert_allclose(network.gradients, twin.gradients, atol=1e-6)


def test_own_layers_and_optimisers_learn(write, small):
    own_code.load_code(write(SOFTPLUS + PRELU + SIGN))
    text = "dense32 softplus dense32 prelu dense10"
    model = Run(Settings(text, epochs=5, batch_size=32, optimiser="sign"), small).finish()
    assert model.history.test_accuracy > 0.7
    assert model.network.tensors()["4.a"] != 0.25


def test_a_model_names_the_word_that_it_needs(write, forget, tmp_path):
    own_code.load_code(path := write(SOFTPLUS))
    model = Model(random_network("dense5 softplus dense10"))
    save_model(model, saved := tmp_path / "m.safetensors")
    with pytest.raises(InkpropError, match="“softplus” cannot be exported"):
        export_onnx(model, tmp_path / "m.onnx")
    forget()
    assert describe(saved).layers == model.network.text
    with pytest.raises(InkpropError, match=r"needs the layer “softplus”.*--code"):
        load_model(saved)
    own_code.load_code(path)
    assert np.array_equal(load_model(saved).network.parameters, model.network.parameters)
