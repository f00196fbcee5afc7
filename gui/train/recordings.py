"""The recordings of the latest runs. They stay in memory only."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.model_entry import Entry
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.run_data import RunData
from inkprop.model.nn.history import History
from inkprop.model.training.checks import history_of
from inkprop.model.training.training_data import training_data
from inkprop.model.training.watching.recording import Recording

_MOST_RECORDINGS = 12


class Recordings(QObject):
    changed = Signal()  # there are more snapshots

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._data, self._worker = workspace.data, workspace.new_worker()
        # By the run's time and step, which stay the same when it is saved or renamed.
        self._recordings: dict[tuple[float, int], Recording] = {}
        self._asked: tuple[str, object] | None = None
        self.problem = ""  # why the last one that was asked for could not be made

    def of(self, history: History | None) -> Recording | None:
        return self._recordings.get((history.seconds, history.step)) if history else None

    def add(self, history: History, recording: Recording) -> None:
        """The copies that still wait are measured in the background."""
        self._recordings[history.seconds, history.step] = recording
        self._recordings = dict(list(self._recordings.items())[-_MOST_RECORDINGS:])
        self._measure(recording)

    def ask_for(self, entry: Entry) -> None:
        """A model that has no recording gets one with a single snapshot, of its final state."""
        history, data = entry.about.history, RunData(self._data)
        if not history or self.of(history) or self._asked == (entry.key, self._data.dataset):
            return
        self._asked, self.problem = (entry.key, self._data.dataset), ""

        def record() -> Recording:
            model = entry.load()
            dataset = data.open(model, self._worker.check)
            recording = Recording(model.network, training_data(history_of(model).settings, dataset))
            recording.add(history.step, model.network)
            return recording

        self._worker.submit("record", record, partial(self.add, history), self._failed)

    def _measure(self, recording: Recording, _: object = None) -> None:
        self.changed.emit()
        if not recording.is_complete:
            self._worker.submit(
                recording, recording.measure_next, partial(self._measure, recording)
            )

    def _failed(self, message: str) -> None:
        self.problem = message
        self.changed.emit()
