"""Formats formulas as rich text. `nn.formulas` describes their markup."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel

from inkprop.gui import theme
from inkprop.model.inspection.workings import Working

SERIF = "'Cambria Math', Cambria, 'STIX Two Text', 'Times New Roman', 'DejaVu Serif', serif"
_TOKEN = re.compile(r"[_^]\{|\[[^\]]*\]|[A-Za-z]+|.", re.DOTALL)
_TAGS = {"_{": "sub", "^{": "sup"}


def rich(text: str, formula: bool = True) -> str:
    """As HTML, with all of the text escaped. In a formula, single letters are variables."""
    colours, parts, open_tags = theme.colours(), [], []
    marks = {
        "⟦": f'<b style="color: {colours.accent}; background: {colours.tint}">',
        "⟪": f'<b style="color: {colours.accent}">',
        "⟧": "</b>",
        "⟫": "</b>",
        "\n": "<br>",
    }
    for token in _TOKEN.findall(text):
        escaped = html.escape(token)
        if token in _TAGS:
            open_tags.append(_TAGS[token])
            parts.append(f"<{open_tags[-1]}>")
        elif token == "}" and open_tags:
            parts.append(f"</{open_tags.pop()}>")
        elif formula and token.startswith("[") and len(token) > 1:
            parts.append(f'<small style="color: {colours.muted}">{escaped}</small>')
        elif formula and len(token) == 1 and token.isalpha() and token != "Σ":
            parts.append(f"<i>{escaped}</i>")
        else:
            parts.append(marks.get(token, escaped))
    body = "".join(parts)
    return f'<span style="font-family: {SERIF}">{body}</span>' if formula else body


class RichLabel(QLabel):
    """Its HTML holds colours, so it is made again when the theme changes."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def html(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        self.setText(self.html())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.text():
            self.refresh()


class WorkingsView(RichLabel):
    """A row for each working, with its formula and its numbers, and a sentence below."""

    def __init__(self) -> None:
        super().__init__("The formula, and the same with numbers")
        self.workings: Sequence[Working] = ()
        self.sentence = ""

    def display(self, workings: Sequence[Working], sentence: str) -> None:
        self.workings, self.sentence = workings, sentence
        self.refresh()

    def html(self) -> str:
        muted, size = theme.colours().muted, "large" if len(self.workings) < 4 else "medium"
        rows = "".join(
            f'<tr><td valign="middle" style="color: {muted}; white-space: nowrap">'
            f"{html.escape(each.subject[:24])}</td>"
            f'<td valign="middle" style="font-size: {size}; white-space: pre; padding: 1px 16px">'
            f"{rich(each.formula[:120])}</td>"
            f'<td valign="middle" style="font-size: {size}">{rich(each.numbers)}</td></tr>'
            for each in self.workings
        )
        sentence = rich(self.sentence, formula=False)
        return f'<table>{rows}</table><p style="margin-top: 6px">{sentence}</p>'
