"""The Draw page."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QImage, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from inkprop.gui.draw.answer_panel import AnswerPanel
from inkprop.gui.draw.board import Board
from inkprop.gui.draw.guided_round import GuidedRound
from inkprop.gui.draw.opinions import Opinions
from inkprop.gui.draw.reading import Readers, Reading, picture_of
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.building import button, column, row
from inkprop.model.data.formats.picture_file import Picture
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.ink.box import Box
from inkprop.model.library import samples
from inkprop.model.reading.answer import Answer, Symbol

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.bmp *.gif *.tif *.tiff *.webp *.avif *.pgm *.ppm)"


def _ink_key(digit: Symbol) -> int:
    return hash(tuple(stroke.tobytes() for stroke in digit.strokes))


class DrawPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._readers = Readers()
        self.reading, self._selected = Reading(Answer()), -1
        self._corrections: dict[Box, str] = {}
        self._sample_paths: dict[int, Path] = {}  # by the hash of the ink
        self.board, self.answer, self.round = Board(), AnswerPanel(), GuidedRound()
        self.opinions = Opinions(workspace.models)
        self.ink = ink = self.board.ink
        self.undo = button("Undo", self.take_back)
        self.redo = button("Redo", ink.redo)
        self.eraser = button(
            "Erase", self._toggle_eraser, "Rub out strokes; so does the right button."
        )
        self.eraser.setCheckable(True)
        self.clear_button = button("Clear", self.clear, "Clear the canvas (Delete)")
        self.teach = button(
            "Teach", workspace.teach, "Make a copy of the model that knows your hand."
        )
        tools = row(
            *(self.undo, self.redo, self.eraser, self.clear_button),
            button("Open picture…", self.ask_for_picture, "Read a photo, a scan or a screenshot."),
            None,
            button("Guided round", self.begin_round, "Write each digit three times, to teach it."),
            self.teach,
        )
        main = column(tools, self.round, (self.board, 1), self.answer)
        self.setLayout(row((main, 1), self.opinions, margin=12))
        ink.changed.connect(self._ink_changed)
        self.board.digit_clicked.connect(self._select)
        self.answer.corrected.connect(self._correct)
        self.round.written.connect(self._keep_round_sample)
        self.round.completed.connect(workspace.teach)
        self.opinions.other.picked.connect(self._read)
        workspace.models.selected.connect(self._read)
        workspace.models.updated.connect(self._model_updated)
        workspace.samples.changed.connect(self._update_tools)
        workspace.samples.changed.connect(self._display)
        self._update_tools()
        self._show(self.reading)

    def warm_up(self) -> None:
        entries = self._workspace.models.current, self.opinions.other_entry
        self._workspace.quick.submit("warm-up", partial(self._readers.warm_up, *entries))

    def clear(self) -> None:
        """Put the picture away if there is one, and otherwise clear the ink."""
        self._workspace.files.cancel("picture")
        if self.board.picture:
            self._show_picture(None)
        else:
            self.ink.clear()
            self._read()

    def take_back(self) -> None:
        """Undo the last stroke, or the opening of a picture."""
        if self.board.picture:
            self.clear()
        else:
            self.ink.undo()

    def ask_for_picture(self) -> None:
        dialogs.open_file(self, "Open a picture", _PICTURES, self.open_picture)

    def open_picture(self, source: Path | QImage) -> None:
        def failed(message: str) -> None:
            self._display()
            self._workspace.problem.emit(message)

        self.answer.remark.setText("Opening the picture…")
        self._workspace.files.submit(
            "picture", partial(picture_of, source), self._show_picture, failed
        )

    def paste(self) -> None:
        if not self.receive(QGuiApplication.clipboard().mimeData()):
            self._workspace.notice.emit("There is no picture on the clipboard.")

    def receive(self, content: QMimeData | None) -> bool:
        """Open a pasted or dropped picture, if that is what it is."""
        files = (
            [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        )
        if files:
            self.open_picture(Path(files[0]))
            if len(files) > 1:
                self._workspace.notice.emit("This is the first. “inkprop read” reads many at once.")
        elif content and content.hasImage():
            self.open_picture(QImage(content.imageData()))
        else:
            return False
        return True

    def begin_round(self) -> None:
        self._show_picture(None)
        self.ink.clear()
        self.round.begin()
        self.board.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.round.submit()
        elif event.key() in steps and (count := len(self.reading.answer.digits)):
            self._select((self._selected + steps[event.key()]) % count)
        elif event.text() in self._workspace.models.current.about.classes:
            self._correct(event.text())
        else:
            super().keyPressEvent(event)

    def _show_picture(self, picture: Picture | None) -> None:
        self._workspace.quick.cancel("read")
        self.board.show_picture(picture)
        self._corrections.clear()
        self._show(Reading(Answer()))
        if picture:
            self.round.hide()
            self.answer.remark.setText("Reading…")
        self._update_tools()
        self._read()

    def _model_updated(self, key: str) -> None:
        if key == self.opinions.other.key:
            self._read()

    def _ink_changed(self) -> None:
        if self.board.picture:
            self._show_picture(None)
        self._update_tools()
        self._read()

    def _read(self) -> None:
        what = self.board.picture or self.ink.strokes
        if not what:
            self._workspace.quick.cancel("read")
            self._corrections.clear()
            self._show(Reading(Answer()))
        elif self.isVisible():
            entries = self._workspace.models.current, self.opinions.other_entry
            work = partial(self._readers.read, *entries, what)
            self._workspace.quick.submit("read", work, self._show, self._failed)

    def _failed(self, message: str) -> None:
        self._show(Reading(Answer()))
        self._workspace.problem.emit(message)

    def _show(self, reading: Reading) -> None:
        known = {digit.box for digit in self.reading.answer.digits}
        digits, self.reading = reading.answer.digits, reading
        fresh = [index for index, digit in enumerate(digits) if digit.box not in known]
        self._select(fresh[-1] if fresh else min(max(self._selected, 0), len(digits) - 1))

    def _select(self, index: int) -> None:
        self._selected = index
        self._display()
        if digit := self._digit():
            specimen = Specimen(digit.image, self._corrected(digit))
            self._workspace.specimen_offered.emit(specimen, False)

    def _display(self) -> None:
        digits, digit = self.reading.answer.digits, self._digit()
        text = "".join(each.before + (self._corrected(each) or each.digit) for each in digits)
        self.board.show_digits(digits, list(map(self._caption, digits)), self._selected)
        self.opinions.display(self.reading, self._selected)
        remark = "No digits found." if not digits and (self.board.picture or self.ink.dry) else ""
        if digit and (name := self._corrected(digit)):
            kept = self._sample_paths.get(_ink_key(digit)) in self._workspace.samples.drawings
            remark = f"Corrected to {name}" + (", and kept as a sample." if kept else ".")
        self.answer.offer(self._workspace.models.current.about.classes)
        self.answer.display(text, digit, remark)

    def _digit(self) -> Symbol | None:
        return self.reading.answer.digits[self._selected] if self._selected >= 0 else None

    def _corrected(self, digit: Symbol) -> str | None:
        return self._corrections.get(digit.box)

    def _caption(self, digit: Symbol) -> str:
        if name := self._corrected(digit):
            return f"{name} ✓"
        second = f" or {digit.second[0]}" if digit.second and not self.board.picture else ""
        return digit.digit + second + "?" * digit.unsure

    def _correct(self, name: str) -> None:
        if digit := self._digit():
            self._corrections[digit.box] = name
            if digit.strokes:  # a second thought about the same ink replaces the first sample
                path = self._sample_paths.setdefault(_ink_key(digit), samples.new_path())
                self._workspace.samples.keep(Drawing(digit.strokes, name), path)
            self._select(self._selected)

    def _keep_round_sample(self, name: str) -> None:
        self._workspace.samples.keep(Drawing(self.ink.strokes, name), samples.new_path())
        self.ink.clear()

    def _toggle_eraser(self) -> None:
        self.board.erasing = self.eraser.isChecked()

    def _update_tools(self) -> None:
        self.undo.setEnabled(self.ink.can_undo or bool(self.board.picture))
        self.redo.setEnabled(self.ink.can_redo)
        self.clear_button.setEnabled(bool(self.ink.strokes or self.board.picture))
        self.round.next.setEnabled(any(len(stroke) > 1 for stroke in self.ink.strokes))
        count = len(self._workspace.samples.drawings)
        self.teach.setText(f"Teach ({count})" if count else "Teach")
        self.teach.setEnabled(bool(count))
