"""Starts and ends runs, one at a time."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.model_list import DIVERGED, UNSAVED, Entry
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.training_thread import TrainingThread
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.library.keeper import Keeper
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.checks import history_of as resumable
from inkprop.model.training.progress import Progress
from inkprop.model.training.run import Run

Check = Callable[..., None]


class Trainer(QObject):
    changed = Signal()  # a run began, paused, went on or ended
    progressed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.running: TrainingThread | None = None
        self.progress: Progress | None = None
        self.failure: str | None = None
        self.name = ""
        self._delay = 0.0

    def start(self, settings: Settings, dataset: Dataset, name: str, paused: bool = False) -> None:
        name = self._workspace.models.unused_name(name)

        def prepare(_: Check) -> tuple[Run, Keeper]:
            run = Run(settings, dataset, name)
            return run, Keeper(run)

        self._launch(prepare, name, paused)

    def resume(self, entry: Entry) -> None:
        chosen = self._workspace.data.dataset

        def prepare(check: Check) -> tuple[Run, Keeper]:
            model = load_model(Path(entry.key))
            history = resumable(model)
            # If the data has moved, the user can open it from its new place first.
            wanted = history.fingerprint, model.preparation
            if chosen and (chosen.fingerprint, chosen.preparation) == wanted:
                run = Run.resume(model, chosen)
            else:
                run = Run.resume(model, open_dataset(history.data, model.preparation, check))
            return run, Keeper(run, resumed=Path(entry.key))

        self._launch(prepare, entry.about.name, paused=False)

    def pause(self, paused: bool, steps: int = 0) -> None:
        if self.running:
            self.running.pause(paused, steps)
            self.changed.emit()

    def slow_down(self, seconds_per_step: float) -> None:
        self._delay = seconds_per_step
        if self.running:
            self.running.slow_down(seconds_per_step)

    def change(self, **changes: object) -> None:
        """Takes the arguments of `Run.change`."""
        if self.running:
            self.running.change(**changes)

    def stop(self) -> None:
        if self.running:
            self.running.stop()

    def close(self) -> bool:
        """Stop, and wait until the run is saved. False means that a sound model could not be."""
        if not (thread := self.running):
            return True
        thread.stop()
        thread.wait()
        return bool(thread.kept or thread.diverged or not thread.model)

    def _launch(
        self, prepare: Callable[[Check], tuple[Run, Keeper]], name: str, paused: bool
    ) -> None:
        if self.running:
            return
        self.name, self.progress, self.failure = name, None, None
        self.running = thread = TrainingThread(prepare, self)
        thread.pause(paused, steps=int(paused))
        thread.slow_down(self._delay)
        thread.progressed.connect(self._progressed)
        thread.copied.connect(self._workspace.models.show_live)
        thread.warned.connect(self._workspace.problem)
        thread.finished.connect(self._finished)
        thread.start()
        self.changed.emit()

    def _progressed(self, progress: Progress) -> None:
        self.progress = progress
        self.progressed.emit()

    def _finished(self) -> None:
        thread, self.running = self.running, None
        assert thread
        thread.wait()
        self.failure = thread.failure
        if thread.model and thread.failure:
            self._workspace.models.hold(thread.model, DIVERGED if thread.diverged else UNSAVED)
            self.failure = thread.failure + (
                "" if thread.diverged else ". Keep the model with File ▸ Save model as."
            )
        self._workspace.models.end_live(thread.kept)
        if self.failure:
            self._workspace.problem.emit(self.failure)
        thread.deleteLater()
        self.changed.emit()
