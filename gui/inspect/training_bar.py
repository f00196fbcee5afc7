"""Start and Step, so that a model can be watched here while it learns."""

from PySide6.QtWidgets import QWidget

from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets.building import button, label, row


class TrainingBar(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer = trainer
        tip = "with the settings of the Train page."
        self.start = button("Train", trainer.start_or_pause, f"Start or pause training, {tip}")
        self.step = button("Step", trainer.step, f"Learn from one batch, {tip}")
        self.stop = button("Stop", trainer.stop, "Stop training, and save the model.")
        self.status = label(role="muted")
        self.setLayout(row(self.status, self.start, self.step, self.stop))
        trainer.changed.connect(self._show)
        trainer.progressed.connect(self._show)
        self._show()

    def _show(self) -> None:
        running, history = self._trainer.running, self._trainer.history
        self.start.setText("Train" if not running else "Continue" if running.paused else "Pause")
        self.stop.setVisible(running is not None)
        self.status.setText(f"step {history.step:,}" if running and history else "")
