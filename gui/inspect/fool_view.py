"""Makes an adversarial example: changes the sample until the network gives another answer."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPropertyAnimation, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from inkprop.gui.state.worker import Worker
from inkprop.gui.widgets.bars import Bars
from inkprop.gui.widgets.building import button, card, choice, column, described, label, row
from inkprop.gui.widgets.images import ImageView, grey_image, heat_image, limit_of
from inkprop.model.inspection.fooling import MOST_STEPS, Push, push
from inkprop.model.inspection.inspection import Inspection

_MILLISECONDS = 1500
_ABOUT = (
    "Training moves the weights against the gradient. The same backward pass also gives the "
    "gradient for each pixel x, so we can move the pixels instead, towards an answer that we "
    "choose. Each step moves each pixel by one grey level of 255, against the sign of ∂L/∂x."
)


class FoolView(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._inspection: Inspection | None = None
        self.pushes: list[Push] = []
        self.wanted = choice("The answer to push towards", letters=6)
        self.start = button("Push until it is fooled", self._push, role="primary")
        self.steps = described(QSlider(Qt.Orientation.Horizontal), "Steps taken")
        self._animation = QPropertyAnimation(self.steps, b"value", self)
        self._animation.setDuration(_MILLISECONDS)
        titles = "The sample", "The change, magnified", "The changed sample"
        self._images = [ImageView(title, "", 1) for title in titles]
        self.bars, self.verdict = (
            Bars("Probabilities for the changed sample"),
            label(role="heading", wrap=True, scale=1.2),
        )
        grid = QGridLayout()
        for k, (image, title) in enumerate(zip(self._images, titles, strict=True)):
            grid.addWidget(image, 1, 2 * k)
            grid.addWidget(label(title, "muted", wrap=True), 2, 2 * k)
            grid.addWidget(label("+= "[k], scale=1.6), 1, 2 * k + 1)
        grid.setRowStretch(0, 1)
        grid.setRowStretch(3, 1)
        self.setLayout(
            column(
                label(_ABOUT, wrap=True),
                row(label("Make it say"), self.wanted, self.start, (self.steps, 1)),
                self.verdict,
                (card(row(grid, (self.bars, 1))), 1),
                margin=4,
            )
        )
        self.wanted.activated.connect(self._reset)
        self.steps.valueChanged.connect(self._show)
        self.start.setEnabled(False)
        self.steps.setEnabled(False)

    def display(self, inspection: Inspection) -> None:
        before, self._inspection = self._inspection, inspection
        trace = inspection.trace
        if not before or before.classes != inspection.classes:
            self.wanted.clear()
            self.wanted.addItems(inspection.classes)
        self.wanted.setCurrentIndex(trace.runner_up)
        self.start.setEnabled(True)
        self._reset()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = min(self.width() // 5, self.height() // 2)
        for image in self._images:
            image.setFixedSize(side, side)

    def minimumSizeHint(self) -> QSize:
        """Not the layout's, which grows with the pictures and would keep the window large."""
        return QSize(36, 16) * self.fontMetrics().height()

    def _reset(self) -> None:
        assert self._inspection
        trace = self._inspection.trace
        self._worker.cancel("fool")
        self._set([Push(trace.image, np.zeros(trace.image.shape), trace.probabilities)])

    def _push(self) -> None:
        assert self._inspection
        trace, wanted = self._inspection.trace, self.wanted.currentIndex()
        work = partial(push, trace.network, trace.image, wanted, self._worker.check)
        self._worker.submit("fool", work, self._pushed)

    def _pushed(self, pushes: list[Push]) -> None:
        self._set(pushes)
        fooled = (k for k, each in enumerate(pushes) if each.answer == self.wanted.currentIndex())
        self._animation.setStartValue(0)
        self._animation.setEndValue(next(fooled, len(pushes) - 1))
        self._animation.start()

    def _set(self, pushes: list[Push]) -> None:
        self._animation.stop()
        self.steps.setValue(0)
        self.pushes = pushes
        self.steps.setMaximum(len(pushes) - 1)
        self.steps.setEnabled(len(pushes) > 1)
        self._show()

    def _show(self) -> None:
        assert self._inspection
        count, classes = self.steps.value(), self._inspection.classes
        first, now = self.pushes[0], self.pushes[count]
        change = heat_image(now.change, limit_of(now.change))
        for view, image in zip(
            self._images, (grey_image(first.image), change, grey_image(now.image)), strict=True
        ):
            view.display(image)
        self.bars.display(classes, now.probabilities)
        text = f"It says {classes[now.answer][:30]} ({now.probabilities[now.answer]:.0%})."
        if count:
            text += f" No pixel has changed by more than {now.largest_change} of 255 grey levels."
        if count and now.answer == self.wanted.currentIndex() != first.answer:
            text = f"Fooled. {text}"
        elif count == MOST_STEPS:
            text += " It was not fooled; try another answer."
        self.verdict.setText(text)
