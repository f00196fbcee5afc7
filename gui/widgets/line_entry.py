"""Typing the text of a line."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from inkprop.gui.widgets import dialogs
from inkprop.model.data.formats.label_text import as_symbols


def typed_symbols(text: str) -> str:
    """A keyboard has no × or ÷, so x and d stand for them. Other letters become `?`."""
    return as_symbols(re.sub("(?<![a-zA-Z])d(?![a-zA-Z])", "÷", text))


def ask_for_line(parent: QWidget, text: str, use: Callable[[str], object]) -> None:
    prompt = "The correct text. Type x for ×, d for ÷, and ? for a word."
    dialogs.ask_text(parent, prompt, text, lambda typed: use(typed_symbols(typed)))
