"""A thread that does short jobs for the window, one after another."""

import threading
import traceback
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from inkprop.model.errors import InkpropError

Result = TypeVar("Result")


class Abandoned(Exception):
    """The job was cancelled."""


@dataclass
class _Job:
    topic: Hashable
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    essential: bool
    cancelled: bool = False


@dataclass
class _Box:
    """Qt would convert a plain list or dict in a signal, and could change it."""

    value: Any


def message_for(error: Exception) -> str:
    if isinstance(error, InkpropError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    traceback.print_exception(error)
    return f"Something unexpected went wrong: {error!r}"


class Worker(QThread):
    """A new job replaces a waiting one on the same topic, so jobs do not pile up."""

    problem = Signal(str)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Hashable, _Job] = {}
        self._open: list[_Job] = []  # not delivered yet; only the window's thread uses it
        self._running: _Job | None = None
        self._wake = threading.Condition()
        self._closing = False
        self._ended.connect(self._deliver)
        self.start()

    @property
    def idle(self) -> bool:
        return not self._open

    def submit(
        self,
        topic: Hashable | None,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """A job with no topic stores something: it is never replaced, and finishes before exit."""
        job = _Job(object() if topic is None else topic, work, done, failed, topic is None)
        with self._wake:
            if replaced := self._waiting.pop(job.topic, None):
                self._open = [other for other in self._open if other is not replaced]
            self._waiting[job.topic] = job
            self._open.append(job)
            self._wake.notify()

    def cancel(self, topic: Hashable) -> None:
        """The jobs that were submitted on this topic will deliver no result."""
        for job in self._open:
            job.cancelled |= job.topic == topic

    def check(self, *_: object) -> None:
        """A long job calls this now and then, to be ended early if it is no longer wanted."""
        if self._running and self._running.cancelled:
            raise Abandoned

    def close(self) -> None:
        for job in self._open:
            job.cancelled |= not job.essential
        with self._wake:
            self._closing = True
            self._wake.notify()
        self.wait()

    def run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closing)
                if not self._waiting:
                    return
                self._running = self._waiting.pop(next(iter(self._waiting)))
            self._do(self._running)
            self._running = None

    def _do(self, job: _Job) -> None:
        try:
            self._ended.emit(job, None if job.cancelled else _Box(job.work()), None)
        except Abandoned:
            self._ended.emit(job, None, None)
        except Exception as error:
            self._ended.emit(job, None, message_for(error))

    def _deliver(self, job: _Job, result: _Box | None, message: str | None) -> None:
        self._open = [other for other in self._open if other is not job]
        if job.cancelled or self._closing:
            return
        if message is not None:
            (job.failed or self.problem.emit)(message)
        elif job.done and result:
            job.done(result.value)
