import threading

import numpy as np
import pytest
from PIL import Image

from inkprop.model import cores
from inkprop.model.data import preparing
from inkprop.model.data.formats.source import Page
from inkprop.model.data.loading import load_dataset
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.ink.normalise import prepare


@pytest.fixture
def worker_calls(monkeypatch):
    """One worker process, which gets a part before this process can do them all."""
    calls, called = [], threading.Event()

    class Worker(preparing.WorkerProcess):
        def call(self, part):
            calls.append(part)
            called.set()
            return super().call(part)

    def in_order(work, jobs, workers, real=preparing.in_order):
        return real(lambda job: called.wait(60) and work(job), jobs, workers)

    monkeypatch.setattr(cores, "COUNT", 2)
    monkeypatch.setattr(preparing, "_SLOW_SECONDS", 0)
    monkeypatch.setattr(preparing, "WorkerProcess", Worker)
    monkeypatch.setattr(preparing, "in_order", in_order)
    return calls


def test_a_worker_process_gives_the_same_images_in_the_same_order(worker_calls):
    images, reports = mnist().train.images[:200, 2:26, 2:26], []
    found = preparing.prepared(images, Preparation.HANDWRITING, lambda *done: reports.append(done))
    assert worker_calls
    np.testing.assert_array_equal(found, [prepare(i, Preparation.HANDWRITING) for i in images])
    assert reports == [(64, 200), (128, 200), (192, 200), (200, 200)]


def test_a_damaged_file_is_named_whichever_process_opens_it(worker_calls, tmp_path):
    Image.new("L", (9, 9)).save(good := tmp_path / "good.png")
    (bad := tmp_path / "bad.png").write_text("not a picture")
    with pytest.raises(InkpropError, match=r"bad\.png: damaged"):
        preparing.prepared([Page(good)] * 20 + [Page(bad)] * 20, Preparation.PLAIN)
    assert worker_calls


def test_only_the_test_part_is_prepared_for_scoring(tmp_path):
    train, test = mnist().train[:60], mnist().train[60:90]
    path, totals = tmp_path / "digits.npz", set()
    np.savez(
        path, x_train=train.images, y_train=train.labels, x_test=test.images, y_test=test.labels
    )
    dataset = load_dataset(path, report=lambda _, total: totals.add(total), test_only=True)
    assert totals == {30}
    np.testing.assert_array_equal(dataset.test.images, test.images)
    np.testing.assert_array_equal(dataset.test.labels, test.labels)
