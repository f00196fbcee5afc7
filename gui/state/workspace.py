"""The state that every page receives."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal

from inkprop.gui.state.data_choice import DataChoice
from inkprop.gui.state.model_list import UNSAVED, ModelList
from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.state.worker import Worker
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import folders, samples
from inkprop.model.nn.model import Model
from inkprop.model.training.teaching import labelled, teaching


class Specimen(NamedTuple):
    """A sample for the Inspect page."""

    image: Pixels
    label: str | None = None


class Workspace(QObject):
    problem = Signal(str)
    notice = Signal(str)
    specimen_offered = Signal(object, bool)  # a Specimen, and whether to show it now

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = QSettings(str(folders.home() / "settings.ini"), QSettings.Format.IniFormat)
        # Three lanes, so that neither the pen nor a save waits behind a large data set.
        self.quick, self.files, self.slow = self.workers = Worker(self), Worker(self), Worker(self)
        self.models = ModelList(self.files, self)
        self.samples = SampleList(self.files, self)
        self.data = DataChoice(self.slow, self)
        for source in (*self.workers, self.models, self.samples, self.data):
            source.problem.connect(self.problem)
        self.models.refresh(select=self.recall("model"))
        self.samples.refresh()
        self.data.recent = self.recall("recent_data").splitlines()

    @property
    def idle(self) -> bool:
        """Whether every job has been answered. The tests and benchmarks wait for this."""
        return all(worker.idle for worker in self.workers)

    def recall(self, key: str, default: str = "") -> str:
        value = self.settings.value(key, default)
        return value if isinstance(value, str) else default

    def remember(self, key: str, value: str) -> None:
        self.settings.setValue(key, value)

    def teach(self) -> None:
        """Add a copy of the current model that has learned the user's samples."""
        # Through the lane that saves samples, so that the very last one is among them.
        self.files.submit("teach", samples.saved, lambda found: self._teach([*found[0].values()]))

    def _teach(self, drawings: list[Drawing]) -> None:
        entry = self.models.current
        name = self.models.unused_name("My hand")

        def taught() -> Model:
            model = entry.load()
            lesson = teaching(model, labelled(drawings, model.classes))
            lesson.name = name
            for _ in lesson.progress():
                self.slow.check()
            return lesson.model()

        def adopt(model: Model) -> None:
            def failed(message: str) -> None:
                self.models.hold(model, UNSAVED)
                self.problem.emit(message)

            self.models.add(lambda: model, failed)
            self.notice.emit(f"“{name}” has learned your samples.")

        self.notice.emit(f"Teaching a copy of “{entry.about.name}”…")
        self.slow.submit("teach", taught, adopt)

    def close(self) -> None:
        for worker in self.workers:
            worker.close()
        self.remember("model", self.models.current.key)
        self.remember("recent_data", "\n".join(self.data.recent))
        self.settings.sync()
