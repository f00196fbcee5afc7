"""Start, pause, step and stop, what can be changed in mid-run, and the run's progress."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFrame, QProgressBar

from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets.building import button, choice, column, described, label, row
from inkprop.gui.widgets.rate_box import RateBox
from inkprop.model.training.progress import Progress

_SPEEDS = {"Full speed": 0.0, "10 steps a second": 0.1, "1 step a second": 1.0}


class Controls(QFrame):
    def __init__(self, trainer: Trainer, begin: Callable[[bool], None]) -> None:
        """`begin` starts a new run, and is told whether it should pause after one step."""
        super().__init__()
        self.setProperty("role", "card")
        self._trainer, self._begin = trainer, begin
        self._problem = ""
        self.start = button("Start", self.start_or_pause, role="primary")
        self.start.setMinimumWidth(self.fontMetrics().horizontalAdvance("Resume") + 40)
        self.step = button("Step", self.take_step, "Learn from one batch, and pause.")
        self.stop = button("Stop", trainer.stop, "The model so far is kept, and can be resumed.")
        self.speed = choice("Speed", _SPEEDS, "Slow the run down to watch it.", letters=13)
        self.rate = described(
            RateBox(), "Learning rate of this run", "Change it in mid-run. A schedule scales it."
        )
        self.frozen = described(
            QCheckBox("Freeze filters"),
            "Freeze filters",
            "From now on, only the dense layers learn.",
        )
        self.bar = described(QProgressBar(textVisible=False), "Progress")
        self.status = label(wrap=True)
        self.setLayout(
            column(
                row(
                    self.start,
                    self.step,
                    self.stop,
                    self.speed,
                    None,
                    label("Rate"),
                    self.rate,
                    self.frozen,
                ),
                self.bar,
                self.status,
                margin=10,
            )
        )
        self.speed.currentTextChanged.connect(lambda name: trainer.slow_down(_SPEEDS[name]))
        self.rate.valueChanged.connect(lambda rate: trainer.change(rate=rate))
        self.frozen.clicked.connect(lambda frozen: trainer.change(frozen=frozen))
        trainer.changed.connect(self._update)
        trainer.progressed.connect(self._update)

    def prepare(self, problem: str, rate: float) -> None:
        """Say what keeps a new run from starting, if anything, and what its rate would be."""
        self._problem = problem
        if not self._trainer.running:
            self.rate.setValue(rate)
        self._update()

    def start_or_pause(self) -> None:
        if running := self._trainer.running:
            self._trainer.pause(not running.paused)
        elif not self._problem:
            self._begin(False)

    def take_step(self) -> None:
        if self._trainer.running:
            self._trainer.pause(True, steps=1)
        elif not self._problem:
            self._begin(True)

    def _update(self) -> None:
        running, progress = self._trainer.running, self._trainer.progress
        self.start.setText("Start" if not running else "Resume" if running.paused else "Pause")
        self.start.setAccessibleName(self.start.text())
        for each in (self.start, self.step):
            each.setEnabled(bool(running) or not self._problem)
        self.stop.setEnabled(bool(running))
        if running and progress and not self.rate.isEnabled():
            self.rate.setValue(progress.history.settings.rate)
            self.frozen.setChecked(progress.history.settings.frozen)
        self.rate.setEnabled(bool(running and progress))
        self.frozen.setEnabled(
            bool(running and progress and "conv" in progress.history.settings.layers)
        )
        self.bar.setRange(0, 1000)
        self.bar.setValue(1000 * progress.history.step // progress.history.steps if progress else 0)
        self.status.setText(self._status(progress))

    def _status(self, progress: Progress | None) -> str:
        running = self._trainer.running
        if not running and (trouble := self._problem or self._trainer.failure):
            return trouble[0].upper() + trouble[1:]
        if not progress:
            return "Getting ready…" if running else "Ready."
        history, name = progress.history, self._trainer.name
        where = f"step {history.step:,} of {history.steps:,}"
        if not running and not history.finished:
            return f"Stopped at {where}. “{name}” is in your models, and can be resumed."
        if not running:
            test = (
                ""
                if history.test_accuracy is None
                else f"Test accuracy {history.test_accuracy:.2%}, "
            )
            return f"{test}after {history.seconds:.1f} s. “{name}” is in your models."
        parts = [f"Epoch {progress.epoch:.2f}, {where}", f"rate {progress.rate:.2g}"]
        if history.validation_accuracy is not None:
            parts.append(f"validation {history.validation_accuracy:.1%}")
        left = progress.seconds_left + _SPEEDS[self.speed.currentText()] * (
            history.steps - history.step
        )
        parts.append(f"{progress.samples_per_second:,.0f} samples/s")
        parts.append(
            "paused"
            if running.paused
            else f"{left:.0f} s left"
            if left < 100
            else f"{left / 60:.0f} min left"
        )
        return "  ·  ".join(parts)
