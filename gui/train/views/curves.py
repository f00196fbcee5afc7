"""Accuracy and loss of several runs, overlaid."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from inkprop.gui.train.views.plot import Plot
from inkprop.gui.widgets.building import choice, column, described, label, panel, row, tooltip
from inkprop.model.nn.history import Point, accuracy_text
from inkprop.model.nn.layer_text import reads_lines
from inkprop.model.training.curve_charts import Plotted, accuracy_chart, loss_charts, loss_name

ABOUT_LINE_ACCURACY = (
    "A line network's accuracy counts whole generated lines, and many of them are hard to read. "
    "Do not compare it with an accuracy on single digits."
)


class Curves(QWidget):
    def __init__(self, invitation: str) -> None:
        super().__init__()
        self._invitation = invitation
        self._runs: Sequence[Plotted] = ()
        self._focus: Plotted | None = None
        self.accuracy, self.loss = Plot("Accuracy plot"), Plot("Loss plot", is_second=True)
        self.axis = choice("Horizontal axis", ("Steps", "Seconds"), letters=6)
        self.log = described(
            QCheckBox("Log scale"),
            "Log scale",
            "Shows the error, so that 98% and 99% are easy to tell apart.",
        )
        self.tools = panel(row(self.axis, self.log))
        self.note = label(role="muted", wrap=True)
        self.note.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column((row((self.accuracy, 2), (self.loss, 1)), 1), self.note))
        self.axis.currentIndexChanged.connect(self._redraw)
        self.log.toggled.connect(self._redraw)
        for plot in (self.accuracy, self.loss):
            plot.pointed.connect(self._read_out)

    def display(self, runs: Sequence[Plotted], focus: Plotted | None) -> None:
        """The loss plot shows the runs that have the same kind of loss as `focus`."""
        self._runs, self._focus = runs, focus
        self._redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._redraw()

    def _redraw(self) -> None:
        runs, seconds, log = self._runs, bool(self.axis.currentIndex()), self.log.isChecked()
        self.loss.setVisible(bool(runs))
        if not runs:
            self.accuracy.display(accuracy_chart([], seconds), self._invitation)
            self.note.clear()
            return
        kind = loss_name((self._focus if self._focus in runs and self._focus else runs[-1]).history)
        alike = [run for run in runs if loss_name(run.history) == kind]
        self.accuracy.display(accuracy_chart(runs, seconds, log))
        self.loss.display(replace(loss_charts(alike, seconds, log)[0], y_title="Loss"))
        notes = ["Solid: validation. Dashed: training.", f"Loss: {kind}."]
        if any(reads_lines(run.history.settings.layers) for run in runs):
            notes.append(ABOUT_LINE_ACCURACY)
        if counts := [
            r.history.validation_count or 0 for r in runs if r.history.validation_is_rough
        ]:
            notes.append(f"Dotted: validation on only {min(counts)} samples, too few to measure.")
        if others := len(runs) - len(alike):
            some = "1 run has" if others == 1 else f"{others} runs have"
            notes.append(f"{some} another kind of loss, which is plotted when you select the run.")
        self.note.setText(" ".join(notes))
        self.note.setToolTip(tooltip(self.note.text()))  # a narrow window may cut it off

    def _x(self, point: Point) -> float:
        return point.seconds if self.axis.currentIndex() else point.step

    def _read_out(self, x: float) -> None:
        parts = []
        for name, history, *_ in reversed(self._runs):
            curve = history.curve
            if curve and (x <= 1.05 * self._x(curve[-1]) or len(self._runs) == 1):
                validated = [p for p in curve if p.validation_accuracy is not None] or curve
                point = min(validated, key=lambda p: abs(self._x(p) - x))
                validation = accuracy_text(point.validation_accuracy, history.validation_count, 1)
                text = f"{name[:40]} at step {point.step:,}: "
                text += f"validation {validation}, " if validation else ""
                text += f"training {point.accuracy:.1%}, loss {point.loss:.3g}"
                parts.append(text.replace(" ", "\u00a0"))
        self.note.setText("     ".join(parts))
