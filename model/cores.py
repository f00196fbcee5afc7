"""Sharing work between the processor's cores.

numpy lets go of the interpreter lock while it computes, so plain threads do. BLAS could spread
a matrix product by itself, but then everything between the products would run on one core.
So each of our threads takes a share of the whole job, and BLAS is held to one thread.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from inkprop.model.arrays import Floats

Job = TypeVar("Job")
Result = TypeVar("Result")

COUNT = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_SMALLEST_PRODUCT = 8_000_000  # multiplications; with fewer, waking a thread costs more
_alone = ContextVar("alone", default=False)


@cache
def _pool() -> ThreadPoolExecutor:
    threadpool_limits(1, user_api="blas")
    # glibc hands big blocks back to the system, and pays page faults to get them again at the
    # next batch, until it has seen a bigger one freed. This is that bigger one.
    np.empty(31 << 20, np.uint8)
    return ThreadPoolExecutor(max(COUNT - 1, 1), thread_name_prefix="inkprop-core")


def split(length: int, smallest: int) -> list[slice]:
    """Cut `range(length)` into a slice for each core, or fewer to keep them `smallest` long."""
    parts = 1 if _alone.get() else max(1, min(COUNT, length // smallest))
    return [slice(*ends) for ends in pairwise(length * k // parts for k in range(parts + 1))]


def chunks(length: int, size: int) -> list[slice]:
    """Cut `range(length)` into slices of `size`; the last may be shorter."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@contextmanager
def alone() -> Iterator[None]:
    """Inside, this thread shares out no work, as the other cores have their own."""
    _pool()
    token = _alone.set(True)
    try:
        with np.errstate(all="ignore"):  # callers judge whether their results are finite
            np.setbufsize(512)  # numpy copies rows shorter than its buffer before it works on them
            yield
    finally:
        _alone.reset(token)


def spread(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """`[work(job) for job in jobs]`, on all cores."""

    def work_on(part: slice) -> list[Result]:
        with alone():
            return [work(job) for job in jobs[part]]

    own, *others = split(len(jobs), 1)
    futures = [_pool().submit(work_on, part) for part in others]
    results = work_on(own)
    for part, future in zip(others, futures, strict=True):
        # A part that has not begun is behind someone else's work: doing it here is quicker.
        results += work_on(part) if future.cancel() else future.result()
    return results


def product(a: Floats, b: Floats, out: Floats | None = None) -> Floats:
    """a·b, with the rows of `a` shared between the cores if there are enough to be worth it."""
    result = np.empty((len(a), b.shape[1]), b.dtype) if out is None else out
    rows = split(len(a), 1 + _SMALLEST_PRODUCT // b.size)
    if len(rows) == 1:
        np.matmul(a, b, out=result)
    else:
        spread(lambda part: np.matmul(a[part], b, out=result[part]), rows)
    return result
