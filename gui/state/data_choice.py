"""The data set that the Train and Data pages work on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.worker import Worker
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset

_MOST_RECENT = 6


class DataChoice(QObject):
    """A data set of lines has a `source`, but no `dataset` of classes until a page needs one.

    With a class for each of its texts, it would be slow to load, and may have too many classes.
    """

    changed = Signal()  # another data set is loaded, or loading began or failed
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.source = ""  # empty for MNIST
        self.dataset: Dataset | None = None
        self.loading: str | None = None
        self.recent: list[str] = []
        self._needs_classes = False

    def need(self) -> None:
        """Load the chosen data as classes, if that has not been done. At first it is MNIST."""
        self._needs_classes = True
        if self.dataset is None and self.loading is None:
            self._load(self.source, _as_classes)

    def choose(self, source: str) -> None:
        self._needs_classes = False
        self._load(source, _unless_lines)

    def _load(self, source: str, load: Callable[[str, Callable[..., None]], Dataset | str]) -> None:
        self.loading = source
        self.changed.emit()
        self._worker.cancel("dataset")
        work = partial(load, source, self._worker.check)
        self._worker.submit("dataset", work, self._arrived, self._failed)

    def _arrived(self, found: Dataset | str) -> None:
        self.dataset = found if isinstance(found, Dataset) else None
        self.source, self.loading = found.source if isinstance(found, Dataset) else found, None
        if self.source:
            self.recent = list(dict.fromkeys([self.source, *self.recent]))[:_MOST_RECENT]
        if self._needs_classes and self.dataset is None:
            self.need()
        else:
            self.changed.emit()

    def _failed(self, message: str) -> None:
        source, self.loading = self.loading, None
        if source and self.dataset is None:
            self.choose("")
        else:
            self.changed.emit()
        self.problem.emit(message)


def _as_classes(source: str, check: Callable[..., None]) -> Dataset:
    return open_dataset(source, None, check)


def _unless_lines(source: str, check: Callable[..., None]) -> Dataset | str:
    """For a data set of lines, only its absolute path."""
    if source:
        from inkprop.model.data.loading import holds_lines  # slow to import

        if holds_lines(source):
            return str(Path(source).resolve())
    return _as_classes(source, check)
