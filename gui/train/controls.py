"""Start, pause, step and stop, what can be changed during a run, and the run's progress."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QInputDialog, QProgressBar, QPushButton

from inkprop.gui.state.model_list import ModelList
from inkprop.gui.train.status import headline, status
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.building import button, choice, column, described, label, row
from inkprop.gui.widgets.rate_box import RateBox
from inkprop.model import limits
from inkprop.model.nn.settings import Settings

_SPEEDS = {"Full speed": 0.0, "10 steps/s": 0.1, "1 step/s": 1.0}
_RATE_TIP = (
    "The size of a step: too small is slow, and too large diverges. You can change it in a run. "
    "With a schedule, this is the highest rate."
)


class Controls(QFrame):
    """The rate and the freezing apply to the current run, or else to the next one."""

    def __init__(self, trainer: Trainer, models: ModelList) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._trainer, self._models = trainer, models
        self._problem = ""
        self.start = button("Start", trainer.start_or_pause, role="primary")
        self.start.setMinimumWidth(self.fontMetrics().horizontalAdvance("Resume") + 40)
        self.step = button("Step", trainer.step, "Learn from one batch, and pause.")
        self.stop = button("Stop", trainer.stop, "The model so far is saved, and can be resumed.")
        self.go_on = button("", self._go_on, "Continue the run that is selected below.")
        self.speed = choice("Speed", _SPEEDS, "Slow the run down to watch it.")
        self.rate = described(RateBox(), "Learning rate", _RATE_TIP)
        self.frozen = described(
            QCheckBox("Freeze filters"), "Freeze filters", "Only the dense layers learn."
        )
        self.bar = described(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self.status = label(wrap=True)
        self.figure, self.caption = label(role="heading", scale=2.6), label(role="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        buttons = (self.start, self.step, self.stop, self.go_on, self.speed)
        self.setLayout(
            column(
                row(*buttons, None, label("Rate"), self.rate, self.frozen),
                row((column(None, self.bar, self.status, None), 1), self.caption, self.figure),
                margin=10,
            )
        )
        self.speed.currentTextChanged.connect(lambda name: trainer.slow_down(_SPEEDS[name]))
        self.rate.valueChanged.connect(partial(self._set, "rate"))
        trainer.starting.connect(self.rate.interpretText)  # what was typed without Enter
        self.frozen.clicked.connect(lambda: self._set("frozen", self.frozen.isChecked()))
        for signal in (trainer.plan.changed, trainer.changed):
            signal.connect(self._plan_changed)
        for signal in (trainer.progressed, models.selected, models.changed):
            signal.connect(self._update)
        self._plan_changed()

    def _set(self, name: str, value: Any) -> None:
        if self._trainer.running:
            self._trainer.change(**{name: value})
        else:
            self._trainer.plan.edit(name, value)

    def _go_on(self) -> None:
        entry = self._models.chosen
        assert entry.about.history
        if entry.can_resume:
            self._trainer.resume(entry)
            return
        had = entry.about.history.settings.epochs
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Inkprop")
        dialog.setLabelText(f"Epochs so far: {had:,}. How many more?")
        dialog.setIntRange(1, limits.EPOCHS)
        dialog.setIntValue(had)
        dialog.intValueSelected.connect(partial(self._trainer.resume, entry))
        dialogs.show(dialog)

    def _plan_changed(self) -> None:
        self._problem = self._trainer.plan.problem()
        if not self._trainer.running:
            self._show_settings(self._trainer.plan.settings)
        self._update()

    def _show_settings(self, settings: Settings) -> None:
        with QSignalBlocker(self.rate):
            self.rate.setValue(settings.rate)
        self.frozen.setChecked(settings.frozen)
        self.frozen.setEnabled("conv" in settings.layers.lower() or settings.frozen)

    def _update(self) -> None:
        trainer, chosen = self._trainer, self._models.chosen
        running, history = trainer.running, trainer.history
        _set_text(self.start, "Start" if not running else "Resume" if running.paused else "Pause")
        for each in (self.start, self.step):
            each.setEnabled(bool(running) or not self._problem)
        past = chosen.about.history
        can_go_on = chosen.is_saved and past and not (past.finished and past.settings.fine_tuning)
        _set_text(self.go_on, "Resume" if chosen.can_resume else "More epochs…")
        self.go_on.setVisible(bool(can_go_on and not running))
        self.stop.setVisible(self.go_on.isHidden())
        self.stop.setEnabled(bool(running))
        if running and history and not self.rate.isEnabled():
            self._show_settings(history.settings)
        self.rate.setEnabled(bool(history or not running))
        self.bar.setValue(self.bar.maximum() * history.step // history.steps if history else 0)
        trouble = "" if running else self._problem or trainer.failure
        text = trouble or status(trainer)
        self.status.setText(text[0].upper() + text[1:])
        self._warn(bool(trouble) and not trainer.plan.is_loading)
        figure, caption = headline(history)
        self.figure.setText(figure)
        self.caption.setText(caption)

    def _warn(self, warn: bool) -> None:
        role = "warning" if warn else ""
        if role != self.status.property("role"):
            self.status.setProperty("role", role)
            self.status.style().polish(self.status)


def _set_text(each: QPushButton, text: str) -> None:
    each.setText(text)
    each.setAccessibleName(text)
