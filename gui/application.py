"""Runs the window, with the process set up as it needs."""

import ctypes
import gc
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from inkprop.gui.garbage import start_collector
from inkprop.gui.main_window import MainWindow

_M_ARENA_MAX = -8  # an option of glibc's mallopt


def prepare(application: QApplication) -> QTimer:
    """Returns the garbage collector's timer, which must be kept alive."""
    if sys.platform == "linux":  # or glibc keeps a pool of freed memory for each thread
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    application.setApplicationName("Inkprop")
    application.setStyle("Fusion")
    # The window needs Python's interpreter lock hundreds of times to paint a table, and by default
    # a busy worker would make it wait 5 ms each time.
    # Windows waits in whole milliseconds, and would round anything shorter down to no wait at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0001)
    return start_collector()


def run_window(application: QApplication) -> int:
    collector = prepare(application)
    window = MainWindow()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        window.workspace.problem.emit(f"Something unexpected went wrong: {error!r}")

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    application.aboutToQuit.connect(window.shut_down)
    window.show()
    gc.freeze()  # what exists now is never garbage, and checking it would stall the window
    status = application.exec()
    del collector
    return status
