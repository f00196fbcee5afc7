"""A round that asks for one symbol after another, and keeps each drawing as a sample."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.widgets.actions import Change
from inkprop.gui.widgets.building import button, label, row
from inkprop.gui.widgets.ink import Ink
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import samples


class _Round(NamedTuple):
    asked: Sequence[str]
    at_end: Callable[[], object]
    done: int = 0


_NO_ROUND = _Round((), lambda: None)


class GuidedRound(QFrame):
    changed = Signal()  # `asked` is another class

    def __init__(self, ink: Ink, sample_list: SampleList) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._ink, self._samples = ink, sample_list
        self._round = _NO_ROUND
        self.prompt, self._count = label(role="heading", scale=1.5), label(role="muted")
        self._count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.next = button("Next", self.submit, "Keep this sample (Enter)", "primary")
        stop = button("Stop", self._stop, "The samples so far are kept.")
        self.setLayout(row(self.prompt, (self._count, 1), self.next, stop, margin=8))
        ink.changed.connect(self._ink_changed)
        self._ink_changed()
        self.hide()

    @property
    def asked(self) -> str | None:
        """The class to draw now, if a round is in progress."""
        return next(iter(self._round.asked[self._round.done :]), None)

    def begin(self, asked: Sequence[str], at_end: Callable[[], object]) -> None:
        self._ink.clear()
        self._show(_Round(asked, at_end))
        if not asked:
            at_end()

    def submit(self) -> None:
        """Keep the drawing. Undo deletes the sample, and brings back its ink and its question."""
        if not self.asked or not self.next.isEnabled():
            return
        before, path, history = self._round, samples.new_path(), self._ink.history
        after = before._replace(done=before.done + 1)
        drawing = Drawing(self._ink.strokes, self.asked)
        history.beginMacro("sample")
        keep = partial(self._store, path, drawing, after)
        history.push(Change("", keep, partial(self._store, path, None, before)))
        self._ink.clear()
        history.endMacro()
        if after.done == len(after.asked):
            after.at_end()

    def _stop(self) -> None:
        self._show(_NO_ROUND)

    def _store(self, path: Path, drawing: Drawing | None, round_: _Round) -> None:
        self._samples.store(path, drawing)
        self._show(round_)

    def _show(self, round_: _Round) -> None:
        self._round, asked, done = round_, round_.asked, round_.done
        self.setVisible(done < len(asked))
        if done < len(asked):
            self.prompt.setText(f"Draw “{asked[done][:20]}”")
            self._count.setText(f"in your usual way, then press Enter ({done + 1} of {len(asked)})")
        self.changed.emit()

    def _ink_changed(self) -> None:
        self.next.setEnabled(any(len(stroke) > 1 for stroke in self._ink.strokes))
