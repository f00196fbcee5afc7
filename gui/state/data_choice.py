"""The data set that the Train and Data pages work on."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.worker import Worker
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset


class DataChoice(QObject):
    changed = Signal()  # another data set is here, or loading began or failed
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.dataset: Dataset | None = None
        self.loading: str | None = None
        self.recent: list[str] = []

    def need(self) -> None:
        """Load MNIST, unless something is chosen already."""
        if self.dataset is None and self.loading is None:
            self.choose("")

    def choose(self, source: str) -> None:
        self.loading = source
        self.changed.emit()
        self._worker.cancel("dataset")
        load = partial(open_dataset, source, None, self._worker.check)
        self._worker.submit("dataset", load, self._arrived, self._failed)

    def _arrived(self, dataset: Dataset) -> None:
        self.dataset, self.loading = dataset, None
        if dataset.source:
            self.recent = list(dict.fromkeys([dataset.source, *self.recent]))[:6]
        self.changed.emit()

    def _failed(self, message: str) -> None:
        source, self.loading = self.loading, None
        self.changed.emit()
        self.problem.emit(message)
        if source:
            self.need()
