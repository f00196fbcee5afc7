"""A slider that chooses one of a run's snapshots."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from inkprop.gui.widgets.building import button, described, label, row

_FRAME_MILLISECONDS = 180


class Timeline(QWidget):
    """At its right end it shows the newest snapshot. Anywhere else it stays at its step."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._steps: Sequence[int] = ()
        self._held: int | None = None
        self.play = button("Play", self._play_or_pause, "Replay the run from its start.")
        self.play.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 24)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Step of the run")
        self.slider.setPageStep(1)
        self.caption = label()
        self.caption.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Step 100,000: 100.0% right")
        )
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        self.slider.valueChanged.connect(self._slid)
        self.setLayout(row(self.play, (self.slider, 1), self.caption))

    @property
    def step(self) -> int:
        return self._steps[self.slider.value()] if self._steps else 0

    def set_steps(self, steps: Sequence[int]) -> None:
        self._steps = steps
        before = [step for step in steps if self._held is None or step <= self._held]
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(steps) - 1, 0))
            self.slider.setValue(len(before) - 1)
        self.setEnabled(len(steps) > 1)

    def follow(self) -> None:
        self._held = None
        self._set_playing(False)

    def _slid(self, at: int) -> None:
        if at == self.slider.maximum():
            self.follow()
        else:
            self._held = self._steps[at]
        self.moved.emit()

    def _play_or_pause(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._set_playing(not self._timer.isActive())

    def _set_playing(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
