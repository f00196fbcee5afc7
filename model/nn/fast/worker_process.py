"""A second Python process that does work for this one.

Code that makes many short numpy calls would spend a third of its time, in threads, waiting for
the interpreter lock. A process has a lock of its own. multiprocessing is not used to start it,
as that would run the user's script again.
"""

import os
import pickle
import select
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import IO, Any

from inkprop.model import cores
from inkprop.model.nn import own_code

_ONE_THREAD = dict.fromkeys(
    (cores.OVERRIDE, "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_POLLING_SECONDS = 0.001  # longer than the usual wait in a training step
_PROGRAM = (
    "import os, pickle, sys; os.write(1, b'!'); sys.path = pickle.load(sys.stdin.buffer); "
    f"import {__name__} as worker; worker.serve()"
)


class WorkerLost(Exception):
    """The process could not start, or has ended."""


class WorkerProcess:
    """Calls `factory(*arguments)` in a new process, and then what that returns, once for each job.

    All that passes between the processes is pickled. Close it afterwards, from any thread.
    """

    def __init__(self, factory: Callable[..., Callable[..., Any]], *arguments: Any) -> None:
        self.ready = False
        self._process: subprocess.Popen[bytes] | None = None
        self._running = threading.Event()
        self._starter = threading.Thread(
            target=self._start, args=(factory, arguments), name="inkprop-worker"
        )
        self._starter.start()

    def wait_ready(self) -> bool:
        """Whether the start went well."""
        self._starter.join()
        return self.ready

    def call(self, *arguments: Any) -> Any:
        self.send(*arguments)
        return self.receive()

    def send(self, *arguments: Any) -> None:
        """Begin a job. If the process is lost, `receive` will say so."""
        self._write(arguments)

    def receive(self) -> Any:
        """The job's result. If it raised an exception, that is raised here."""
        assert self._process and self._process.stdout
        try:
            _poll(self._process.stdout)
            error, result = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as cause:
            self.ready = False
            raise WorkerLost from cause
        if error:
            raise error
        return result

    def close(self) -> None:
        # On Windows, a virtual environment's python.exe starts the real one. If it is killed
        # before that one runs, it leaves an orphan, which keeps the pipe open for ever.
        self._running.wait()
        if process := self._process:
            process.kill()
            self._starter.join()
            with suppress(OSError), process:
                pass  # leaving it closes the pipes, and waits for the end
        self.ready = False

    def _start(self, factory: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        try:
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ONE_THREAD,
                # Ctrl+C is for the parent. This process ends when its pipe closes.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            assert process.stdout
            process.stdout.read(1)
        except OSError:
            return
        finally:
            self._running.set()
        for message in (sys.path, own_code.loaded(), (factory, arguments)):
            self._write(message)
        with suppress(WorkerLost):
            self.ready = self.receive()

    def _write(self, message: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            self._process.stdin.flush()


def _poll(pipe: IO[bytes]) -> None:
    """Wait briefly for a message without sleeping, because waking a core takes 0.1 ms."""
    if sys.platform != "win32":  # which cannot poll a pipe
        poller, end = select.poll(), perf_counter() + _POLLING_SECONDS
        poller.register(pipe, select.POLLIN)
        while not poller.poll(0) and perf_counter() < end:
            os.sched_yield()  # any other work on this core goes first


def serve() -> None:
    """The worker's side."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a student's print must not get into the replies

    def reply(error: Exception | None, result: object) -> None:
        replies.write(pickle.dumps((error, result), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    for path, source in pickle.load(requests).items():
        own_code.run_code(path, source)
    factory, arguments = pickle.load(requests)
    work = factory(*arguments)
    reply(None, True)
    while requests.peek(1):  # type: ignore[union-attr]
        try:
            result = work(*pickle.load(requests))
        except Exception as error:
            reply(error, None)
        else:
            reply(None, result)
        _poll(requests)
