"""Typing the text of a line."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from inkprop.gui.widgets import dialogs
from inkprop.model.formats import SYMBOLS

KEYBOARD = str.maketrans("*xXd−", "×××÷-")  # for the signs that a keyboard lacks


def ask_for_line(
    parent: QWidget, text: str, use: Callable[[str], object], refuse: Callable[[str], object]
) -> None:
    def typed(answer: str) -> None:
        line = " ".join(answer.translate(KEYBOARD).split())
        if others := [each for each in line if each not in (*SYMBOLS, " ")]:
            refuse(f"A line cannot hold “{others[0]}”. The symbols are {' '.join(SYMBOLS)}")
        else:
            use(line)

    dialogs.ask_text(parent, "The right text (type x for × and d for ÷):", text, typed)
