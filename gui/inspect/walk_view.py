"""The walk-through: one weight, forward to the loss and back."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from inkprop.gui.inspect.chain import ChainView
from inkprop.gui.inspect.maths import WorkingsView
from inkprop.gui.inspect.neurons import Neurons
from inkprop.gui.inspect.product_view import ProductView
from inkprop.gui.widgets.actions import action, action_button
from inkprop.gui.widgets.building import button, card, column, described, label, panel, row
from inkprop.gui.widgets.rate_box import RateBox
from inkprop.model.inspection.inspection import Inspection
from inkprop.model.inspection.walkthrough import Phase, Step


class WalkView(QWidget):
    moved = Signal()
    rate_chosen = Signal()
    weight_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._inspection: Inspection | None = None
        self.position = 0
        self.chosen_rate: float | None = None  # until then, each sample gets one that suits it
        # A presenter's clicker sends Page Up and Page Down, or the arrows.
        self.previous_step = action(self, "&Previous step", lambda: self._move(-1), "PgUp", "Left")
        self.next_step = action(self, "&Next step", lambda: self._move(1), "PgDown", "Right")
        self.back = action_button(self.previous_step, "The step before: Page Up, or ←.")
        self.next = action_button(self.next_step, "The next step: Page Down, or →.")
        self.back.setText("◀ Back")
        self.next.setText("Next ▶")
        self.next.setProperty("role", "primary")
        self.title = label(role="heading")
        self.title.setMinimumWidth(1)
        self.rate = described(RateBox(), "Learning rate η", "The size of the update.")
        self.rate.valueChanged.connect(self._choose_rate)
        self._rate_row = panel(row(label("η"), self.rate))
        self.again = button("Start again", lambda: self.go_to(0))
        self.choose = button("Choose a weight…", self.weight_wanted.emit, "Follow another weight.")
        self.neurons, self.product = Neurons(), ProductView()
        self.workings, self.chain = WorkingsView(), ChainView()
        self._text = text = QScrollArea(widgetResizable=True)
        text.setWidget(card(self.workings))
        text.setMinimumHeight(5 * self.fontMetrics().height())
        tools = (self.back, self.next, (self.title, 1), self._rate_row, self.again, self.choose)
        figures = row((self.neurons, 2), (self.product, 3))
        self._column = column(row(*tools), (figures, 7), text, self.chain, margin=4)
        self.setLayout(self._column)
        self._show()

    @property
    def step(self) -> Step | None:
        return self._inspection.walk.steps[self.position] if self._inspection else None

    def display(self, inspection: Inspection) -> None:
        """It stays at its step for as long as it follows the same weight."""
        if self.chosen_rate is None:
            with QSignalBlocker(self.rate):
                self.rate.setValue(inspection.rate)
        # The drawing keeps one size throughout a walk, so that it does not jump.
        rows = max(len(step.workings) for step in inspection.walk.steps)
        self._column.setStretch(2, 6 if rows > 3 else 3)
        self._text.setMaximumHeight((13 if rows > 3 else 9) * self.fontMetrics().height())
        before, self._inspection = self._inspection, inspection
        if not before or before.subject != inspection.subject:
            self.position = 0
        self.position = min(self.position, len(inspection.walk.steps) - 1)
        self._show()

    def go_to(self, position: int) -> None:
        self.position = position
        self._show()
        self.moved.emit()

    def jump_to(self, layer: int) -> None:
        """Go to the layer's step in the current direction, or from there to its other step."""
        if not (self._inspection and (now := self.step)):
            return
        steps = self._inspection.walk.steps
        passes = [k for k, step in enumerate(steps) if step.phase.value <= Phase.BACKWARD.value]
        nearest = min(later for k in passes for later in steps[k].layers if later >= layer)
        found = [k for k in passes if nearest in steps[k].layers]
        others = [k for k in found if k != self.position] or found
        self.go_to(others[-1] if now.factors and self.position not in found else others[0])

    def showEvent(self, event: object) -> None:
        self._enable_keys()

    def hideEvent(self, event: object) -> None:
        self._enable_keys()

    def _choose_rate(self, rate: float) -> None:
        self.chosen_rate = rate
        self.rate_chosen.emit()

    def _move(self, by: int) -> None:
        if self._inspection:
            self.go_to(min(max(self.position + by, 0), len(self._inspection.walk.steps) - 1))

    def _enable_keys(self) -> None:
        """They stay on at both ends of the walk, or a clicker would reach the field for η."""
        for each in (self.previous_step, self.next_step):
            each.setEnabled(self.isVisible() and self._inspection is not None)

    def _show(self) -> None:
        inspection, step = self._inspection, self.step
        self._enable_keys()
        for widget in (self._rate_row, self.again):
            widget.setVisible(step is not None and step.phase is Phase.UPDATE)
        self.product.display(inspection.products[self.position] if inspection else None)
        if inspection and step:
            walk = inspection.walk
            self.title.setText(f"{self.position + 1} of {len(walk.steps)}. {step.title}")
            self.neurons.display(inspection.columns, step, walk.path.weight.layer)
            self.workings.display(step.workings, step.sentence)
            self.chain.display(walk, self.position)
