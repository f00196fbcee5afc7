"""Reads the listed pages in a background thread, one after another."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from inkprop.gui.read.page_list import PageList
from inkprop.gui.state.worker import Abandoned, message_for
from inkprop.gui.state.workspace import Workspace
from inkprop.model.library.page import Page, Reading

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader

_TOPIC = "read"
# Small pictures are read several at a time, so that they share one write to disk.
_JOB_PAGES, _JOB_SECONDS = 16, 0.2


class _Task(NamedTuple):
    page: Page
    keep_layout: bool


class ReadingQueue(QObject):
    """It starts only when it is told to, and forgets the waiting pages when it is cancelled."""

    changed = Signal()
    advanced = Signal(float)  # the fraction of all the work that is done

    def __init__(
        self, workspace: Workspace, pages: PageList, is_typing_on: Callable[[str], bool]
    ) -> None:
        super().__init__(pages)
        self._workspace, self._pages, self._is_typing_on = workspace, pages, is_typing_on
        self._worker = workspace.new_worker()
        self.waiting: dict[str, None] = {}  # the keys, in order
        self.done = 0
        self._failures = 0
        pages.exchanged.connect(self._follow_exchange)

    def read_first(self, keys: Iterable[str]) -> None:
        """Read these pages now, and the other waiting ones afterwards."""
        if first := dict.fromkeys(keys):
            self.waiting = first | self.waiting
            self._restart()

    def prefer(self, key: str) -> None:
        """If this page is waiting, it is the next."""
        if key in self.waiting:
            self.waiting = {key: None} | self.waiting

    def cancel(self) -> None:
        self.waiting = {}
        self._restart()

    def _follow_exchange(self, keys: list[str]) -> None:
        """The user has changed these pages, so earlier requests to read them are dropped."""
        pages, replaced = self._pages.pages, set(keys)
        unread = [key for key in keys if key in pages and pages[key].is_waiting]
        self.waiting = dict.fromkeys(unread + [key for key in self.waiting if key not in replaced])
        self._restart()

    def _restart(self) -> None:
        self._worker.cancel(_TOPIC)
        if self.waiting:
            pages = [self._pages.pages[key] for key in islice(self.waiting, _JOB_PAGES)]
            tasks = [_Task(page, self._must_keep_layout(page)) for page in pages]
            total = self.done + len(self.waiting)
            self.advanced.emit(self.done / total)
            work = partial(self._work, self._workspace.models.reader(), tasks, self.done, total)
            self._worker.submit(_TOPIC, work, partial(self._arrived, tasks), self._failed)
        else:
            if self._failures > 1:
                self._workspace.problem.emit(f"In all, {self._failures:,} pages could not be read.")
            self.done = self._failures = 0
            self.advanced.emit(0.0)
        self.changed.emit()

    def _must_keep_layout(self, page: Page) -> bool:
        return page.is_read and (bool(page.checks) or self._is_typing_on(page.key))

    def _work(
        self, load: Callable[[], "Reader"], tasks: list[_Task], done: int, total: int
    ) -> list[Reading]:
        from inkprop.model.library.page_reading import read  # would delay the launch

        reader, start = load(), monotonic()
        readings: list[Reading] = []

        def report(fraction: float) -> None:
            self._worker.check()
            self.advanced.emit((done + len(readings) + fraction) / total)

        for page, keep_layout in tasks:
            try:
                readings.append(read(page, reader, report, keep_layout))
            except Abandoned:
                raise
            except Exception as error:  # one bad page does not stop the others
                readings.append(page.reading._replace(problem=message_for(error)))
            if monotonic() - start > _JOB_SECONDS:
                break
        return readings

    def _arrived(self, tasks: list[_Task], readings: list[Reading]) -> None:
        wanted = {}
        for (asked, kept_layout), reading in zip(tasks, readings, strict=False):
            if self._must_keep_layout(self._pages.pages[asked.key]) and not kept_layout:
                continue  # the user has begun to check it meanwhile, so it is read once more
            del self.waiting[asked.key]
            self.done += 1
            wanted[asked.key] = reading
            if reading.problem:
                self._report(asked, reading.problem)
        self._pages.set_readings(wanted)
        self._restart()

    def _report(self, page: Page, problem: str) -> None:
        self._failures += 1
        if self._failures == 1:
            self._workspace.problem.emit(f"“{page.title}” could not be read. {problem}")

    def _failed(self, message: str) -> None:
        self.cancel()
        self._workspace.problem.emit(message)
