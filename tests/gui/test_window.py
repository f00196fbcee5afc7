import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel, QPushButton

from inkprop.gui import theme

from soak import Soak


def test_damaged_files_are_reported_and_left_and_the_app_starts(home, open_window, until):
    damaged = [home / "models" / "a.safetensors", home / "samples" / "b.jsonl"]
    for path in [*damaged, home / "settings.ini"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"[General]\nsettings=[1]\npreset=?\ngeometry=zz\n\xff\x00")
    window = open_window()
    until(lambda: len(window.banner.problems) == 2)
    assert all(path.exists() for path in damaged)


@pytest.mark.parametrize(("name", "colours"), [("Dark", theme.DARK), ("Light", theme.LIGHT)])
def test_the_theme_is_remembered(window, open_window, name, colours):
    window.appearance.set_theme(name)
    window.close()
    assert open_window().appearance.theme_name == name
    assert theme.colours() is colours


def test_controls_have_names_and_labels_are_plain_text(window):
    for kind in (QPushButton, QComboBox, QAbstractSpinBox):
        assert all(widget.accessibleName() for widget in window.findChildren(kind))
    ours = [label for label in window.findChildren(QLabel) if not label.buddy()]
    assert {label.textFormat() for label in ours} == {Qt.TextFormat.PlainText}


def test_a_short_soak(prepared, qtbot, tmp_path):
    soak = Soak(tmp_path, seed=1)
    soak.run(250)
    soak.close()
    assert not [problem for problem in soak.problems if "unexpected" in problem]
