"""The three explanations under the mosaic."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from inkprop.gui.widgets.building import button, column, described, label, row
from inkprop.gui.widgets.rate_box import RateBox
from inkprop.model.inspection.trace import NUDGE, GradientCheck
from inkprop.model.inspection.walkthrough import Step
from inkprop.model.inspection.workings import Working, number


class WorkingView(QWidget):
    """A formula, the same with numbers, and a sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.formula = label(role="heading", wrap=True, scale=1.1)
        self.numbers, self.sentence = label(wrap=True), label(role="muted", wrap=True)
        self.numbers.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.numbers.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.formula, self.numbers, self.sentence, None))

    def display(self, working: Working) -> None:
        for widget, text in zip((self.formula, self.numbers, self.sentence), working, strict=True):
            widget.setText(text)


class WalkPanel(QWidget):
    moved = Signal()
    rate_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._steps: list[Step] = []
        self._position = 0
        self.back = button("◀ Back", lambda: self._move(-1))
        self.next = button("Next ▶", lambda: self._move(1), role="primary")
        self.title, self.working = label(role="heading"), WorkingView()
        self.rate = described(
            RateBox(), "Learning rate η", "The size of the update in the last step."
        )
        self.chosen_rate: float | None = None  # until then, each sample gets one that suits it
        self.rate.valueChanged.connect(self._choose_rate)
        tools = row(self.back, self.next, self.title, None, label("η"), self.rate)
        self.setLayout(column(tools, self.working, margin=8))

    @property
    def step(self) -> Step | None:
        return self._steps[self._position] if self._steps else None

    def display(self, steps: list[Step], rate: float) -> None:
        if self.chosen_rate is None and not self.rate.hasFocus():
            with QSignalBlocker(self.rate):
                self.rate.setValue(rate)
        if len(steps) != len(self._steps):
            self._position = 0
        self._steps = steps
        self._show()

    def _choose_rate(self, rate: float) -> None:
        self.chosen_rate = rate
        self.rate_chosen.emit()

    def _move(self, by: int) -> None:
        self._position = (self._position + by) % max(len(self._steps), 1)
        self._show()
        self.moved.emit()

    def _show(self) -> None:
        step, count = self.step, len(self._steps)
        self.back.setEnabled(self._position > 0)
        self.next.setEnabled(step is not None)
        self.next.setText("Again" if self._position == count - 1 else "Next ▶")
        self.title.setText(f"{self._position + 1} of {count}: {step.title}" if step else "")
        self.working.display(step.working if step else Working("", "", "Draw a digit first."))


def describe_check(check: GradientCheck, weight: str, parameters: int) -> Working:
    slow = check.numerical_seconds
    estimate = f"{slow:.1f} s" if slow < 100 else f"{slow / 60:,.0f} minutes"
    return Working(
        f"∂loss/∂w ≈ (loss(w + h) − loss(w − h)) / 2h,  with h = {NUDGE:g} and w = {weight}",
        f"numerical       ({check.loss_above:.12g} − {check.loss_below:.12g}) / {2 * NUDGE:g}"
        f" = {number(check.numerical)}\nbackpropagation {number(check.backpropagated)}",
        f"Pick any weight above. One backward pass found all {parameters:,} gradients in "
        f"{check.backward_seconds * 1000:.2f} ms (measured). Nudging every one of them would take "
        f"about {estimate} (estimated from the time of a forward pass).",
    )
