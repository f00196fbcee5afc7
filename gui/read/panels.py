"""The Read page's three columns, and what it shows before anything is opened."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QFrame,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from inkprop.gui.read.commands import Commands
from inkprop.gui.read.opening import Opener
from inkprop.gui.read.viewer import Viewer
from inkprop.gui.widgets.actions import action_button
from inkprop.gui.widgets.building import button, column, described, label, panel, row, toggle

_PROGRESS_STEPS = 1000


class Columns(QSplitter):
    def __init__(self, viewer: Viewer, commands: Commands, opener: Opener, teach: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=10)
        self.status, self.unsure = label(role="muted"), label(role="heading")
        for text in (self.status, self.unsure):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.no_digits = label(
            "The model in use does not know digits, so it reads each picture as one symbol. "
            "For numbers, choose Shipped CNN above.",
            "warning",
            wrap=True,
        )
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress of reading")
        self.cancel = _button(commands.cancel, "Cancel", "Stop reading.")
        self.rest = _button(commands.rest, "Read the rest", "Read the pages that are not read yet.")
        self.region = toggle(
            "Region",
            lambda on: setattr(viewer.picture, "choosing_region", on),
            "Drag on the picture to read only that part. Dragging with Shift does the same.",
        )
        self.whole = _button(commands.whole, "Whole page", "Read all of the page again.")
        self.skip_words = described(
            QCheckBox("Skip words"), "Skip words", "Do not stop at cells that hold only “?”."
        )
        files = column(
            row(*_open_buttons(opener, "Open…", "Folder…")),
            (viewer.list, 1),
            self.progress,
            row((self.status, 1), self.cancel),
            self.rest,
            row(
                _button(commands.remove, "Remove", "Take the selected pages off the list."),
                _button(commands.remove_all, "Remove all", "Empty the list. Your files stay."),
            ),
        )
        tools = row(
            _button(commands.undo, "Undo"),
            _button(commands.redo, "Redo"),
            None,
            _button(commands.left, "↺", "Turn the page left, and read it again."),
            _button(commands.right, "↻", "Turn the page right, and read it again."),
            self.region,
            self.whole,
        )
        save = _button(commands.save, "Save…", "Save all pages as one xlsx or CSV file.")
        save.setProperty("role", "primary")
        copy = _button(commands.copy, "Copy", "Copy this page, or the selected cells.")
        steps = row(
            self.skip_words,
            None,
            _button(commands.next, "Next", "Go to the next unsure cell, on any page."),
            _button(commands.accept, "Accept", "Accept this value, and go to the next. (Enter)"),
        )
        sheet = column(
            row((self.unsure, 1), teach, copy, save),
            (viewer.card, 3),
            steps,
            (viewer.sheet, 4),
        )
        for layout in (files, column(tools, self.no_digits, (viewer.picture, 1)), sheet):
            self.addWidget(panel(layout))
        for control in self.findChildren(QAbstractButton):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Enter still accepts
        for index, stretch in enumerate((0, 1, 1)):
            self.setStretchFactor(index, stretch)
        self.setSizes([210, 520, 500])
        QWidget.setTabOrder(viewer.list, viewer.picture)
        QWidget.setTabOrder(viewer.picture, viewer.sheet)

    def show_progress(self, fraction: float) -> None:
        self.progress.setValue(round(_PROGRESS_STEPS * fraction))


def invitation(opener: Opener) -> QFrame:
    texts = (
        label("From paper to a spreadsheet", "heading", scale=1.6),
        label("Open, drop or paste photos, scans or PDFs of handwritten numbers."),
        label("Inkprop reads the tables and lines, and shows you the cells to check.", "muted"),
        label("Nothing leaves this computer.", "muted"),
    )
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    files, folder = _open_buttons(opener, "Open pictures or PDFs…", "Open a folder…")
    files.setProperty("role", "primary")
    frame = panel(column(None, *texts, row(None, files, folder, None, margin=12), None), "card")
    frame.setFocusProxy(files)
    return frame


def _open_buttons(opener: Opener, files: str, folder: str) -> tuple[QPushButton, QPushButton]:
    return (
        button(files, opener.ask_for_files, "Add pictures or PDFs to the list."),
        button(folder, opener.ask_for_folder, "Add all the pictures and PDFs in a folder."),
    )


def _button(command: QAction, text: str, tip: str = "") -> QPushButton:
    keys = command.shortcut().toString(command.shortcut().SequenceFormat.NativeText)
    made = action_button(command, f"{tip or text} ({keys})" if keys else tip)
    made.setText(text)
    return made
