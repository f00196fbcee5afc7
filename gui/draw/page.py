"""The Draw page."""

import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from inkprop.gui.draw.answer_panel import AnswerPanel
from inkprop.gui.draw.belief_view import BeliefView
from inkprop.gui.draw.board import HINT, Board
from inkprop.gui.draw.comparison import ModelComparison
from inkprop.gui.draw.corrected import CorrectedLine, Item, corrected
from inkprop.gui.draw.correction_keys import SIGNS
from inkprop.gui.draw.corrector import Corrector
from inkprop.gui.draw.guided_round import GuidedRound
from inkprop.gui.draw.own_classes import ask_for_classes
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.widgets.actions import action, action_button, separator
from inkprop.gui.widgets.building import button, column, row, toggle
from inkprop.gui.widgets.line_entry import ask_for_line, typed_symbols
from inkprop.gui.widgets.teach_button import TeachButton
from inkprop.model.arrays import Strokes
from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import Answer

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader

_ROUND_REPEATS = 3
_STEPS = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}


class DrawPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._read_answer, self._classes = Answer(), DIGITS
        self._items: list[tuple[CorrectedLine, Item]] = []
        self._selected = -1
        self.board, self.belief = Board(), BeliefView()
        self.ink = ink = self.board.ink
        self._corrector = Corrector(ink, workspace.samples)
        self.retype = action(self, "&Edit line…", self._ask_for_line)
        self.answer, self.comparison = AnswerPanel(self.retype), ModelComparison(workspace)
        self.round = GuidedRound(ink, workspace.samples)
        remove = partial(self._correct, "")
        self.remove = action(self, "Remove &symbol", remove, "Shift+Backspace", "Shift+Del")
        self.addActions([*ink.actions, separator(self), self.answer.copy, self.retype, self.remove])
        self.undo, self.redo, self.clear = map(action_button, ink.actions)
        erase = partial(setattr, self.board, "erasing")
        self.eraser = toggle("Erase", erase, "Erase strokes. The right mouse button does too.")
        self.show_belief = toggle(
            "Line network", self.belief.setVisible, "Show how the symbols are found in the line."
        )
        self.teach = TeachButton(workspace.teacher)
        tools = row(
            *(self.undo, self.redo, self.eraser, self.clear, self.show_belief, None),
            button("Own classes…", self.begin_own_classes, "Train on your own shapes or letters."),
            button("Guided round", self.begin_round, "Draw each class three times, for Teach."),
            self.teach,
        )
        main = column(tools, self.round, (self.board, 1), self.belief, self.answer)
        self.setLayout(row((main, 1), self.comparison, margin=12))
        self.belief.hide()
        self.setFocusProxy(self.board)
        for each in self.findChildren(QPushButton):  # the canvas keeps the focus after a click
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        ink.changed.connect(self._read)
        self.round.changed.connect(self._read)
        self.board.symbol_clicked.connect(self._select)
        self.answer.corrections.corrected.connect(self._correct)
        self._corrector.changed.connect(self._display)
        workspace.models.selected.connect(self._read)
        workspace.samples.changed.connect(self._display)
        self._read()

    def warm_up(self) -> None:
        """Load the models and scipy.signal before the first stroke needs them."""
        reader, other = self._workspace.models.reader(), self.comparison.other_entry
        self._workspace.quick.submit("warm-up", partial(_warm_up, reader, other.load))

    def begin_round(self) -> None:
        classes = self._workspace.models.current.about.classes
        self.round.begin(classes * _ROUND_REPEATS, self._workspace.teacher.teach)
        self.board.setFocus()

    def begin_own_classes(self) -> None:
        self.board.setFocus()
        ask_for_classes(self, self._workspace, self.round)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_shortcut = event.modifiers() == Qt.KeyboardModifier.ControlModifier
        typed = "" if is_shortcut else event.text()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.round.submit if self.round.asked else self.retype.trigger)()
        elif event.key() in _STEPS and self._items:
            self._select((self._selected + _STEPS[event.key()]) % len(self._items))
        elif typed in self._classes:
            self._correct(typed)
        elif self._classes == DIGITS and typed_symbols(typed) in SIGNS:
            self._correct(typed_symbols(typed))
        else:
            super().keyPressEvent(event)

    def _hint(self) -> str:
        if self.round.asked:
            return "Draw it here."
        is_for_digits = self._workspace.models.current.about.classes == DIGITS
        return HINT if is_for_digits else "Draw one of the model's classes, or several in a row."

    def _collects_new_class(self) -> bool:
        """The model in use cannot know such a drawing, so its answer would only distract."""
        return self.round.asked not in (None, *self._workspace.models.current.about.classes)

    def _read(self) -> None:
        models, strokes = self._workspace.models, self.ink.strokes
        self.board.hint = self._hint()
        show = partial(self._show, models.current.about.classes)
        if not strokes or self._collects_new_class():
            self._workspace.quick.cancel("read")
            show(Answer())
        elif self.isVisible():
            work = partial(_read, models.reader(), strokes, quick=self.ink.pen_is_down)
            self._workspace.quick.submit("read", work, show, self._failed)

    def _failed(self, message: str) -> None:
        self._show(self._classes, Answer())
        self._workspace.problem.emit(message)

    def _show(self, classes: tuple[str, ...], answer: Answer) -> None:
        """The symbol that was drawn last becomes the chosen one."""
        known = {symbol.box for symbol in self._read_answer.digits}
        self._read_answer, self._classes = answer, classes
        new = [index for index, symbol in enumerate(answer.digits) if symbol.box not in known]
        self.answer.corrections.offer(classes)
        self._select(new[-1] if new else max(self._selected, 0))

    def _select(self, index: int) -> None:
        symbols = self._read_answer.digits
        self._selected = min(index, len(symbols) - 1)
        self._display()
        digit = self._digit()
        self.comparison.display(digit.symbol if digit else None, self._classes)
        self.answer.corrections.show_signs(bool(symbols) and symbols[self._selected].text in SIGNS)

    def _display(self) -> None:
        lines = corrected(self._read_answer, self._corrector.corrections, self.ink.drawing)
        self._items = [(line, item) for line in lines for item in line.items]
        line, item = self._items[self._selected] if self._items else (None, None)
        remark = "Nothing was recognised." if not item and self.ink.finished else ""
        if self._collects_new_class():
            remark = "There will be answers once the new model is trained."
        if item and item.correction:
            kept = ", and kept as a sample" if self._corrector.is_kept(item) else ""
            done = "Confirmed as" if item.text == item.symbol.text else "Corrected to"
            remark = (f"{done} “{item.text}”" if item.text else "Removed") + f"{kept}."
        self.board.show_symbols(lines, self._selected)
        self.belief.display(line.line.belief if line else None)
        self.answer.display(lines, item, remark)
        self.remove.setEnabled(item is not None)
        self.retype.setEnabled(item is not None and self._classes == DIGITS)
        if (digit := self._digit()) and digit.symbol.image is not None and self.isVisible():
            label = digit.text if digit.correction and digit.text in self._classes else None
            self._workspace.specimen_offered.emit(Specimen(digit.symbol.image, label), False)

    def _digit(self) -> Item | None:
        """The chosen symbol or, if that is a sign, the last digit before it."""
        earlier = (item for _, item in reversed(self._items[: self._selected + 1]))
        return next((item for item in earlier if item.symbol.image is not None), None)

    def _correct(self, text: str) -> None:
        if self._items:
            self._corrector.set_symbol(*self._items[self._selected], text, self._classes)

    def _ask_for_line(self) -> None:
        line, _ = self._items[self._selected]
        ask_for_line(self, line.text, partial(self._corrector.set_line, line))


def _read(reader: Callable[[], "Reader"], strokes: Strokes, quick: bool) -> Answer:
    return reader().read_strokes(strokes, quick=quick)


def _warm_up(reader: Callable[[], "Reader"], load_other: Callable[[], object]) -> None:
    reader().read_strokes([np.array([[0.0, 0], [0, 9]])])
    load_other()
    gc.freeze()  # or each full collection would check all of scipy's objects, and stall the window
