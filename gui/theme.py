"""Colours and the style sheet, light and dark."""

import re
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

CHOICES = ("System", "Light", "Dark")


class Colours(NamedTuple):
    window: str
    card: str
    text: str
    muted: str
    line: str
    accent: str
    on_accent: str
    warning: str
    tint: str
    unsure: str  # behind a value that should be checked
    checked: str  # behind one that the user has checked


LIGHT = Colours(
    "#f2f3f6",
    "#ffffff",
    "#1b2030",
    "#5d6577",
    "#d3d7e0",
    "#2361c9",
    "#ffffff",
    "#a85400",
    "#e2ebfb",
    "#ffe2b0",
    "#dff2e3",
)
DARK = Colours(
    "#191b21",
    "#242730",
    "#e9ebf1",
    "#a0a7b8",
    "#3d4250",
    "#6ea4ff",
    "#0d1526",
    "#f5ab4d",
    "#2b3a57",
    "#6a4613",
    "#21402f",
)

_SHEET = """
QPushButton {{ background: {card}; border: 1px solid {line}; border-radius: 6px; padding: 5px 9px }}
QPushButton:hover, QPushButton:checked {{ background: {tint} }}
QPushButton:focus {{ border-color: {accent} }}
QPushButton[role=primary] {{ background: {accent}; color: {on_accent}; font-weight: bold }}
QPushButton[role=primary]:focus {{ border-color: {text} }}
QPushButton[role=key] {{ padding: 5px 0; min-width: 26px }}
QPushButton:disabled {{ background: transparent; color: {muted}; border-style: dotted }}
QFrame[role=card] {{ background: {card}; border: 1px solid {line}; border-radius: 8px }}
QFrame[role=banner] {{ background: {tint}; border-radius: 6px }}
QLabel[role=muted] {{ color: {muted} }}
QLabel[role=warning] {{ color: {warning} }}
QLabel[role=heading] {{ font-weight: bold }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line} }}
QTabBar::tab {{ padding: 7px 16px; color: {muted}; border-bottom: 3px solid transparent }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent} }}
QTabBar::tab:hover, QTabBar::tab:focus {{ background: {tint} }}
QProgressBar {{ border: none; border-radius: 3px; background: {line}; max-height: 6px }}
QProgressBar::chunk {{ border-radius: 3px; background: {accent} }}
QHeaderView {{ background: {card} }}
QSplitter::handle {{ background: transparent }}
QHeaderView::section {{ background: {card}; color: {muted}; border: none; padding: 3px 6px }}
QTableView {{ border: 1px solid {line}; gridline-color: {window} }}
QTableCornerButton::section {{ background: {card}; border: none }}
QCheckBox::indicator:unchecked, QTableView::indicator:unchecked {{
    width: 11px; height: 11px; border: 1px solid {muted}; border-radius: 2px
}}
QScrollArea {{ border: none }}
"""


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(choice: str, scale: float) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "Dark" or (choice == "System" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    for colour, roles in (
        (chosen.card, (role.Base, role.AlternateBase, role.ToolTipBase)),
        (chosen.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    sheet = _SHEET.format(**chosen._asdict())
    sheet = re.sub(r"(\d+)px", lambda size: f"{round(int(size[1]) * scale)}px", sheet)
    if application.palette() != palette or application.styleSheet() != sheet:
        application.setPalette(palette)
        application.setStyleSheet(sheet)
