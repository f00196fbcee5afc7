"""Imports pyqtgraph after the launch, in a way that does not stall the window."""

import gc
import importlib

from PySide6 import QtCore, QtGui, QtWidgets

from inkprop.gui.state.worker import Worker

_NAMES_AT_ONCE = 20


def preload_plots(worker: Worker) -> None:
    """PySide builds each class when it is first used, and pyqtgraph's import uses them all.

    Two threads must not build the same class. So this thread builds them, a few in each turn of
    the event loop, and then the worker does the rest of the import.
    """
    names = [(module, name) for module in (QtCore, QtGui, QtWidgets) for name in dir(module)]

    def build_some() -> None:
        for module, name in names[-_NAMES_AT_ONCE:]:
            getattr(module, name)
        del names[-_NAMES_AT_ONCE:]
        if names:
            QtCore.QTimer.singleShot(1, worker, build_some)
        else:
            worker.submit("plots", _import_plots)

    build_some()


def _import_plots() -> None:
    importlib.import_module("pyqtgraph")
    gc.freeze()  # or each full collection would check all its objects, and stall the window
