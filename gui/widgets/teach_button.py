"""The Teach button, which shows the number of samples."""

from PySide6.QtWidgets import QPushButton

from inkprop.gui.state.teacher import Teacher
from inkprop.gui.widgets.building import described


class TeachButton(QPushButton):
    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        described(self, "Teach", "Make copies of the models in use that have learned your samples.")
        self._teacher = teacher
        self.clicked.connect(teacher.teach)
        teacher.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        busy, count = self._teacher.busy, self._teacher.sample_count
        self.setText("Teaching…" if busy else f"Teach ({count})" if count else "Teach")
        self.setEnabled(bool(count) and not busy)
