"""Collects garbage in the window's thread only.

Python's own collector may run in any thread, and Qt crashes if a widget is deleted in another one.
pyqtgraph has such a collector too, but importing it would delay the launch.
"""

import gc

from PySide6.QtCore import QTimer

_INTERVAL_MILLISECONDS = 250


def start_collector() -> QTimer:
    """Keep the timer alive. It also gives Python a moment to notice Ctrl-C."""
    gc.disable()
    timer = QTimer(interval=_INTERVAL_MILLISECONDS)
    timer.timeout.connect(_collect_if_due)
    timer.start()
    return timer


def _collect_if_due() -> None:
    for generation, threshold in enumerate(gc.get_threshold()):
        if gc.get_count()[generation] <= threshold:
            return
        gc.collect(generation)
