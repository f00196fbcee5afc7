"""Runs the window, with the process set up as it needs."""

import ctypes
import gc
import signal
import sys
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

from inkprop.gui.main_window import MainWindow

_M_ARENA_MAX = -8  # an option of glibc's mallopt


def prepare(application: QApplication) -> object:
    """Returns the garbage collector, which must be kept alive."""
    if sys.platform == "linux":  # glibc keeps freed memory apart for each thread that has an arena
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    application.setApplicationName("Inkprop")
    application.setStyle("Fusion")
    # By default a busy worker keeps the interpreter for 5 ms each time that the window wants it.
    # Windows waits in whole milliseconds, and would round anything shorter down to no wait at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    # Python's own collector may run in any thread, and Qt objects must die in this one. Its timer
    # also gives Python a moment to notice Ctrl-C.
    return GarbageCollector(interval=0.25)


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
    gc.freeze()  # what exists now lives to the end, and walking over it would stall the window
    status = application.exec()
    del collector
    return status
