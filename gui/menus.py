"""The menu bar. Its Edit menu holds the actions of the current page."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

EDIT = "&Edit"


class MenuBar(QMenuBar):
    def __init__(self, menus: Mapping[str, Sequence[QAction | QMenu | None]]) -> None:
        """None is a separator."""
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        for title, items in menus.items():
            self.menus[title] = menu = self.addMenu(title)
            for item in items:
                if isinstance(item, QMenu):
                    menu.addMenu(item)
                elif item:
                    menu.addAction(item)
                else:
                    menu.addSeparator()
        actions = [item for items in menus.values() for item in items if isinstance(item, QAction)]
        self._keys = {action: action.shortcuts() for action in actions}
        self._offered: list[QAction] = []

    def offer_actions_of(self, page: QWidget) -> None:
        edit = self.menus[EDIT]
        for action in self._offered:
            edit.removeAction(action)
        self._offered = page.actions()
        edit.insertActions(edit.actions()[0], self._offered)
        taken = [key for action in self._offered for key in action.shortcuts()]
        for action, keys in self._keys.items():
            action.setShortcuts([key for key in keys if key not in taken])
