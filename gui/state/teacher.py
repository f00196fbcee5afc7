"""Teach: makes copies of the models in use that have learned the user's samples."""

import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state import teaching_runs
from inkprop.gui.state.model_entry import Entry, Role
from inkprop.gui.state.model_list import UNSAVED, ModelList
from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.state.worker import Abandoned, Worker
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.library import models
from inkprop.model.library.samples import Kind
from inkprop.model.nn.model import Model
from inkprop.model.training.run import Run

_MakeRun = Callable[[Model], Run | None]
_NAMES = {Role.SYMBOLS: "My handwriting", Role.LINES: "My lines"}


class Teacher(QObject):
    """Its jobs are finished and saved even if the window is closed in the meantime."""

    changed = Signal()  # `busy` or `sample_count` may be different
    progressed = Signal(int)  # the percentage of the present run
    notice = Signal(str)
    problem = Signal(str)

    def __init__(
        self, worker: Worker, files: Worker, model_list: ModelList, sample_list: SampleList
    ) -> None:
        super().__init__(model_list)
        self._worker, self._files = worker, files
        self._models, self._samples = model_list, sample_list
        self.not_yet_listed: dict[Role, Path] = {}  # if the window closes, for the next start
        self._learned: list[str] = []  # the names of the new models
        self._stopped = self._failed = False
        sample_list.changed.connect(self.changed)
        model_list.selected.connect(self.changed)

    @property
    def busy(self) -> bool:
        return not self._worker.idle

    @property
    def sample_count(self) -> int:
        """How many of the samples the models in use can learn from."""
        classes, drawings = set(self._models.current.about.classes), self._samples.drawings
        symbols = sum(drawing.label in classes for drawing in drawings[Kind.SYMBOL].values())
        return symbols + len(drawings[Kind.LINE]) + len(self._samples.cells)

    def teach(self) -> None:
        """Teach the user's own samples."""
        on_own_lines = partial(teaching_runs.on_own_lines, self.problem.emit)
        self._begin({Role.SYMBOLS: teaching_runs.on_own_symbols, Role.LINES: on_own_lines})

    def teach_data(self, data: Dataset | LineSet) -> None:
        """Lines teach the line network, and single symbols teach the model in use."""
        name = f"Taught {data.name}"
        if isinstance(data, LineSet):
            self._begin({Role.LINES: partial(teaching_runs.on_lines, data)}, name)
        else:
            self._begin({Role.SYMBOLS: partial(teaching_runs.on_data_set, data, self._check)}, name)

    def stop(self) -> None:
        """The unfinished copy is not kept."""
        self._stopped = True

    def _begin(self, runs: Mapping[Role, _MakeRun], name: str = "") -> None:
        if self.busy:
            return
        stored = threading.Event()  # so that the very last sample is among those learned
        self._files.submit(None, stored.set)
        self._worker.submit(None, stored.wait)
        self._learned, self._stopped, self._failed = [], False, False
        for role, make in runs.items():
            entry = self._models.entries[self._models.in_use[role]]
            work = partial(self._work, entry, make, self._models.unused_name(name or _NAMES[role]))
            self._worker.submit(None, work, partial(self._taught, role), self._fail)
        self._worker.submit(None, lambda: None, lambda _: self._ended())
        self.notice.emit("Teaching a copy of the model…")
        self.changed.emit()

    def _work(self, entry: Entry, make: _MakeRun, name: str) -> tuple[Model, str] | None:
        """The new model, and why it could not be saved, if so."""
        if not (run := make(entry.load())):
            return None
        run.name, percent = name, 0
        with closing(run.progress()) as steps:
            for progress in steps:
                self._check()
                before, percent = percent, 100 * progress.history.step // progress.history.steps
                if percent != before:
                    self.progressed.emit(percent)
        model = run.model()
        try:
            self.not_yet_listed[entry.role] = models.add(model)
        except InkpropError as error:
            return model, str(error)
        return model, ""

    def _check(self, *_: object) -> None:
        if self._stopped:
            raise Abandoned

    def _taught(self, role: Role, result: tuple[Model, str] | None) -> None:
        if not result:
            return
        model, problem = result
        self._learned.append(f"“{model.name}”")
        if problem:
            self._models.hold(model, UNSAVED)
            self.problem.emit(problem)
        else:
            self._models.refresh(select=self.not_yet_listed.pop(role))

    def _fail(self, message: str) -> None:
        self._failed = True
        self.problem.emit(message)

    def _ended(self) -> None:
        if self._learned:
            self.notice.emit(f"The samples were learned. In use: {' and '.join(self._learned)}.")
        elif self._stopped or self._failed:
            self.notice.emit("Nothing was taught.")
        else:
            self.notice.emit("Nothing was taught. Correct an answer, or do the guided round.")
        self.changed.emit()
