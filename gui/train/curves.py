"""Accuracy and loss of several runs, overlaid."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.plot import Plot
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.building import button, choice, column, described, label, panel, row
from inkprop.model.nn.history import History, Point
from inkprop.model.storage import write_atomically
from inkprop.model.training.curve import curves_csv as as_csv

_FLOOR = 1e-4  # a log scale has no place for zero


class Shown(NamedTuple):
    key: str
    name: str
    history: History
    colour: str


class Curves(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._runs: Sequence[Shown] = ()
        self._drawn: dict[tuple[str, str], object] = {}
        self.accuracy, self.loss = Plot("Accuracy plot"), Plot("Loss plot", legend_corner=(-4, 4))
        self.axis = choice("Horizontal axis", ("Steps", "Seconds"))
        self.log = described(
            QCheckBox("Log scale"), "Log scale", "Shows error rather than accuracy."
        )
        self.readout = label(role="muted", wrap=True)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self._exports = [
            button(
                "Save PNG…",
                lambda: dialogs.save_file(self, "Save the plot", "curves.png", self.save_png),
            ),
            button(
                "Save CSV…",
                lambda: dialogs.save_file(self, "Save the numbers", "curves.csv", self.save_csv),
            ),
        ]
        self._plots = panel(row(self.accuracy, self.loss))
        key = label("Bold: validation. Faint: training.", "muted")
        tools = row(self.axis, self.log, key, None, *self._exports)
        self.setLayout(column(tools, (self._plots, 1), self.readout))
        self.axis.currentIndexChanged.connect(self._redraw)
        self.log.toggled.connect(self._redraw)
        for plot in (self.accuracy, self.loss):
            plot.pointed.connect(self._read_out)

    def display(self, runs: Sequence[Shown]) -> None:
        if bool(runs) != bool(self._runs) or not runs:
            self.readout.setText(
                "Point at a curve to read its values. Drag to pan, and scroll to zoom."
                if runs
                else "Press Start, and the curves appear here as the network learns."
            )
        self._runs = runs
        for export in self._exports:
            export.setEnabled(bool(runs))
        if self.isVisible():
            self._redraw()

    def save_png(self, path: Path) -> None:
        buffer = QBuffer()
        self._plots.grab().save(buffer, "PNG")
        self._write(path, bytes(buffer.data().data()))

    def save_csv(self, path: Path) -> None:
        self._write(
            path, as_csv([(run.name, run.history) for run in self._runs]).encode("utf-8-sig")
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def _write(self, path: Path, content: bytes) -> None:
        saved = self._workspace.notice.emit
        self._workspace.files.submit(
            None, lambda: write_atomically(path, content), lambda _: saved(f"Saved {path}")
        )

    def _x(self, point: Point) -> float:
        return point.seconds if self.axis.currentIndex() else point.step

    def _redraw(self) -> None:
        log, x_name = self.log.isChecked(), self.axis.currentText()
        self.accuracy.set_axes(x_name, "Error (%)" if log else "Accuracy (%)", log)
        self.loss.set_axes(x_name, "Loss", log)
        drawn: dict[tuple[str, str], object] = {}
        for run in self._runs:
            drawn[run.key, run.colour] = state = (run.history.curve, log, x_name)
            if self._drawn.get((run.key, run.colour)) != state:
                self._draw(run, log)
        self._drawn = drawn
        marks = {
            (change.seconds if self.axis.currentIndex() else change.step, change.text): run.colour
            for run in self._runs
            for change in run.history.changes[-20:]
        }
        for plot in (self.accuracy, self.loss):
            plot.keep_only((*key, style) for key in drawn for style in ("bold", "faint"))
            plot.mark(marks)
        self.loss.name_curves([((run.key, run.colour, "bold"), run.name) for run in self._runs])

    def _draw(self, run: Shown, log: bool) -> None:
        training = [(self._x(p), p.accuracy, p.loss) for p in run.history.curve]
        validation = [
            (self._x(p), p.validation_accuracy, p.validation_loss)
            for p in run.history.curve
            if p.validation_accuracy is not None and p.validation_loss is not None
        ]
        for style, points in (("faint", training), ("bold", validation)):
            key, x = (run.key, run.colour, style), [x for x, _, _ in points]
            shares = [100 * (max(1 - right, _FLOOR) if log else right) for _, right, _ in points]
            self.accuracy.draw(key, x, shares, run.colour, style)
            self.loss.draw(key, x, [max(loss, _FLOOR) for *_, loss in points], run.colour, style)

    def _read_out(self, x: float) -> None:
        lines = []
        for run in reversed(self._runs):
            curve = run.history.curve
            if curve and (x <= 1.05 * self._x(curve[-1]) or len(self._runs) == 1):
                checked = [p for p in curve if p.validation_accuracy is not None] or curve
                point = min(checked, key=lambda p: abs(self._x(p) - x))
                validation = (
                    ""
                    if point.validation_accuracy is None
                    else f"validation {point.validation_accuracy:.1%}, "
                )
                lines.append(
                    f"{run.name[:24]} at step {point.step:,}: {validation}"
                    f"training {point.accuracy:.1%}, loss {point.loss:.3f}".replace(" ", "\u00a0")
                )
        self.readout.setText("     ".join(lines))
