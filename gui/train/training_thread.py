"""The QThread that drives a run."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any, TypeAlias

from PySide6.QtCore import QObject, QThread, Signal

from inkprop.gui.state.worker import Abandoned, message_for
from inkprop.model.library.checkpoint import Checkpoint
from inkprop.model.nn.model import Model
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.progress import Event, Progress
from inkprop.model.training.run import Run
from inkprop.model.training.watching.recording import Recording

MakeRun: TypeAlias = Callable[[Callable[..., None]], Run]
"""It runs in the thread, and should call its argument now and then, which may raise to cancel."""

_REPORT_SECONDS, _COPY_SECONDS = 0.1, 0.4
_PAUSED_CHECKPOINT_SECONDS = 5
_WATCHING_SHARE = 0.07  # of the run's time, for snapshots while a view of them is open


class TrainingThread(QThread):
    """It owns the run. The window gets immutable records and copies, and sends requests."""

    progressed = Signal(object, object)  # a Progress, and in slow motion a Point for that step
    copied = Signal(object, object)  # the Model so far, and where it will be saved
    recorded = Signal()  # a snapshot was measured while the run waited
    warned = Signal(str)

    def __init__(
        self, make: MakeRun, resumed: Path | None, earlier: Recording | None, parent: QObject
    ) -> None:
        """A resumed run has the path of its file, and may have an `earlier` recording."""
        super().__init__(parent)
        self._make, self._resumed, self._earlier = make, resumed, earlier
        self._wake = threading.Condition()
        self._steps_granted = 0
        self._delay = self._report_at = self._copy_at = 0.0
        self._changes: dict[str, Any] = {}
        self.paused = False
        self.watched = False  # whether the window is showing snapshots
        self.recording: Recording | None = None
        # To be read once the thread has finished:
        self.saved: Path | None = None
        self.failure: str | None = None
        self.diverged = False
        self.model: Model | None = None  # as it was at the end

    def pause(self, paused: bool, steps: int = 0) -> None:
        """While paused, it takes only this number of `steps`."""
        with self._wake:
            self.paused = paused
            self._steps_granted = self._steps_granted + steps if steps else 0
            self._wake.notify()

    def slow_down(self, seconds_per_step: float) -> None:
        with self._wake:
            self._delay = seconds_per_step
            self._wake.notify()

    def change(self, **changes: Any) -> None:
        """Takes the arguments of `Run.change`."""
        with self._wake:
            self._changes |= changes

    def stop(self) -> None:
        with self._wake:
            self.requestInterruption()
            self._wake.notify()

    def run(self) -> None:
        run = None
        try:
            run = self._make(self._abandon_if_stopped)
            checkpoint = Checkpoint(run, resumed=self._resumed)
            self.recording = recording = Recording(run.network, run.data, self._earlier)
            first_step = run.history.step
            recording.add(first_step, run.network)
            self._drive(run, checkpoint, recording)
            recording.add(run.history.step, run.network)
            if run.history.step > first_step or self._resumed:
                self.model = run.model()
                self.saved = checkpoint.save()
        except Abandoned:
            pass
        except Diverged as error:
            self.failure, self.diverged = str(error), True
            self.model = run.model(to_resume=False) if run else None
        except Exception as error:
            self.failure = message_for(error)

    def _drive(self, run: Run, checkpoint: Checkpoint, recording: Recording) -> None:
        began = run.history.seconds
        self._wait_for_turn(run, checkpoint, recording)
        with closing(run.progress()) as steps:
            for progress in steps:
                history, is_step = progress.history, progress.event == Event.STEP
                slow = is_step and bool(self._delay or self.paused)
                if progress.point or (slow and self.watched):
                    recording.add(history.step, run.network)
                if self.watched:
                    recording.keep_up(_WATCHING_SHARE * (history.seconds - began))
                self._report(run, progress, checkpoint.path, slow)
                self._save_if_due(checkpoint)
                if history.finished:
                    continue  # only the scoring remains, which is soon done
                if is_step:
                    self._wait_for_turn(run, checkpoint, recording)
                if self.isInterruptionRequested():
                    return

    def _report(self, run: Run, progress: Progress, path: Path, slow: bool) -> None:
        now = perf_counter()
        if slow or (progress.event == Event.STEP and now > self._copy_at):
            self.copied.emit(run.model(to_resume=False), path)
            self._copy_at = now + _COPY_SECONDS
        if slow or progress.event == Event.END or now > self._report_at:
            self.progressed.emit(progress, run.measure() if slow and not progress.point else None)
            self._report_at = now + _REPORT_SECONDS

    def _wait_for_turn(self, run: Run, checkpoint: Checkpoint, recording: Recording) -> None:
        """Wait until the next step is allowed, and then pass on the user's changes."""
        since = perf_counter()
        while True:
            with self._wake:
                wait = self._seconds_to_wait(since)
                if wait <= 0:
                    self._steps_granted = max(self._steps_granted - 1, 0)
                    changes, self._changes = self._changes, {}
                    break
                if recording.is_complete:
                    self._wake.wait(wait)
            if not recording.is_complete:
                recording.measure_next()
                self.recorded.emit()
            self._save_if_due(checkpoint)
        run.change(**changes)

    def _seconds_to_wait(self, since: float) -> float:
        if self._steps_granted or self.isInterruptionRequested():
            return 0
        return _PAUSED_CHECKPOINT_SECONDS if self.paused else since + self._delay - perf_counter()

    def _save_if_due(self, checkpoint: Checkpoint) -> None:
        if problem := checkpoint.save_if_due():
            self.warned.emit(problem)

    def _abandon_if_stopped(self, *_: object) -> None:
        if self.isInterruptionRequested():
            raise Abandoned
