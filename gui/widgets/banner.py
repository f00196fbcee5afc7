"""A line for messages under the pages. Unlike a dialog, it does not interrupt the user."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from inkprop.gui.widgets.building import button, label, row

_MOST_PROBLEMS = 3


class Banner(QFrame):
    """A notice goes away by itself. Problems stay until they are dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.problems: list[str] = []
        self._problem_text, self._notice_text = label(role="warning", wrap=True), label(wrap=True)
        self._problem_text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._timer = QTimer(self, singleShot=True, interval=6000)
        self._timer.timeout.connect(lambda: self._show(""))
        dismiss = button("Dismiss", self.dismiss)
        dismiss.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard on the page
        self.setLayout(row((self._problem_text, 2), (self._notice_text, 1), dismiss, margin=8))
        self.hide()

    def show_problem(self, text: str) -> None:
        text = text[:1].upper() + text[1:600]
        self.problems = [*(old for old in self.problems if old != text), text][-_MOST_PROBLEMS:]
        self._show("")

    def show_notice(self, text: str) -> None:
        self._show(text)
        self._timer.start()

    def dismiss(self) -> None:
        self.problems = []
        self._show("")

    def _show(self, notice: str) -> None:
        for widget, text in (
            (self._problem_text, "\n".join(self.problems)),
            (self._notice_text, notice),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.setVisible(bool(notice or self.problems))
