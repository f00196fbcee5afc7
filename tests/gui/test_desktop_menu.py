import configparser
import plistlib
import sys

import pytest
from PIL import Image

from inkprop.gui import desktop_menu
from inkprop.gui.cli.main import main


def test_the_command_adds_and_removes_this_systems_entry(tmp_path, monkeypatch):
    path = tmp_path / "menu" / desktop_menu.entry().name
    monkeypatch.setattr(desktop_menu, "entry", lambda: path)
    assert (main(["shortcut"]), main(["shortcut"]), path.exists()) == (0, 0, True)
    assert (main(["shortcut", "--remove"]), path.exists()) == (0, False)


def test_a_linux_entry_quotes_the_path_of_python(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my $5 100%/python")
    desktop_menu.add(path := tmp_path / "inkprop.desktop")
    (file := configparser.RawConfigParser()).read(path, encoding="utf-8")
    assert file["Desktop Entry"]["Exec"] == r'"/my \\$5 100%%/python" -P -m inkprop'
    assert file["Desktop Entry"]["Terminal"] == "false"


def test_a_mac_bundle_has_its_program_and_its_icon(tmp_path):
    desktop_menu.add(path := tmp_path / "Inkprop.app")
    about = plistlib.loads((path / "Contents/Info.plist").read_bytes())
    assert sys.executable in (path / "Contents/MacOS" / about["CFBundleExecutable"]).read_text()
    with Image.open(path / "Contents/Resources" / about["CFBundleIconFile"]) as icon:
        assert icon.convert("RGBA").getchannel("A").getextrema() == (0, 255)
    desktop_menu.remove(path)
    assert not path.exists()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows can write its shortcuts")
def test_a_windows_shortcut_starts_python_without_a_console(tmp_path):
    desktop_menu.add(path := tmp_path / "Inkprop.lnk")
    assert b"pythonw.exe" in path.read_bytes()
    assert "-m inkprop".encode("utf-16-le") in path.read_bytes()
