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
        self.not_yet_listed: dict[Role, Path] = {}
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
        line_lesson = partial(_line_lesson, self.problem.emit)
        lessons = [(self._models.current, _symbol_lesson), (self._models.line, line_lesson)]
        named = [
            (entry, lesson, self._models.unused_name(_NAMES[entry.role]))
            for entry, lesson in lessons
            if entry
        ]
        self._worker.submit(None, partial(self._work, stored, named), self._done, self._failed)
        self.notice.emit("Teaching a copy of the model…")
        self.changed.emit()

    def _work(
        self,
        stored: threading.Event,
        lessons: list[tuple[Entry, Callable[[Model], Run | None], str]],
    ) -> list[tuple[Model, str]]:
        """Each new model, and why it could not be saved, if so."""
        stored.wait()
        taught = []
        for entry, lesson, name in lessons:
            if run := lesson(entry.load()):
                run.name = name
                model, problem = run.finish(), ""
                try:
                    self.not_yet_listed[entry.role] = models.add(model)
                except InkpropError as error:
                    problem = str(error)
                taught.append((model, problem))
        if not taught:
            raise InkpropError(
                "there are no samples to teach. Correct an answer, or do the guided round"
            )
        return taught

    def _done(self, taught: list[tuple[Model, str]]) -> None:
        for model, problem in taught:
            if problem:
                self._models.hold(model, UNSAVED)
                self.problem.emit(problem)
        names = " and ".join(f"“{model.name}”" for model, _ in taught)
        self.notice.emit(f"Your samples were learned. Now in use: {names}.")
        self._list_new_models()

    def _failed(self, message: str) -> None:
        self.problem.emit(message)
        self._list_new_models()

    def _list_new_models(self) -> None:
        while self.not_yet_listed:
            self._models.refresh(select=self.not_yet_listed.popitem()[1])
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
