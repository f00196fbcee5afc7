import gc

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication

from inkprop.gui.application import prepare
from inkprop.gui.main_window import MainWindow


@pytest.fixture(scope="session")
def prepared(qapp):
    collector = prepare(qapp)
    yield
    collector.stop()
    gc.enable()


@pytest.fixture
def open_window(prepared, qtbot, home):
    windows = []

    def open_():
        windows.append(window := MainWindow())
        window.resize(1260, 680)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_
    for window in windows:
        window.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        assert not [problem for problem in window.banner.problems if "unexpected" in problem]
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)
