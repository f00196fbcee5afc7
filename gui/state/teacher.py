"""Teach: makes copies of the models in use that have learned the user's samples."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.model_entry import Entry, Role
from inkprop.gui.state.model_list import UNSAVED, ModelList
from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.state.worker import Worker
from inkprop.model.errors import InkpropError
from inkprop.model.library import cells, models, samples
from inkprop.model.library.samples import Kind
from inkprop.model.nn.model import Model
from inkprop.model.training.run import Run

_NAMES = {Role.SYMBOLS: "My handwriting", Role.LINES: "My lines"}


class Teacher(QObject):
    """Its jobs are finished and saved even if the window is closed in the meantime."""

    changed = Signal()  # `busy` or `sample_count` may be different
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
        return symbols + len(drawings[Kind.LINE]) + self._samples.cell_count

    def teach(self) -> None:
        if self.busy:
            return
        stored = threading.Event()  # so that the very last sample is among those learned
        self._files.submit(None, stored.set)
        self._worker.submit(None, stored.wait)
        self._learned = []
        self._submit(self._models.current, _symbol_lesson)
        self._submit(self._models.line, partial(_line_lesson, self.problem.emit))
        self._worker.submit(None, lambda: None, lambda _: self._ended())
        self.notice.emit("Teaching a copy of the model…")
        self.changed.emit()

    def _submit(self, entry: Entry, lesson: Callable[[Model], Run | None]) -> None:
        name = self._models.unused_name(_NAMES[entry.role])

        def work() -> tuple[Model, str] | None:
            """The new model, and why it could not be saved, if so."""
            if not (run := lesson(entry.load())):
                return None
            run.name = name
            model = run.finish()
            try:
                self.not_yet_listed[entry.role] = models.add(model)
            except InkpropError as error:
                return model, str(error)
            return model, ""

        self._worker.submit(None, work, partial(self._taught, entry.role))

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

    def _ended(self) -> None:
        if self._learned:
            self.notice.emit(f"Your samples were learned. In use: {' and '.join(self._learned)}.")
        else:
            self.notice.emit("Nothing was taught. Correct an answer, or do the guided round.")
        self.changed.emit()


def _symbol_lesson(model: Model) -> Run | None:
    from inkprop.model.training.teaching import labelled, teaching  # would delay the launch

    own = labelled(list(samples.saved()[0].values()), model.classes)
    return teaching(model, own) if len(own) else None


def _line_lesson(skip: Callable[[str], object], model: Model) -> Run | None:
    from inkprop.model.data.line_set import LineSet
    from inkprop.model.training.line_teaching import line_teaching  # would delay the launch

    drawings = samples.saved(Kind.LINE)[0].values()
    pairs = [*((each.strokes, str(each.label)) for each in drawings), *cells.saved(skip)]
    return line_teaching(model, LineSet("", *zip(*pairs, strict=True))) if pairs else None
