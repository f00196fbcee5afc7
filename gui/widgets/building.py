"""Short ways to make the usual widgets. Text is always plain, as it may be a user's."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out: by itself, or with a stretch factor. None is empty space that stretches."""


def label(text: str = "", role: str = "", wrap: bool = False, scale: float = 1.0) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if scale != 1:
        font = widget.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        widget.setFont(font)
    return widget


def button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: action())
    return described(widget, text.replace("&", ""), tip)


def toggle(text: str, switch: Callable[[bool], object], tip: str = "") -> QPushButton:
    """A button that stays down until it is clicked again."""
    widget = QPushButton(text)
    widget.setCheckable(True)
    widget.toggled.connect(switch)
    return described(widget, text, tip)


def choice(name: str, options: Iterable[str] = (), tip: str = "", letters: int = 8) -> QComboBox:
    """Its width is for this number of letters, even if the options are longer."""
    widget = QComboBox(minimumContentsLength=letters)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.addItems(list(options))
    return described(widget, name, tip)


def described(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def row(*items: Item, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin)


def column(*items: Item, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin)


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*items: Item) -> QFrame:
    return panel(column(*items, margin=10), "card")


def _filled(layout: QBoxLayout, items: Iterable[Item], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(7)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout
