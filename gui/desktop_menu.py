"""Inkprop's entry in the desktop's own menu of applications, for this user only."""

import io
import os
import platform
import plistlib
import re
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs
from PIL import Image

from inkprop import assets
from inkprop.model.errors import error_context
from inkprop.model.library import folders
from inkprop.model.storage import write_atomically

_ARGUMENTS = ("-P", "-m", "inkprop")  # -P keeps the current folder off the import path
_PURPOSE = "Train a neural network, and read handwritten numbers"
_ICON = assets.FOLDER / "icon.svg"
_ICON_SIDE = 512


def entry() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Inkprop.lnk")
    if sys.platform == "darwin":
        return Path.home() / "Applications" / "Inkprop.app"
    return platformdirs.user_data_path() / "applications" / "inkprop.desktop"


def add(path: Path) -> None:
    """The entry starts this very Python, and so this very installation."""
    write = {".lnk": _windows_link, ".app": _mac_bundle, ".desktop": _desktop_file}[path.suffix]
    with error_context(f"cannot write {path}", "the write failed"):
        write(folders.with_folder(path))


def remove(path: Path) -> None:
    if path.is_dir():
        with error_context(f"cannot delete {path}", "it failed"):
            shutil.rmtree(path)
    else:
        folders.delete(path)


def _desktop_file(path: Path) -> None:
    # The format escapes twice: once inside quotation marks, and once more for any value.
    python = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "Inkprop",
        "Comment": _PURPOSE,
        "Exec": f'"{python}" {" ".join(_ARGUMENTS)}',
        "Icon": str(_ICON),
        "Terminal": "false",
        "Categories": "Education;ArtificialIntelligence;",
        "StartupWMClass": "Inkprop",
    }
    lines = "".join(f"{key}={value}\n".replace("\\", "\\\\") for key, value in fields.items())
    write_atomically(path, f"[Desktop Entry]\n{lines}".encode())


def _mac_bundle(path: Path) -> None:
    about = {
        "CFBundleName": "Inkprop",
        "CFBundleIdentifier": "local.inkprop",
        "CFBundleExecutable": "Inkprop",
        "CFBundleIconFile": "Inkprop.icns",
        "CFBundlePackageType": "APPL",
        "LSArchitecturePriority": [platform.machine()],  # or a script would start under Rosetta
    }
    files = {
        "Info.plist": plistlib.dumps(about),
        "MacOS/Inkprop": f"#!/bin/sh\nexec {shlex.join([sys.executable, *_ARGUMENTS])}\n".encode(),
        "Resources/Inkprop.icns": _icon_as("ICNS"),
    }
    for name, content in files.items():
        write_atomically(folders.with_folder(path / "Contents" / name), content)
    (path / "Contents/MacOS/Inkprop").chmod(0o755)


def _windows_link(path: Path) -> None:
    if sys.platform == "win32":
        from inkprop.gui.windows_link import write_link

        icon = folders.with_folder(folders.home() / "inkprop.ico")
        write_atomically(icon, _icon_as("ICO"))
        without_console = Path(sys.executable).with_name("pythonw.exe")
        write_link(path, without_console, " ".join(_ARGUMENTS), icon, _PURPOSE)


def _icon_as(kind: str) -> bytes:
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(_ICON_SIDE, _ICON_SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(_ICON)).render(painter)
    file = io.BytesIO()
    Image.frombytes("RGBA", (_ICON_SIDE, _ICON_SIDE), bytes(image.constBits())).save(file, kind)
    return file.getvalue()
