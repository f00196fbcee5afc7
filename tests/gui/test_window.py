import re

import pytest
from PIL.ImageQt import ImageQt
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLabel, QPushButton

from inkprop.gui import theme
from inkprop.gui.inspect.maths import RichLabel
from inkprop.model.formats import LINE_CLASSES, Preparation
from inkprop.model.library import models as library
from inkprop.model.nn import own_code
from inkprop.model.nn.layer import KINDS
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network

from driving import CTRL, LEFT, answer_dialog, choose, draw
from inks import picture_of, write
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
    ours = [label for label in ours if not isinstance(label, RichLabel)]  # it escapes its text
    assert {label.textFormat() for label in ours} == {Qt.TextFormat.PlainText}


def test_a_short_soak(prepared, qtbot, tmp_path):
    soak = Soak(tmp_path, seed=1, teaches=False)
    soak.run(120)
    soak.close()
    assert not [problem for problem in soak.problems if "unexpected" in problem]


def drop(window, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    drag = (QPoint(99, 199), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier(0))
    QApplication.sendEvent(window, QDragEnterEvent(*drag))
    QApplication.sendEvent(window, QDropEvent(*drag))


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # the oldest PySide6 has no other form
def test_pictures_go_to_read_and_data_sets_to_data_and_the_ink_stays(window, until, tmp_path):
    draw(window.draw.board, write("6", 40, 80))
    QApplication.clipboard().setImage(ImageQt(picture_of("305")).copy())
    QTest.keyClick(window.draw.board, Qt.Key.Key_V, CTRL)
    until(lambda: window.read.isVisible() and len(window.read.pages.keys) == 1)
    for name in ("a/1", "a/2", "b/1", "b/2"):
        (path := tmp_path / "set" / f"{name}.png").parent.mkdir(parents=True, exist_ok=True)
        picture_of(name[-1] * ord(name[0]), (150, 200 + ord(name[0]))).save(path)
    window.turn_to(window.draw)
    drop(window, tmp_path / "set" / "a")
    until(lambda: window.read.isVisible() and len(window.read.pages.keys) == 3)
    window.turn_to(window.draw)
    drop(window, tmp_path / "set")
    until(lambda: window.data.isVisible() and window.workspace.idle)
    assert window.workspace.data.dataset.classes == ("a", "b")
    assert len(window.draw.ink.strokes) == 1


def test_on_every_page_each_key_has_one_command_and_no_command_needs_fn(window):
    for page in window.pages.all():
        window.turn_to(page)
        actions = [action for menu in window.menus.menus.values() for action in menu.actions()]
        assert set(page.actions()) <= set(actions)
        keys = [[key.toString() for key in action.shortcuts()] for action in actions]
        every = [key for of_action in keys for key in of_action]
        assert len(every) == len(set(every))
        needs_fn = re.compile(r"F\d+|Del|PgUp|PgDown|Home|End").search
        own = [of for of, action in zip(keys, actions, strict=True) if action in page.actions()]
        for of_action in keys if page is window.draw else own:
            assert not of_action or not all(map(needs_fn, of_action))


def test_the_interface_is_scaled_and_the_scale_is_remembered(window, open_window):
    def sizes(window):
        page = window.draw
        text = (widget.font().pointSizeF() for widget in (page.undo, page.round.prompt))
        return [*text, page.comparison.input.minimumWidth(), page.comparison.maximumWidth()]

    usual = sizes(window)
    larger = pytest.approx([1.1 * size for size in usual], rel=0.01)
    QTest.keyClick(window, Qt.Key.Key_Plus, CTRL)
    window.appearance.set_theme("Dark")
    assert sizes(window) == larger
    window.close()
    window = open_window()
    assert sizes(window) == larger
    QTest.keyClick(window, Qt.Key.Key_0, CTRL)
    assert sizes(window) == pytest.approx(usual, rel=0.01)
    QTest.keyClick(window, Qt.Key.Key_F11)
    assert window.isFullScreen()


def test_help_opens_the_manual_at_the_page_in_view_and_follows_links(window):
    QTest.keyClick(window, Qt.Key.Key_F1)
    text = window.manual.text
    assert text.toPlainText().startswith("The Draw page")
    text.anchorClicked.emit(QUrl("using.md#keys"))
    assert text.toPlainText().startswith("Using the app")
    assert text.verticalScrollBar().value() > 0


def test_own_code_is_loaded_from_the_menu_and_a_mistake_names_its_line(
    window, until, tmp_path, monkeypatch
):
    monkeypatch.setattr(own_code, "_sources", {})
    (path := tmp_path / "mine.py").write_text("import numpy\n1 / 0\n")
    window.model_actions.load_code.trigger()
    answer_dialog(path)
    until(lambda: window.banner.problems)
    assert "line 2: ZeroDivisionError" in window.banner.problems[0]
    path.write_text(
        "from inkprop.model.nn.layer import register\n"
        "from inkprop.model.nn.layers.tanh import Tanh\n"
        "@register('mine')\n"
        "class Mine(Tanh): pass\n"
    )
    window.model_actions.load_code.trigger()
    answer_dialog(path)
    until(lambda: window.workspace.idle)
    assert KINDS.pop("mine").__name__ == "Mine"


def test_a_line_network_never_takes_the_place_of_the_digit_model(window, open_window, until):
    network = Network(f"conv4x32x4 conv{len(LINE_CLASSES)}x1 ctc")
    line_model, models = (
        Model(network, LINE_CLASSES, Preparation.LINE, "L"),
        window.workspace.models,
    )
    until(lambda: window.workspace.idle)
    path = library.add(line_model)
    models.show_live(line_model, path)
    models.end_live(path)
    until(lambda: window.workspace.idle)
    assert (models.chosen.key, *models.in_use.values()) == (str(path), "cnn", "lines")
    models.select(str(path))
    choose(window.picker.box, models.entries["mlp"].title)
    window.close()
    models = open_window().workspace.models
    until(lambda: models.current.key == "mlp")
    assert models.line.about.name == "L"
