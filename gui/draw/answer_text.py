"""The answer in large type, with unsure numbers marked and the results of sums filled in."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QResizeEvent, QTextCharFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from inkprop.gui import theme
from inkprop.gui.draw.corrected import CorrectedLine
from inkprop.model.errors import InkpropError
from inkprop.model.reading.arithmetic import result_of

_LARGEST, _SMALLEST = 3.2, 1.1  # times the usual size of text


class Span(NamedTuple):
    text: str
    unsure: bool = False
    is_result: bool = False


def spans_of(line: CorrectedLine) -> tuple[list[Span], str]:
    """The line and its result, and the reason if a sum has no result."""
    spans: list[Span] = []
    space = False
    for item in line.items:
        space |= item.after_space
        if item.text:
            spans += [Span(" ")] * (space and bool(spans)) + [
                Span(item.text, item.in_unsure_number)
            ]
            space = False
    try:
        result = result_of(line.text)
    except InkpropError as error:
        return spans, f"No result: {error}."
    if result is not None:
        spans.append(Span(f" {result}" + " ?" * line.unsure, line.unsure, is_result=True))
    return spans, ""


class AnswerText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.spans: Sequence[Span] = ()
        self.setAccessibleName("The answer")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFixedHeight(4 * self.fontMetrics().height() + 16)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def display(self, spans: Sequence[Span]) -> None:
        if spans != self.spans:
            self.spans = spans
            unsure = any(span.unsure for span in spans)
            self.setAccessibleDescription("Not sure" if unsure else "")
            self._write()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._write()

    def _write(self) -> None:
        self.clear()
        cursor, colours, font = self.textCursor(), theme.colours(), self._fitting_font()
        cursor.beginEditBlock()
        for span in self.spans:
            style = QTextCharFormat()
            style.setFont(font)
            style.setForeground(QColor(colours.accent if span.is_result else colours.text))
            if span.unsure:
                style.setForeground(QColor(colours.warning))
                style.setBackground(QColor(colours.unsure))
                style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
            cursor.insertText(span.text, style)
        cursor.endEditBlock()

    def _fitting_font(self) -> QFont:
        font, room = self.font(), self.contentsRect().adjusted(0, 0, -30, -12)
        size = QFontMetricsF(font).size(0, "".join(span.text for span in self.spans) or " ")
        fit = min(room.width() / size.width() * 0.95, room.height() / size.height(), _LARGEST)
        font.setPointSizeF(font.pointSizeF() * max(fit, _SMALLEST))
        return font
