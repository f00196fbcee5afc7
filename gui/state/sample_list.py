"""The user's own handwriting samples."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.worker import Worker
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import cells, folders, samples
from inkprop.model.library.samples import Kind

_Found = dict[Kind, tuple[dict[Path, Drawing], list[str]]]


class CheckedCell(NamedTuple):
    """A sample from the Read page."""

    grey: Pixels
    label: str


class SampleList(QObject):
    changed = Signal()
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.drawings: dict[Kind, dict[Path, Drawing]] = {kind: {} for kind in Kind}
        self.cells: list[Path] = []  # their pictures are loaded only when they are needed
        self.cell_changes = 0  # counts up whenever this window stores or deletes a cell
        self._reported: set[str] = set()

    def count(self, label: str) -> int:
        return sum(drawing.label == label for drawing in self.drawings[Kind.SYMBOL].values())

    def get(self, path: Path) -> Drawing | None:
        return self.drawings[samples.kind_of(path)].get(path)

    def refresh(self) -> None:
        def load() -> tuple[_Found, list[Path]]:
            return {kind: samples.saved(kind) for kind in Kind}, cells.files()

        self._worker.submit("samples", load, lambda loaded: self._show(*loaded))

    def refresh_cells(self) -> None:
        self._worker.submit("cells", cells.files, self._cells_changed)

    def store_cell(self, path: Path, cell: CheckedCell | None) -> None:
        """None deletes it."""
        work = partial(cells.keep, path.stem, *cell) if cell else partial(cells.delete, path.stem)
        self._worker.submit(None, work)
        self.refresh_cells()

    def store(self, path: Path, drawing: Drawing | None) -> None:
        """Add or replace the sample at a path. None deletes it."""
        work = partial(samples.keep, drawing) if drawing else folders.delete
        self._worker.submit(None, partial(work, path), lambda _: self._stored(path, drawing))

    def _stored(self, path: Path, drawing: Drawing | None) -> None:
        kind = samples.kind_of(path)
        others = {other: each for other, each in self.drawings[kind].items() if other != path}
        self.drawings[kind] = (
            dict(sorted((others | {path: drawing}).items())) if drawing else others
        )
        self.changed.emit()

    def _cells_changed(self, paths: list[Path]) -> None:
        self.cells = paths
        self.cell_changes += 1
        self.changed.emit()

    def _show(self, found: _Found, cell_paths: list[Path]) -> None:
        self.cells = cell_paths
        self.drawings = {kind: drawings for kind, (drawings, _) in found.items()}
        self.changed.emit()
        problems = {problem for _, of_kind in found.values() for problem in of_kind}
        for problem in problems - self._reported:
            self.problem.emit(f"A sample could not be opened, and was left in place. {problem}")
        self._reported |= problems
