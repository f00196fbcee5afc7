"""Buttons that correct the chosen symbol: one for each class of the model."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from inkprop.gui.widgets.building import button, choice, label, panel, row, toggle
from inkprop.model.formats import DIGITS, SYMBOLS, UNKNOWN

SIGNS = tuple(symbol for symbol in SYMBOLS if symbol not in (*DIGITS, UNKNOWN))
_NAMES = {".": "a point", ",": "a comma", "-": "a minus sign", "×": "× (key: x)", "÷": "÷ (key: d)"}
_ROOM = 60  # letters; classes that need more are offered in a list, and not as buttons
_BUTTON_LETTERS = 3  # the room that a button takes beside its text


class CorrectionKeys(QWidget):
    corrected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._classes: tuple[str, ...] = ()
        self.keys: dict[str, QPushButton] = {}
        self._class_keys, self._sign_keys = self._keys_for(()), self._keys_for(SIGNS)
        self.class_list = choice("The correct class", letters=16)
        self.class_list.setPlaceholderText("Choose a class")
        self.class_list.textActivated.connect(self.corrected)
        self.signs = toggle("Signs", self.show_signs, "Show the signs in place of the digits.")
        self.remove = button(
            "Remove", partial(self.corrected.emit, ""), "Remove an extra symbol (Shift+Backspace)."
        )
        self._row = row(
            label("Wrong? It is:", "muted"),
            *(self._class_keys, self._sign_keys, self.class_list, None, self.signs, self.remove),
        )
        self.setLayout(self._row)

    def offer(self, classes: tuple[str, ...]) -> None:
        if classes == self._classes:
            return
        self._classes = classes
        as_buttons = sum(len(name) + _BUTTON_LETTERS for name in classes) <= _ROOM
        old, self._class_keys = self._class_keys, self._keys_for(classes if as_buttons else ())
        self._row.replaceWidget(old, self._class_keys)
        old.hide()
        old.deleteLater()
        self.class_list.clear()
        self.class_list.addItems(classes)
        self.class_list.setVisible(not as_buttons)
        self.signs.setVisible(classes == DIGITS)
        self.show_signs(False)

    def show_signs(self, wanted: bool) -> None:
        self.signs.setChecked(wanted and self._classes == DIGITS)
        self._sign_keys.setVisible(self.signs.isChecked())
        self._class_keys.setVisible(not self.signs.isChecked())

    def _keys_for(self, names: tuple[str, ...]) -> QFrame:
        for name in names:
            choose = partial(self.corrected.emit, name)
            tip, role = f"It is {_NAMES.get(name, name)}", "key" if len(name) == 1 else ""
            self.keys[name] = button(name.replace("&", "&&"), choose, tip, role)
            self.keys[name].setAccessibleName(name)
            self.keys[name].setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(*(self.keys[name] for name in names))
        layout.setSpacing(2)
        return panel(layout)
