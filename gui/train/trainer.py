"""Starts and ends runs, one at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.model_entry import Entry
from inkprop.gui.state.model_list import DIVERGED, UNSAVED
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.plan import Plan
from inkprop.gui.train.recordings import Recordings
from inkprop.gui.train.run_data import RunData
from inkprop.gui.train.training_thread import MakeRun, TrainingThread
from inkprop.model.data.dataset import Dataset
from inkprop.model.nn.history import History, Point
from inkprop.model.nn.settings import Settings
from inkprop.model.training.presets import DEFAULT, longer_name
from inkprop.model.training.progress import Progress
from inkprop.model.training.run import Run
from inkprop.model.training.watching.recording import Recording

_MOST_SLOW_POINTS = 300


class Trainer(QObject):
    changed = Signal()  # a run started, paused, resumed or ended
    starting = Signal()  # the last chance to change the plan
    progressed = Signal()
    ended = Signal(object)  # the Path of the saved model, or None

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.plan, self.recordings = Plan(workspace, self), Recordings(workspace, self)
        self.running: TrainingThread | None = None
        self.history: History | None = None  # of this run or the last, with slow motion's points
        self.progress: Progress | None = None
        self.failure: str | None = None
        self.name = ""
        self.delay = 0.0  # seconds for each step, in slow motion
        self._watched = False
        self._slow_points: list[Point] = []
        self._wanted: tuple[bool, str | None] | None = None  # paused, and the data to wait for
        self.plan.changed.connect(self._start_if_ready)

    def start_or_pause(self) -> None:
        """Start the Train page's run, or pause or resume the current one."""
        if self.running:
            self.pause(not self.running.paused)
        else:
            self._start_plan(paused=False)

    def step(self) -> None:
        """Learn from one batch and pause. If there is no run, one is started."""
        if self.running:
            self.pause(True, steps=1)
        else:
            self._start_plan(paused=True)

    def train_on(self, source: str) -> None:
        """Open this data set, and train the default preset on it."""
        self.stop()
        self.plan.choose(DEFAULT)
        self._workspace.data.choose(source)
        self._start_plan(paused=False)

    def start(
        self, settings: Settings, dataset: Dataset | None, name: str, paused: bool = False
    ) -> None:
        self.launch(lambda _: Run(settings, dataset), name, paused)

    def resume(self, entry: Entry, more_epochs: int = 0) -> None:
        """Resume a stopped run. A finished one needs `more_epochs`, and becomes a new model."""
        data, history = RunData(self._workspace.data), entry.about.history
        assert history

        def make(check: Callable[..., None]) -> Run:
            model = entry.load_to_resume()
            return Run.resume(model, data.open(model, check), history.settings.epochs + more_epochs)

        name = longer_name(entry.about.name, more_epochs)
        name = self._workspace.models.unused_name(name) if more_epochs else name
        resumed = None if more_epochs else Path(entry.key)
        self._launch(make, name, False, resumed, self.recordings.of(history))

    def launch(self, make: MakeRun, name: str, paused: bool = False) -> None:
        """Train any run. It is saved, and listed under this name or one like it."""
        self._launch(make, self._workspace.models.unused_name(name), paused, None, None)

    def pause(self, paused: bool, steps: int = 0) -> None:
        if self.running:
            self.running.pause(paused, steps)
            self.changed.emit()

    def slow_down(self, seconds_per_step: float) -> None:
        self.delay = seconds_per_step
        if self.running:
            self.running.slow_down(seconds_per_step)

    def watch(self, watched: bool) -> None:
        """Say whether snapshots are visible. Otherwise they are measured after the run."""
        self._watched = watched
        if self.running:
            self.running.watched = watched

    def change(self, **changes: object) -> None:
        """Takes the arguments of `Run.change`."""
        if self.running:
            self.running.change(**changes)

    def stop(self) -> None:
        self._wanted = None
        if self.running:
            self.running.stop()

    def close(self) -> bool:
        """Stop, and wait until the run is saved. False means that a usable model could not be."""
        self.stop()
        if not (thread := self.running):
            return True
        thread.wait()
        return bool(thread.saved or thread.diverged or not thread.model)

    def _start_plan(self, paused: bool) -> None:
        self.starting.emit()
        self._workspace.data.need()
        self._wanted = paused, self._workspace.data.loading
        self._start_if_ready()

    def _start_if_ready(self) -> None:
        plan = self.plan
        if not self._wanted or self.running or plan.is_loading:
            return
        (paused, source), self._wanted = self._wanted, None
        if source and not (plan.dataset and plan.dataset.name == Path(source).name):
            return  # it could not be opened
        if problem := plan.problem():
            self._workspace.notice.emit(f"Training cannot start: {problem}")
        else:
            self.start(plan.settings, plan.dataset, plan.name, paused)

    def _launch(
        self,
        make: MakeRun,
        name: str,
        paused: bool,
        resumed: Path | None,
        earlier: Recording | None,
    ) -> None:
        if self.running:
            return
        self.name, self._slow_points = name, []
        self.history = self.progress = self.failure = None
        self.running = thread = TrainingThread(partial(_named, make, name), resumed, earlier, self)
        thread.pause(paused, steps=int(paused))
        thread.slow_down(self.delay)
        thread.watched = self._watched
        thread.progressed.connect(self._progressed)
        thread.recorded.connect(self.recordings.changed)
        thread.copied.connect(self._workspace.models.show_live)
        thread.warned.connect(self._workspace.problem)
        thread.finished.connect(self._finished)
        thread.start()
        self.changed.emit()

    def _progressed(self, progress: Progress, slow_point: Point | None) -> None:
        self.progress, history = progress, progress.history
        if slow_point:
            self._slow_points = [*self._slow_points[-_MOST_SLOW_POINTS:], slow_point]
        points = {point.step: point for point in (*self._slow_points, *history.curve)}
        self.history = replace(history, curve=tuple(points[step] for step in sorted(points)))
        self.progressed.emit()

    def _finished(self) -> None:
        thread, self.running = self.running, None
        assert thread
        thread.wait()
        model, self.failure = thread.model, thread.failure
        self.history = model.history if model else None
        if self.history and thread.recording:
            self.recordings.add(self.history, thread.recording)
        if model and self.failure:
            self._workspace.models.hold(model, DIVERGED if thread.diverged else UNSAVED)
        if self.failure and not thread.diverged:
            advice = ". Keep the model with File ▸ Save model as." if model else ""
            self._workspace.problem.emit(self.failure + advice)
        self._workspace.models.end_live(thread.saved)
        thread.deleteLater()
        self.changed.emit()
        self.ended.emit(thread.saved)
        self._start_if_ready()


def _named(make: MakeRun, name: str, check: Callable[..., None]) -> Run:
    run = make(check)
    run.name = name
    return run
