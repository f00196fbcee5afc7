"""Under the canvas: the text that was read, how sure it is, and the ways to correct it."""

from collections.abc import Sequence

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFrame

from inkprop.gui.draw.answer_text import AnswerText, Span, spans_of
from inkprop.gui.draw.corrected import CorrectedLine, Item
from inkprop.gui.draw.correction_keys import CorrectionKeys
from inkprop.gui.widgets.actions import Keys, action, action_button
from inkprop.gui.widgets.building import column, label, row
from inkprop.model.formats import UNKNOWN


class AnswerPanel(QFrame):
    def __init__(self, retype: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.text = ""  # without the results of sums
        self.large, self.corrections = AnswerText(), CorrectionKeys()
        self.remark = label(role="muted", wrap=True)
        self.remark.setFixedHeight(self.large.maximumHeight())
        self.copy = action(self, "&Copy", self._copy, Keys.Copy)
        buttons = column(
            action_button(self.copy, "Copy the answer."),
            action_button(
                retype, "Type the correct text, if a symbol or a space is missing (Enter)."
            ),
        )
        top = row((self.large, 5), (self.remark, 3), buttons)
        self.setLayout(column(top, self.corrections, margin=10))

    def display(self, lines: Sequence[CorrectedLine], item: Item | None, remark: str = "") -> None:
        """`item` is the chosen symbol."""
        self.text = "\n".join(filter(None, (line.text for line in lines)))
        spans: list[Span] = []
        no_result = ""
        for of_line, reason in map(spans_of, lines):
            spans += [Span("\n")] * bool(spans and of_line) + of_line
            no_result = reason or no_result
        self.large.display(spans)
        unsure = any(line.unsure for line in lines)
        self.remark.setText(no_result or remark or _confidence_text(item, unsure))
        self.copy.setEnabled(bool(self.text))
        self.corrections.setEnabled(item is not None)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.large.toPlainText())


def _confidence_text(item: Item | None, any_unsure: bool) -> str:
    if item is None:
        return "The answer appears as you write."
    symbol = item.symbol
    if symbol.text == UNKNOWN:
        return "Not sure. This does not look like a digit or a sign."
    second = ""
    if symbol.second:
        name = "something else" if symbol.second[0] == UNKNOWN else f"“{symbol.second[0]}”"
        second = f" It could also be {name} ({symbol.second[1]:.0%})."
    if symbol.unsure:
        return f"Not sure. The best guess is “{symbol.text}” ({symbol.confidence:.0%}).{second}"
    if any_unsure:
        return "Not sure. Please check the marked text."
    return f"This is “{symbol.text}”, with {min(symbol.confidence, 0.999):.1%} confidence.{second}"
