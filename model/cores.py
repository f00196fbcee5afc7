"""Sharing work between the processor's cores.

numpy releases the interpreter lock while it computes, so plain threads run in parallel. BLAS could
share a matrix product by itself, but everything between the products would then run on one core.
So each of our threads takes a part of the whole job, and BLAS is limited to one thread meanwhile.
"""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

OVERRIDE = "INKPROP_CORES"  # the environment variable
MOST = 8  # unless the variable is set; more cores cost memory, and gain little on work of this size
_MOST_ASKED = 64


def count(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """How many cores to use."""
    if (asked := os.environ.get(OVERRIDE, "").strip()).isdecimal() and int(asked) > 0:
        return min(int(asked), _MOST_ASKED)
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container sees all of the machine's cores, but may use only `quota` of each `period`.
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / f).read_text() for f in files).split())
            if quota > 0:
                return min(present or 1, MOST, math.ceil(quota / period))
    return min(present or 1, MOST)


COUNT = count()

_alone = ContextVar("alone", default=False)
_blas_lock = threading.Lock()
_blas_users = 0
_blas_threads: list[int] = []  # the limits to restore


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(COUNT - 1, 1), thread_name_prefix="inkprop-core")


@cache
def _blas() -> list[Any]:
    # glibc returns large blocks to the system, which causes page faults in every batch. After one
    # block of this size has been freed, it keeps all smaller ones.
    np.empty(31 << 20, np.uint8)
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def can_limit_blas() -> bool:
    """False with Accelerate, which numpy uses on macOS."""
    return bool(_blas())


def blas_kernel() -> str:
    """The kind of processor whose code OpenBLAS has chosen."""
    return str(getattr(_blas()[0], "architecture", "")) if _blas() else ""


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's limit holds for the whole process, so the last thread to leave restores it."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_threads[:] = [library.get_num_threads() for library in _blas()]
            for library in _blas():
                _set_threads(library, 1)
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                for library, threads in zip(_blas(), _blas_threads, strict=True):
                    _set_threads(library, threads)


def _set_threads(library: Any, threads: int) -> None:
    # threadpoolctl 3.8 obeys only the first thread that sets a limit, until it is released.
    release = getattr(library, "clear_controlling_thread", lambda force: None)
    release(force=True)
    library.set_num_threads(threads)
    release(force=True)


def split(length: int, smallest: int) -> list[slice]:
    """Cut `range(length)` into a slice for each core, or fewer to keep them `smallest` long."""
    parts = 1 if _alone.get() else max(1, min(COUNT, length // smallest))
    return [slice(*ends) for ends in pairwise(length * k // parts for k in range(parts + 1))]


def chunks(length: int, size: int) -> list[slice]:
    """Cut `range(length)` into slices of `size`; the last may be shorter."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@contextmanager
def alone() -> Iterator[None]:
    """Inside, this thread does all its work itself, because the other cores are busy."""
    token = _alone.set(True)
    try:
        with one_blas_thread(), np.errstate(all="ignore"):  # callers check that results are finite
            np.setbufsize(512)  # numpy copies rows shorter than its buffer before it works on them
            yield
    finally:
        _alone.reset(token)


def spread(
    work: Callable[[Job], Result], jobs: Sequence[Job], most: int = _MOST_ASKED
) -> list[Result]:
    """`[work(job) for job in jobs]`, on all cores or on the `most` that may be used."""

    def work_on(part: slice) -> list[Result]:
        with alone():
            return [work(job) for job in jobs[part]]

    own, *others = split(len(jobs), max(1, -(-len(jobs) // most)))
    with one_blas_thread():
        futures = [_pool().submit(work_on, part) for part in others]
        results = work_on(own)
        for part, future in zip(others, futures, strict=True):
            # If a part has not started, the pool is busy, and it is faster to do the part here.
            results += work_on(part) if future.cancel() else future.result()
    return results
