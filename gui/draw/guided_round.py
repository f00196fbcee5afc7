"""A short round that asks for each digit a few times, and keeps what is written."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inkprop.gui.widgets.building import button, label, row
from inkprop.model.formats import DIGITS

_ASKED = DIGITS * 3


class GuidedRound(QFrame):
    written = Signal(str)  # the user says that the canvas holds this digit
    completed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._done = 0
        self._prompt, self._count = label(role="heading", scale=1.5), label(role="muted")
        self.next = button("Next", self.submit, "Keep this sample (Enter)", "primary")
        stop = button("Stop", self.hide, "The samples so far are kept.")
        self.setLayout(row(self._prompt, self._count, None, self.next, stop, margin=8))
        self.hide()

    def begin(self) -> None:
        self._done = 0
        self._ask()
        self.show()

    def submit(self) -> None:
        if self.isHidden() or not self.next.isEnabled():
            return
        self.written.emit(_ASKED[self._done])
        self._done += 1
        if self._done < len(_ASKED):
            self._ask()
        else:
            self.hide()
            self.completed.emit()

    def _ask(self) -> None:
        self._prompt.setText(f"Write the digit {_ASKED[self._done]}")
        self._count.setText(
            f"in your usual way, then press Enter ({self._done + 1} of {len(_ASKED)})"
        )
