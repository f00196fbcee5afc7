"""inkprop, with no command"""

import ctypes
import gc
import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from inkprop.model.errors import InkpropError

QT_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libx11-xcb1 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-randr0 "
    "libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1"
)


def run(options: Namespace) -> int:
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, wanted)):
        raise InkpropError(
            "there is no display for the window. Run it on a desktop, or install xvfb and use "
            "xvfb-run; the commands in “inkprop --help” need no display"
        )
    gc.disable()  # collecting during the imports delays the launch; `prepare` starts it again
    try:
        from PySide6 import QtCore, QtWidgets
    except ImportError as error:
        raise InkpropError(_missing(error)) from None
    # If Qt cannot open the display, it aborts, and its message often names the wrong library.
    QtCore.qInstallMessageHandler(_explain_abort)
    application = QtWidgets.QApplication(sys.argv[:1])
    QtCore.qInstallMessageHandler(None)
    from inkprop.gui.application import run_window

    return run_window(application)


def _explain_abort(kind: object, context: object, message: str) -> None:
    from PySide6.QtCore import QLibraryInfo, QtMsgType

    if kind != QtMsgType.QtFatalMsg:
        return
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    reason = f"Qt cannot open the display “{display}”: {message.split('.')[0]}"
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    for plugin in plugins.glob("platforms/libqxcb.so"):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            reason = _missing(error)
    print(f"inkprop: {reason}", file=sys.stderr, flush=True)
    os._exit(1)


def _missing(error: Exception) -> str:
    if library := re.search(r"lib[\w.+-]+\.so[.\d]*(?=: cannot open)", str(error)):
        return (
            f"Qt needs the system library {library[0]}. "
            f"On Debian or Ubuntu: sudo apt install {QT_PACKAGES}"
        )
    return f"Qt cannot be loaded ({error})"
