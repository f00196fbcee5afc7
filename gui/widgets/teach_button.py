"""The Teach button, which shows the number of samples, and then the progress."""

from PySide6.QtWidgets import QPushButton

from inkprop.gui.state.teacher import Teacher
from inkprop.gui.widgets.building import described
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet


class TeachButton(QPushButton):
    """It teaches the user's own samples, unless it is given a data set."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self._teacher = teacher
        self.clicked.connect(self._teach)
        teacher.changed.connect(self._update)
        teacher.progressed.connect(self._show_progress)
        self.set_data(None)

    def set_data(self, data: Dataset | LineSet | None) -> None:
        self._data = data
        samples = "your samples" if data is None else "all the samples of this data set"
        described(self, "Teach", f"Make copies of the models in use that have learned {samples}.")
        self._update()

    def _teach(self) -> None:
        if self._data is None:
            self._teacher.teach()
        else:
            self._teacher.teach_data(self._data)

    def _update(self) -> None:
        busy, count = self._teacher.busy, self._teacher.sample_count
        if busy:
            self.setText("Teaching…")
        elif self._data is not None:
            self.setText("Teach this data set")
        else:
            self.setText(f"Teach ({count})" if count else "Teach")
        self.setEnabled(not busy and (count > 0 or self._data is not None))

    def _show_progress(self, percent: int) -> None:
        self.setText(f"Teaching {percent}%")
