"""The inside of a network during its run: weights, gradients, and the map."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from inkprop.gui.train.views.feature_map import FeatureMap
from inkprop.gui.train.views.plot import Plot
from inkprop.gui.train.views.timeline import Timeline
from inkprop.gui.train.views.weights import Weights
from inkprop.gui.widgets.building import column, label, panel, row
from inkprop.model.nn.history import History, accuracy_text
from inkprop.model.training.curve_charts import Plotted
from inkprop.model.training.experiments.experiment import View
from inkprop.model.training.watching.layer_charts import layer_charts
from inkprop.model.training.watching.recording import Recording
from inkprop.model.training.watching.snapshot import Snapshot


class Inside(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._view, self._hint = View.WEIGHTS, ""
        self._runs: Sequence[Plotted] = ()
        self._focus: Plotted | None = None
        self.weights, self.map, self.timeline = Weights(), FeatureMap(), Timeline()
        self.gradients, self.stuck = Plot("Gradient plot"), Plot("Dead units plot", is_second=True)
        self.hint = label(role="muted", wrap=True, scale=1.25)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note = label(role="muted", wrap=True)
        self._pages = {
            View.WEIGHTS: self.weights,
            View.GRADIENTS: panel(row((self.gradients, 3), (self.stuck, 2))),
            View.MAP: self.map,
        }
        self._stack = QStackedWidget()
        for page in (self.hint, *self._pages.values()):
            self._stack.addWidget(page)
        self.setLayout(column((self._stack, 1), self.timeline, self.note))
        self.timeline.moved.connect(self._redraw)

    def display(
        self, view: View, runs: Sequence[Plotted], focus: Plotted | None, hint: str
    ) -> None:
        """The hint is shown for as long as the run in focus has no snapshot."""
        if not (focus and self._focus and focus.name == self._focus.name):
            self.timeline.follow()
        self._view, self._runs, self._focus, self._hint = view, runs, focus, hint
        recordings = [run.recording for run in self._compared() if run.recording]
        longest = max((each.snapshots for each in recordings), key=len, default=())
        self.timeline.set_steps([snapshot.step for snapshot in longest])
        self._redraw()

    def _compared(self) -> list[Plotted]:
        """The gradients of networks with as many layers as the one in focus are drawn together."""
        focus = self._focus
        if not focus or not focus.recording:
            return []
        depth = len(focus.recording.weighted_layers)
        alike = [r for r in self._runs if r.recording and len(r.recording.weighted_layers) == depth]
        return alike if self._view == View.GRADIENTS and focus in alike else [focus]

    def _redraw(self) -> None:
        focus, step = self._focus, self.timeline.step
        recording = focus.recording if focus else None
        snapshot = recording and (recording.at(step) or next(iter(recording.snapshots), None))
        self._stack.setCurrentWidget(self._pages[self._view] if snapshot else self.hint)
        if not (focus and recording and snapshot):
            self.hint.setText(self._hint)
            self.timeline.caption.clear()
            self.note.clear()
            return
        if self._view == View.WEIGHTS:
            self.weights.display(snapshot)
        elif self._view == View.MAP:
            self.map.display(recording, snapshot)
        else:
            gradients, stuck = layer_charts(self._compared(), step)
            self.gradients.display(gradients)
            self.stuck.display(stuck, "" if stuck.x_names else "There are no hidden units.")
        right = _accuracy_at(focus.history, step) if len(self._compared()) == 1 else ""
        self.timeline.caption.setText(f"Step {step:,}" + (f": {right} right" if right else ""))
        note = _note(self._view, recording, snapshot)
        if len(recording.snapshots) == 1 and recording.is_complete and snapshot.step:
            note += " Earlier steps are kept only for the latest runs of this window."
        self.note.setText(note)


def _accuracy_at(history: History, step: int) -> str:
    accuracy = next((p.validation_accuracy for p in history.curve if p.step == step), None)
    return accuracy_text(accuracy, history.validation_count, decimals=1)


def _note(view: View, recording: Recording, snapshot: Snapshot) -> str:
    if view == View.WEIGHTS:
        return (
            f"Each tile is one filter or unit of the first layer, {recording.weighted_layers[0]}, "
            "with its own colour scale. Orange is positive and blue is negative. "
            f"The largest weight is {snapshot.largest_weight:.2g}."
        )
    if view == View.GRADIENTS:
        return (
            "A layer with a much smaller gradient than the others learns slowly. "
            "A dead or saturated unit passes almost no gradient back. "
            "A gradient of 0 is drawn at 1e-12."
        )
    part = "validation" if recording.on_validation else "training"
    return (
        f"{len(recording.samples)} {part} samples. Samples with similar values in the last hidden "
        "layer are close together (t-SNE). Move the mouse over one to see it."
    )
