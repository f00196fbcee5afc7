"""The QThread that drives a run."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from inkprop.gui.state.worker import Abandoned, message_for
from inkprop.model.library.keeper import Keeper
from inkprop.model.nn.model import Model
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.progress import Progress
from inkprop.model.training.run import Run

_COPY_SECONDS = 0.4


class TrainingThread(QThread):
    """It owns the run. The window gets immutable records and copies, and leaves requests."""

    progressed = Signal(object)  # a Progress
    copied = Signal(object, object)  # the Model so far, and where it will be kept
    warned = Signal(str)

    def __init__(
        self, prepare: Callable[[Callable[..., None]], tuple[Run, Keeper]], parent: QObject
    ) -> None:
        """`prepare` runs in the thread, and should call its argument now and then."""
        super().__init__(parent)
        self._prepare = prepare
        self._wake = threading.Condition()
        self._paused = False
        self._steps_granted = 0
        self._delay = 0.0
        self._changes: dict[str, Any] = {}
        # To be read once the thread has finished:
        self.kept: Path | None = None
        self.failure: str | None = None
        self.diverged = False
        self.model: Model | None = None  # as it was at the end

    @property
    def paused(self) -> bool:
        return self._paused

    def pause(self, paused: bool, steps: int = 0) -> None:
        """While paused, it takes only the `steps` that it is granted."""
        with self._wake:
            self._paused = paused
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
            run, keeper = self._prepare(self._abandon_if_stopped)
            self._drive(run, keeper)
            if run.history.step:
                self.model = run.model()
                self.kept = keeper.keep()
        except Abandoned:
            pass
        except Diverged as error:
            self.failure, self.diverged = str(error), True
            self.model = run.model(to_resume=False) if run else None
        except Exception as error:
            self.failure = message_for(error)

    def _drive(self, run: Run, keeper: Keeper) -> None:
        copied_at, progress = -_COPY_SECONDS, None
        with closing(run.progress()) as steps:
            # Once the last step is taken, only the test score remains, and it is worth the wait.
            while run.history.finished or self._may_go_on(run, keeper, progress):
                if not (following := next(steps, None)):
                    break
                progress = following
                if progress.point:
                    self.progressed.emit(progress)
                    if self._paused or perf_counter() - copied_at > _COPY_SECONDS:
                        self.copied.emit(run.model(to_resume=False), keeper.path)
                        copied_at = perf_counter()
                self._checkpoint(keeper)
        if progress:
            self.progressed.emit(progress)

    def _may_go_on(self, run: Run, keeper: Keeper, progress: Progress | None) -> bool:
        with self._wake:
            if self._delay and progress and progress.point and not self._paused:
                self._wake.wait(0 if self.isInterruptionRequested() else self._delay)
            if self._paused and progress and not progress.point:
                self.progressed.emit(progress)
        while not self._wait_for_leave():
            self._checkpoint(keeper)
        with self._wake:
            # What was under way when the pause came is finished without counting as a step.
            self._steps_granted -= self._steps_granted > 0
            if self._changes:
                run.change(**self._changes)
                self._changes = {}
            return not self.isInterruptionRequested()

    def _wait_for_leave(self) -> bool:
        with self._wake:
            return bool(
                self._wake.wait_for(
                    lambda: (
                        not self._paused or self._steps_granted or self.isInterruptionRequested()
                    ),
                    timeout=5,
                )
            )

    def _checkpoint(self, keeper: Keeper) -> None:
        if problem := keeper.checkpoint():
            self.warned.emit(problem)

    def _abandon_if_stopped(self, *_: object) -> None:
        if self.isInterruptionRequested():
            raise Abandoned
