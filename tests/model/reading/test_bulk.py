import os
import threading
from contextlib import closing
from itertools import count, islice

import pytest

from inkprop.model import cores
from inkprop.model.errors import InkpropError
from inkprop.model.nn.fast.job_sharing import in_order
from inkprop.model.nn.fast.worker_process import WorkerLost, WorkerProcess
from inkprop.model.reading import batches, bulk
from inkprop.model.reading.bulk import read_files

from inks import picture_of, save_drawings, write


class Helper:
    """Stands in for a worker process."""

    def __init__(self, work):
        self.work, self.called = work, threading.Event()

    def wait_ready(self):
        return True

    def call(self, job):
        self.called.set()
        return self.work(job)


def lost(job):
    raise WorkerLost


@pytest.mark.parametrize("elsewhere", [str, lost])
def test_results_keep_their_order_and_few_jobs_are_taken_ahead(elsewhere):
    helper, jobs = Helper(elsewhere), count()

    def here(job):
        assert helper.called.wait(60)
        return str(job)

    with closing(in_order(here, jobs, [helper])) as results:
        assert list(islice(results, 50)) == [(job, str(job)) for job in range(50)]
    assert next(jobs) < 60


def test_a_worker_process_gives_the_same_answers(tmp_path, monkeypatch):
    calls = []

    class Awaited(WorkerProcess):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            assert self.wait_ready()

        def call(self, batch):
            calls.append(super().call(batch))
            return calls[-1]

    for index in range(12):
        picture_of(str(20 + index)).save(tmp_path / f"{index}.png")
    monkeypatch.setattr(batches, "_UNIT_ITEMS", 1)
    monkeypatch.setattr(bulk, "WorkerProcess", Awaited)
    found = []
    for processes in (1, 2):
        monkeypatch.setattr(cores, "COUNT", processes)
        found.append([(result.file.stem, result.answer.text) for result in read_files(tmp_path)])
    assert calls
    assert found[0] == found[1]
    assert [int(name) for name, _ in found[0]] == list(range(12))


def test_what_is_left_out_is_raised_reported_or_warned_of(tmp_path):
    path = save_drawings(tmp_path / "a.jsonl", [(None, write("4"))])
    path.write_text("{\n" * 25 + path.read_text())
    problems = []
    (result,) = read_files([path], skip=problems.append)
    assert (result.line, result.sheet().page) == (26, 26)
    assert len(problems) == 21 and "5 more lines" in problems[-1]
    with pytest.warns(UserWarning, match="a.jsonl"), pytest.raises(InkpropError, match="no pict"):
        list(read_files(os.fspath(tmp_path)))
    with pytest.raises(InkpropError):
        list(read_files(3))
