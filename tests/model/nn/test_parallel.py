import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from inkprop.model import cores
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.fast import gradient_worker
from inkprop.model.nn.fast.gradient_worker import GradientWorker, Job
from inkprop.model.nn.fast.parallel_descent import ParallelDescent
from inkprop.model.nn.fast.worker_process import WorkerLost, WorkerProcess
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.optimisers.sgd import SGD

from gradients import random_network


@pytest.mark.parametrize(
    "text", ["conv8x5 pool2 relu conv16x5 pool2 relu dense10", "dense1000 relu dense10"]
)
@pytest.mark.parametrize("count", [1, 3])
def test_any_number_of_cores_takes_the_plain_step(text, count, small, monkeypatch):
    network, batch = random_network(text), small.train[:128]
    plain = network.copy(np.float64)
    expected = Descent(plain, SGD(plain.parameters.size)).step(batch, rate=0.1, number=0)
    monkeypatch.setattr(cores, "COUNT", count)
    with closing(ParallelDescent(network, SGD(network.parameters.size))) as descent:
        tally = descent.step(batch, rate=0.1, number=0)
    assert vars(tally) == pytest.approx(vars(expected), rel=1e-4)
    np.testing.assert_allclose(network.parameters, plain.parameters, atol=1e-4)


def test_a_worker_gives_the_same_bits_with_or_without_its_process(small):
    network = random_network("conv8x5 pool2 norm relu conv8x3 norm drop20 dense10")
    job = Job(small.train[:64], Mode(training=True, seed=(1, 2)), 1 / 128, 0.1, first=4)

    def work():
        network.gradients[...] = 0
        worker.begin(job._replace(mode=Mode(training=True, seed=(1, 2))))
        return worker.finish(), network.gradients.tobytes()

    with closing(GradientWorker(network)) as worker:
        network.tensors()["2.mean"] += 1  # the worker must follow such changes
        job.run(twin := network.copy())
        assert worker.process.wait_ready()
        remote = work()
        assert worker.process.ready
        np.testing.assert_allclose(network.gradients, twin.gradients, atol=1e-6)
        worker.process._process.kill()
        worker.process._process.wait()
        assert work() == work() == remote


def test_dropout_differs_between_steps_and_between_the_parts_of_a_batch(small, monkeypatch):
    masks, forward = [], Dropout.forward

    def watched(layer, x, mode):
        masks.append(forward(layer, np.ones_like(x), mode).tobytes())
        return forward(layer, x, mode)

    monkeypatch.setattr(Dropout, "forward", watched)
    monkeypatch.setattr(cores, "COUNT", 2)
    monkeypatch.setattr(gradient_worker, "_shared_memory", lambda size: None)  # so, no process
    network = random_network("conv16x3 drop50 dense10")
    with closing(ParallelDescent(network, SGD(network.parameters.size))) as descent:
        for number in (0, 1, 0):
            descent.step(small.train[:64], 0.1, number)
    assert len(set(masks)) == 4
    assert masks[4:] == masks[:2]


def test_a_worker_process_returns_results_and_errors():
    with closing(WorkerProcess(partial, divmod, 7)) as worker:
        assert worker.wait_ready()
        assert worker.call(2) == (3, 1)
        with pytest.raises(ZeroDivisionError):
            worker.call(0)
    with pytest.raises(WorkerLost):
        worker.call(2)


def test_a_worker_process_may_be_closed_while_it_starts():
    for _ in range(3):
        worker = WorkerProcess(partial, print)
        worker.close()
        assert worker._process.returncode is not None


def blas_threads():
    return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}


@pytest.mark.skipif(not cores.can_limit_blas(), reason="this BLAS has no limit to set")
def test_blas_gets_its_threads_back(small):
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        assert all(1 in seen for seen in cores.spread(lambda _: blas_threads(), range(4)))
        with ThreadPoolExecutor(1) as other:  # such as the window's training thread
            assert 1 in other.submit(cores.one_blas_thread()(blas_threads)).result()
        load_model("mlp").network.probabilities(small.test.images)
        assert blas_threads() == before


@pytest.mark.parametrize(
    ("files", "asked", "expected"),
    [
        ({}, "", cores.MOST),
        ({"cpu.max": "max 100000\n"}, "many", cores.MOST),
        ({"cpu.max": "250000 100000\n"}, "0", 3),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", cores.MOST),
        ({"cpu.max": "100000 100000\n"}, "12", 12),
    ],
)
def test_the_core_count_has_a_cap_a_quota_and_an_override(
    files, asked, expected, tmp_path, monkeypatch
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(96), raising=False)
    monkeypatch.setenv(cores.OVERRIDE, asked)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cores.count(tmp_path) == expected


def test_no_more_cores_are_used_than_a_caller_allows(monkeypatch):
    monkeypatch.setattr(cores, "COUNT", 64)
    parts, split = [], cores.split
    monkeypatch.setattr(cores, "split", lambda *a: parts.extend(split(*a)) or parts)
    assert cores.spread(abs, range(100), most=8) == list(range(100))
    assert 4 < len(parts) <= 8
