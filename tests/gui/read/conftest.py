from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inkprop.gui.state.model_list import ModelList

from answers import ScriptedReader
from driving import answer_dialog


@pytest.fixture
def script(monkeypatch):
    reader = ScriptedReader([["1", "2~", "3"], ["", "5", "6~"]])
    monkeypatch.setattr(ModelList, "reader", lambda self: lambda: reader)
    monkeypatch.setattr("inkprop.gui.draw.page.DrawPage.warm_up", lambda self: None)
    monkeypatch.setattr("inkprop.model.library.page_samples._table_crops", lambda *_: ([], []))
    return reader


@pytest.fixture
def scans(tmp_path):
    """Three pictures of 300×200. Each cell of the script has a grey level of its own."""
    (folder := tmp_path / "scans").mkdir()
    for page in range(3):
        levels = np.arange(6, dtype=np.uint8).reshape(2, 3) * 40 + page
        Image.fromarray(levels.repeat(100, 0).repeat(100, 1)).save(folder / f"p{page}.png")
    return folder


class User:
    """At the Read page of a window."""

    def __init__(self, window, until):
        self.window, self.page, self._until = window, window.read, until
        self.viewer, self.sheet = self.page.viewer, self.page.viewer.sheet
        window.turn_to(self.page)
        self.wait()

    def wait(self):
        self._until(lambda: self.window.workspace.idle)

    def open(self, *paths):
        self.page.open_paths(list(map(Path, paths)))
        self.wait()

    def press(self, *keys, wait=True):
        """Each is a key with its modifiers, such as Ctrl+Z. It goes to whatever has the focus."""
        for key in keys:
            *held, name = key.split("+")
            modifiers = Qt.KeyboardModifier.NoModifier
            for each in held:
                modifiers |= Qt.KeyboardModifier[each.replace("Ctrl", "Control") + "Modifier"]
            QTest.keyClick(QApplication.focusWidget(), Qt.Key[f"Key_{name}"], modifiers)
            if wait:
                self.wait()

    def agree(self):
        """To the question whether pages should be removed, if it is asked."""
        if QApplication.activeModalWidget():
            answer_dialog("Remove")
            self.window.activateWindow()
            self._until(self.window.isActiveWindow)
            self.wait()

    def type(self, text):
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)

    @property
    def at(self):
        index = self.sheet.currentIndex()
        return self.viewer.page.title, index.row(), index.column()

    @property
    def texts(self):
        cells = self.sheet.cells
        columns = range(cells.columnCount())
        return [[cells.index(r, c).data() for c in columns] for r in range(cells.rowCount())]

    @property
    def count(self):
        return self.page.columns.unsure.text()


@pytest.fixture
def new_user(script, open_window, until):
    return lambda: User(open_window(), until)


@pytest.fixture
def user(new_user, scans):
    user = new_user()
    user.open(scans)
    return user
