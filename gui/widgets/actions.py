"""Commands that have a menu item and keys.

A page offers its commands with `page.addActions`. While the page is shown they fill the Edit
menu, and their keys take priority over those of the other menus.
"""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QUndoCommand, QUndoStack
from PySide6.QtWidgets import QPushButton

from inkprop.gui.widgets.building import button

Keys = QKeySequence.StandardKey


class Change(QUndoCommand):
    """Something that the user did. Pushing it on an undo stack does it."""

    def __init__(self, text: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__(text)
        self._do, self._undo = do, undo

    def redo(self) -> None:
        self._do()

    def undo(self) -> None:
        self._undo()


def action(parent: QObject, text: str, act: Callable[[], object], *keys: Keys | str) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: act())
    return _with_keys(made, *keys)


def separator(parent: QObject) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made


def undo_actions(stack: QUndoStack, parent: QObject) -> list[QAction]:
    """Undo and Redo. In a menu they also name the change."""
    undo, redo = stack.createUndoAction(parent, "&Undo"), stack.createRedoAction(parent, "&Redo")
    return [_with_keys(undo, Keys.Undo), _with_keys(redo, "Ctrl+Shift+Z", Keys.Redo)]


def action_button(command: QAction, tip: str = "") -> QPushButton:
    """A button that triggers the action, and is enabled when the action is."""
    made = button(command.text().replace("&", ""), command.trigger, tip)
    made.setEnabled(command.isEnabled())
    command.enabledChanged.connect(made.setEnabled)
    return made


def _with_keys(command: QAction, *keys: Keys | str) -> QAction:
    sequences: list[QKeySequence] = []
    for key in keys:
        named = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        sequences += [each for each in named if each not in sequences]  # Qt ignores a doubled key
    command.setShortcuts(sequences)
    return command
