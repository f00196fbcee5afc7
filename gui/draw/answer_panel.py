"""Under the canvas: the text that was read, how sure the model is, and keys to correct it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from inkprop.gui.widgets.building import button, choice, column, described, label, panel, row
from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import Symbol


class AnswerPanel(QFrame):
    corrected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._text = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The answer")
        self._text.setFrameShape(QFrame.Shape.NoFrame)
        self._text.setFixedHeight(4 * self.fontMetrics().height() + 12)
        self._text.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.remark = label(role="muted", wrap=True)
        self.copy_button = button("Copy", self.copy, "Copy the answer")
        self.keys = {
            digit: button(digit, partial(self.corrected.emit, digit), f"It is a {digit}", "key")
            for digit in DIGITS
        }
        self._digit_keys = panel(row(*self.keys.values()))
        self._class_list = choice("The right class", letters=16)
        self._class_list.setPlaceholderText("Choose a class")
        self._class_list.textActivated.connect(self.corrected)
        self._classes: tuple[str, ...] = ()
        self._fixes = panel(
            row(label("Wrong? It is:", "muted"), self._digit_keys, self._class_list)
        )
        top = row((self._text, 3), (self.remark, 2), self.copy_button)
        self.setLayout(column(top, row(self._fixes, None), margin=10))

    @property
    def text(self) -> str:
        return self._text.toPlainText()

    def copy(self) -> None:
        if self.text:
            QGuiApplication.clipboard().setText(self.text)

    def offer(self, classes: tuple[str, ...]) -> None:
        if classes != self._classes:
            self._classes = classes
            self._digit_keys.setVisible(classes == DIGITS)
            self._class_list.setVisible(classes != DIGITS)
            self._class_list.clear()
            self._class_list.addItems(classes)

    def display(self, text: str, digit: Symbol | None, remark: str = "") -> None:
        if text != self.text:
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * (1.1 if "\n" in text or len(text) > 16 else 3.2))
            self._text.setFont(font)
            self._text.setPlainText(text)
        self.remark.setText(
            remark or (_verdict(digit) if digit else "The answer appears as you write.")
        )
        self.copy_button.setEnabled(bool(text))
        self._fixes.setEnabled(digit is not None)


def _verdict(digit: Symbol) -> str:
    second = f" It could also be {digit.second[0]} ({digit.second[1]:.0%})." if digit.second else ""
    if digit.unsure:
        return f"Not sure. The best guess is {digit.digit} ({digit.confidence:.0%}).{second}"
    return f"This is {digit.digit}, with {min(digit.confidence, 0.999):.1%} confidence.{second}"
