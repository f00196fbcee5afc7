import gc
import os
import threading
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

from inkprop.model.data.mnist import mnist
from inkprop.model.library import folders
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.reader import Reader

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's models and samples, or leaves a thread behind."""
    monkeypatch.setattr(folders, "home", lambda: tmp_path / "home")
    yield tmp_path / "home"
    gc.collect(1)
    ours = [thread for thread in threading.enumerate() if thread.name == "inkprop-worker"]
    assert not ours


@pytest.fixture(scope="session")
def small():
    """A little of MNIST."""
    return replace(mnist(), train=mnist().train[:1200], test=mnist().train[-300:])


@pytest.fixture(scope="session")
def reader():
    return Reader(load_model("cnn"))
