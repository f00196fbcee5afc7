"""Strokes as vectors, with undo and redo."""

from collections import deque

import numpy as np
from PySide6.QtCore import QObject, Signal

from inkprop.model.arrays import Floats
from inkprop.model.ink.pen import evenly_spaced

_REMEMBERED = 200


class Ink(QObject):
    """No array is changed once it is made, so `strokes` can go to another thread as it is."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dry: tuple[Floats, ...] = ()
        self.revision = 0  # of `dry`
        self._wet: Floats | None = None
        self._past: deque[tuple[Floats, ...]] = deque(maxlen=_REMEMBERED)
        self._future: list[tuple[Floats, ...]] = []

    @property
    def strokes(self) -> tuple[Floats, ...]:
        return self.dry if self._wet is None else (*self.dry, self._wet)

    @property
    def is_wet(self) -> bool:
        """Whether the pen is down."""
        return self._wet is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def touch(self, point: tuple[float, float]) -> None:
        if self._wet is None or tuple(self._wet[-1]) != point:
            self._wet = np.array([point]) if self._wet is None else np.vstack([self._wet, point])
            self.changed.emit()

    def lift(self) -> None:
        if self._wet is not None:
            self._edit(self.strokes)

    def discard_wet(self) -> None:
        if self.is_wet:
            self._show(self.dry)

    def erase(self, point: tuple[float, float], radius: float) -> None:
        """Remove each stroke that passes near a point."""
        kept = tuple(
            stroke
            for stroke in self.dry
            if np.hypot(*(evenly_spaced(stroke, radius / 2) - point).T).min() > radius
        )
        if len(kept) < len(self.dry):
            self._edit(kept)

    def clear(self) -> None:
        if self.strokes:
            self._edit(())

    def undo(self) -> None:
        if self._past:
            self._future.append(self.dry)
            self._show(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.dry)
            self._show(self._future.pop())

    def _edit(self, strokes: tuple[Floats, ...]) -> None:
        self._past.append(self.dry)
        self._future.clear()
        self._show(strokes)

    def _show(self, strokes: tuple[Floats, ...]) -> None:
        self.dry, self._wet = strokes, None
        self.revision += 1
        self.changed.emit()
