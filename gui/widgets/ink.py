"""Strokes as vectors, with undo and redo."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from inkprop.gui.widgets.actions import Change, action, undo_actions
from inkprop.model.arrays import Floats
from inkprop.model.ink.pen import evenly_spaced

_UNDO_LIMIT = 500


class Ink(QObject):
    """No array is changed once it is made, so `strokes` can go to another thread as it is."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.finished: tuple[Floats, ...] = ()
        self.revision = 0  # of `finished`
        self.drawing = 0  # another number for each drawing that begins on an empty canvas
        self._current: Floats | None = None  # the stroke that is being drawn
        self.history = QUndoStack(self, undoLimit=_UNDO_LIMIT)
        # A Mac's delete key sends Backspace.
        self._clear = action(self, "C&lear", self.clear, "Del", "Backspace")
        self._clear.setEnabled(False)
        self.actions = [*undo_actions(self.history, self), self._clear]

    @property
    def strokes(self) -> tuple[Floats, ...]:
        return self.finished if self._current is None else (*self.finished, self._current)

    @property
    def pen_is_down(self) -> bool:
        return self._current is not None

    def touch(self, point: tuple[float, float]) -> None:
        so_far = np.empty((0, 2)) if self._current is None else self._current
        if not self.strokes:
            self.drawing = self.revision
        if not len(so_far) or tuple(so_far[-1]) != point:
            self._current = np.vstack([so_far, point])
            self.changed.emit()

    def lift(self) -> None:
        if self.pen_is_down:
            self._edit("stroke", self.strokes)

    def cancel_stroke(self) -> None:
        if self.pen_is_down:
            self._show(self.finished, self.drawing)

    def erase(self, point: tuple[float, float], radius: float) -> None:
        """Remove each stroke that passes near a point."""
        kept = tuple(
            stroke
            for stroke in self.finished
            if np.hypot(*(evenly_spaced(stroke, radius / 2) - point).T).min() > radius
        )
        if len(kept) < len(self.finished):
            self._edit("erase", kept)

    def clear(self) -> None:
        if self.strokes:
            self._edit("clear", ())

    def _edit(self, name: str, strokes: tuple[Floats, ...]) -> None:
        before, after = (partial(self._show, s, self.drawing) for s in (self.finished, strokes))
        self.history.push(Change(name, after, before))

    def _show(self, strokes: tuple[Floats, ...], drawing: int) -> None:
        self.finished, self.drawing, self._current = strokes, drawing, None
        self.revision += 1
        self._clear.setEnabled(bool(strokes))
        self.changed.emit()
