"""Writes a Windows shortcut (.lnk) through the shell's own COM interface."""

import ctypes
import sys
from ctypes import byref, c_int, c_void_p, c_wchar_p
from pathlib import Path
from typing import Any
from uuid import UUID

assert sys.platform == "win32"  # mypy then checks the rest only for Windows

_SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IN_PROCESS = 1
# The methods' positions in IUnknown, IPersistFile and IShellLinkW.
_QUERY_INTERFACE, _RELEASE = 0, 2
_SAVE = 6
_SET_DESCRIPTION, _SET_FOLDER, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 7, 9, 11, 17, 20


def write_link(path: Path, program: Path, arguments: str, icon: Path, description: str) -> None:
    """Raises OSError if Windows refuses."""
    link, file = c_void_p(), c_void_p()
    ctypes.windll.ole32.CoInitialize(None)
    ctypes.oledll.ole32.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, byref(link))
    _call(link, _SET_PATH, c_wchar_p(str(program)))
    _call(link, _SET_ARGUMENTS, c_wchar_p(arguments))
    _call(link, _SET_FOLDER, c_wchar_p(str(Path.home())))
    _call(link, _SET_DESCRIPTION, c_wchar_p(description))
    _call(link, _SET_ICON, c_wchar_p(str(icon)), c_int(0))
    _call(link, _QUERY_INTERFACE, ctypes.c_char_p(_I_PERSIST_FILE), ctypes.pointer(file))
    _call(file, _SAVE, c_wchar_p(str(path)), c_int(1))
    _call(file, _RELEASE)
    _call(link, _RELEASE)


def _call(interface: c_void_p, method: int, *arguments: Any) -> None:
    prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *map(type, arguments))
    prototype(method, "method")(interface, *arguments)
