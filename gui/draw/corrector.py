"""Makes corrections, keeps them as samples for Teach, and lets Undo reverse both."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.draw.corrected import CorrectedLine, Correction, Item, corrected_line, retyped
from inkprop.gui.state.sample_list import SampleList
from inkprop.gui.widgets.actions import Change
from inkprop.gui.widgets.ink import Ink
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.formats import DIGITS
from inkprop.model.library import samples
from inkprop.model.library.samples import Kind

_Samples = dict[Path, Drawing | None]


class Corrector(QObject):
    changed = Signal()

    def __init__(self, ink: Ink, sample_list: SampleList) -> None:
        super().__init__(ink)
        self._ink, self._samples = ink, sample_list
        self.corrections: dict[int, Correction] = {}
        # A later correction of the same ink replaces the earlier sample.
        self._paths: dict[tuple[Kind, int], Path] = {}
        self._stored: _Samples = {}

    def is_kept(self, item: Item) -> bool:
        """Whether the item is in a sample on disk."""
        paths = (self._paths.get((kind, item.key)) for kind in Kind)
        return any(path and self._samples.get(path) for path in paths)

    def set_symbol(
        self, line: CorrectedLine, item: Item, text: str, classes: tuple[str, ...]
    ) -> None:
        """`text` is one of the model's `classes`, a sign, or empty for an extra symbol."""
        correction = (item.correction or Correction(""))._replace(text=text)
        strokes = item.symbol.strokes
        sample = Drawing(strokes, text) if text in classes and strokes else None
        of_sign = classes == DIGITS and not {text, item.symbol.text} <= set(DIGITS)
        own = {self._path(Kind.SYMBOL, [item]): sample}
        self._push(line, {item.key: correction}, own, keep_line=of_sign)

    def set_line(self, line: CorrectedLine, text: str) -> None:
        corrections = retyped(line.items, text)
        # Which ink belongs to a typed digit is a guess, so only the line is kept as a sample.
        outdated: _Samples = {
            self._path(Kind.SYMBOL, [item]): None
            for item in line.items
            if corrections[item.key].text != item.text
        }
        self._push(line, corrections, outdated, keep_line=True)

    def _push(
        self, line: CorrectedLine, new: dict[int, Correction], wanted: _Samples, keep_line: bool
    ) -> None:
        corrections = self.corrections | new
        path = self._path(Kind.LINE, line.items)
        if keep_line or self._stored.get(path):
            text = corrected_line(line.line, corrections, self._ink.drawing).text
            strokes = [stroke for item in line.items for stroke in item.symbol.strokes]
            wanted[path] = Drawing(strokes, text) if text and strokes else None
        before = partial(self._apply, self.corrections, {p: self._stored.get(p) for p in wanted})
        after = partial(self._apply, corrections, wanted)
        self._ink.history.push(Change("correction", after, before))

    def _path(self, kind: Kind, items: list[Item]) -> Path:
        keys = [(kind, item.key) for item in items]
        path = next(filter(None, map(self._paths.get, keys)), None) or samples.new_path(kind)
        self._paths |= dict.fromkeys(keys, path)
        return path

    def _apply(self, corrections: dict[int, Correction], wanted: _Samples) -> None:
        self.corrections = corrections
        for path, drawing in wanted.items():
            if drawing or self._stored.get(path):
                self._samples.store(path, drawing)
        self._stored |= wanted
        self.changed.emit()
