"""The user's own handwriting samples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.worker import Worker
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import folders, samples


class SampleList(QObject):
    changed = Signal()
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.drawings: dict[Path, Drawing] = {}
        self._reported: set[str] = set()

    def refresh(self) -> None:
        self._worker.submit("samples", samples.saved, lambda found: self._show(*found))

    def keep(self, drawing: Drawing, path: Path) -> None:
        """Store a sample under a new path, or relabel the one at an old path."""
        self._worker.submit(
            None, partial(samples.keep, drawing, path), lambda _: self._put(path, drawing)
        )

    def delete(self, path: Path) -> None:
        self._worker.submit(None, partial(folders.delete, path), lambda _: self._put(path, None))

    def _put(self, path: Path, drawing: Drawing | None) -> None:
        if drawing:
            self.drawings[path] = drawing
        else:
            self.drawings.pop(path, None)
        self.changed.emit()

    def _show(self, drawings: dict[Path, Drawing], problems: list[str]) -> None:
        before, self.drawings = self.drawings, drawings
        if {p: d.label for p, d in before.items()} != {p: d.label for p, d in drawings.items()}:
            self.changed.emit()
        for problem in set(problems) - self._reported:
            self.problem.emit(f"A sample could not be opened, and was left in place. {problem}")
        self._reported.update(problems)
