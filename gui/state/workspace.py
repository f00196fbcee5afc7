"""The state that every page receives."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal

from inkprop.gui.state.data_choice import DataChoice
from inkprop.gui.state.model_entry import Role
from inkprop.gui.state.model_list import ModelList
from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.state.teacher import Teacher
from inkprop.gui.state.worker import Worker
from inkprop.model.arrays import Pixels
from inkprop.model.library import folders


class Specimen(NamedTuple):
    """A sample for the Inspect page."""

    image: Pixels
    label: str | None = None


class Workspace(QObject):
    problem = Signal(str)
    notice = Signal(str)
    specimen_offered = Signal(object, bool)  # a Specimen, and whether to show it now
    code_loaded = Signal()  # there may be new kinds of layer, or new optimisers
    training_wanted = Signal(str)  # on the data set at this path

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = QSettings(str(folders.home() / "settings.ini"), QSettings.Format.IniFormat)
        self.workers: list[Worker] = []
        # Separate threads, so that drawing and saving do not wait for a large data set.
        self.quick, self.files, self.slow = (self.new_worker() for _ in range(3))
        self.models = ModelList(self.files, self)
        self.samples = SampleList(self.files, self)
        self.data = DataChoice(self.slow, self)
        self.teacher = Teacher(self.new_worker(), self.files, self.models, self.samples)
        self.teacher.notice.connect(self.notice)
        for source in (self.models, self.samples, self.data, self.teacher):
            source.problem.connect(self.problem)
        for role in (Role.LINES, Role.SYMBOLS):
            self.models.refresh(select=self.recall(role))
        self.samples.refresh()
        self.data.recent = self.recall("recent_data").splitlines()

    @property
    def idle(self) -> bool:
        """Whether every job is done. The tests and benchmarks wait for this."""
        return all(worker.idle for worker in self.workers)

    def new_worker(self) -> Worker:
        """Its problems are shown to the user, and it ends with the window."""
        self.workers.append(worker := Worker(self))
        worker.problem.connect(self.problem)
        return worker

    def recall(self, key: str, default: str = "") -> str:
        value = self.settings.value(key, default)
        return value if isinstance(value, str) else default

    def remember(self, key: str, value: str) -> None:
        self.settings.setValue(key, value)

    def close(self) -> None:
        for worker in reversed(self.workers):  # the later ones may still need `files`
            worker.close()
        for role, key in self.models.in_use.items():
            self.remember(role, str(self.teacher.not_yet_listed.get(role, key)))
        self.remember("recent_data", "\n".join(self.data.recent))
        self.settings.sync()
