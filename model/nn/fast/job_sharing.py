"""Shares jobs between this process and worker processes, and gives the results in order.

Much of reading is Python code, which threads cannot run side by side.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, wait
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from inkprop.model.nn.fast.worker_process import WorkerProcess

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_AHEAD = 4  # for each process: enough to hide a slow job, and few enough to bound the memory
_WAIT_SECONDS = 0.1  # on Windows, Ctrl-C does not interrupt a wait


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: Sequence[WorkerProcess]
) -> Generator[tuple[Job, Result], None, None]:
    """Each job and `work(job)`. Each of `workers` does the same as `work`, once it has started."""
    jobs = iter(jobs)
    untaken: SimpleQueue[tuple[Job, Future[Result]] | None] = SimpleQueue()
    pending: deque[tuple[Job, Future[Result]]] = deque()
    for worker in workers:
        threading.Thread(target=_feed, args=(worker, untaken), daemon=True).start()
    try:
        while True:
            for job in islice(jobs, _JOBS_AHEAD * (len(workers) + 1) - len(pending)):
                pending.append((job, Future()))
                untaken.put(pending[-1])
            if not pending:
                return
            if pending[0][1].done():
                job, future = pending.popleft()
                yield job, work(job) if future.exception() else future.result()
            elif task := _take(untaken):
                task[1].set_result(work(task[0]))
            else:
                wait([pending[0][1]], _WAIT_SECONDS)
    finally:
        for _ in workers:
            untaken.put(None)


def _take(untaken: "SimpleQueue[Any]") -> Any:
    try:
        return untaken.get_nowait()
    except Empty:
        return None


def _feed(worker: WorkerProcess, untaken: "SimpleQueue[Any]") -> None:
    """If the worker fails, its job and all the later ones are left to the others."""
    if not worker.wait_ready():
        return
    for job, future in iter(untaken.get, None):
        try:
            future.set_result(worker.call(job))
        except Exception as error:
            future.set_exception(error)
            return
