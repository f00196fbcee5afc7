import shutil

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inkprop.gui.read.pyramid import area_of
from inkprop.model.ink.box import Box
from inkprop.model.library import page_store

from driving import LEFT, answer_dialog, click


def drag(view, box, modifier=Qt.KeyboardModifier.NoModifier):
    area = area_of(box, view.frame()).toRect()
    QTest.mousePress(view, LEFT, modifier, area.topLeft())
    QTest.mouseMove(view, area.bottomRight())
    QTest.mouseRelease(view, LEFT, modifier, area.bottomRight())


def middle(widget):
    return widget.grab().toImage().pixelColor(widget.rect().center()).red()


def test_choosing_ink_shows_its_cell_and_the_reverse(user):
    view = user.viewer.picture
    click(view, area_of(Box(0.4, 0.6, 0.6, 0.9), view.frame()))
    assert (user.at, middle(user.viewer.card.magnifier)) == (("p0.png", 1, 1), 160)
    at, none = QPointF(view.rect().center()), Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 600),
        Qt.MouseButton.NoButton,
        none,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view, wheel)
    user.press("Right")
    assert middle(user.viewer.card.magnifier) == 200
    assert area_of(user.viewer.card.magnifier.box, view.frame()).contains(view.rect().center())
    before = view.frame()
    drag(view, Box(0.75, 0.6, 0.8, 0.7))
    assert view.frame().left() > before.left() and user.viewer.page.reading.region is None


def test_a_turn_and_a_region_are_read_and_corrections_come_back(user, script, scans):
    user.type("9")
    user.press("Return", "Ctrl+R")
    grey = np.asarray(Image.open(scans / "p0.png"))
    assert np.array_equal(script.seen[-1], np.rot90(grey, -1))
    drag(user.viewer.picture, Box(0.1, 0.7, 0.4, 0.9))
    user.wait()
    assert np.unique(script.seen[-1]) == [200]
    user.press("Ctrl+L")
    assert np.unique(script.seen[-1]) == [200]
    user.page.commands.same.trigger()
    user.wait()
    assert [np.unique(seen) for seen in script.seen[-3::2]] == [[201], [202]]
    user.press("Ctrl+Up")
    click(user.page.columns.whole)
    user.wait()
    assert user.texts[0] == ["1", "9", "3"]


def test_cancelling_is_at_once_and_reading_does_not_start_again(new_user, script, scans, until):
    script.gate.clear()
    (user := new_user()).page.open_paths([scans])
    until(lambda: script.seen and user.page.columns.progress.value())
    user.press("Escape")
    user.window.turn_to(user.window.draw)
    user.window.close()
    user = new_user()
    assert (len(script.seen), user.page.columns.status.text()) == (1, "3 pages, 3 not read")
    click(user.page.columns.rest)
    until(lambda: len(script.seen) == 2)
    user.window.close()  # this would never return if it waited for the reading


def test_corrections_and_pasted_pictures_survive_a_crash(user, new_user, home):
    image = QImage(300, 200, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.gray)
    QApplication.clipboard().setImage(image)
    user.press("Ctrl+V")
    QApplication.clipboard().clear()
    user.type("9")
    user.press("Return")
    other = new_user()  # the first window has had no chance to tidy up
    other.press("Ctrl+Down", "Ctrl+Down", "Ctrl+Down")
    assert other.at[0].startswith("Pasted")
    assert (other.texts[0], other.count) == (["1", "9", "3"], "7 unsure cells")
    assert other.viewer.picture.picture
    other.page.commands.remove_all.trigger()
    other.agree()
    other.window.close()
    assert not page_store.saved() and not list((home / "pasted").iterdir())


def test_what_is_being_typed_is_kept_on_quitting(user, new_user):
    user.press("Ctrl+Down")
    user.type("44")
    user.window.close()
    user = new_user()
    assert (user.at[0], user.texts[0][1]) == ("p1.png", "44")


def test_bad_and_left_out_files_are_named_and_stop_nothing(new_user, scans, tmp_path):
    (scans / "bad & 'odd'.png").write_text("not a picture")
    (scans / "p1.png").write_bytes((scans / "p1.png").read_bytes()[:100])
    (scans / "notes.txt").touch()
    (user := new_user()).open(scans)
    assert user.count == "4 unsure cells"
    for name in ("bad & 'odd'.png", "p1.png", "notes.txt"):
        assert name in " ".join(user.window.banner.problems)
    user.press("Ctrl+S")
    answer_dialog(tmp_path / "out.xlsx")
    user.wait()
    assert "(2): bad & 'odd'.png, p1.png" in user.window.banner.problems[-1]


def test_a_file_is_listed_once_and_a_changed_one_is_not_shown_beside_old_cells(
    user, new_user, scans
):
    user.press("Return")
    user.open(scans)
    assert (len(user.page.pages.keys), user.count) == (3, "5 unsure cells")
    shutil.copy(scans / "p0.png", scans / "p2.png")
    user.press("Ctrl+Down", "Ctrl+Down")
    assert "has changed" in user.viewer.picture.hint and user.texts[0] == ["1", "2", "3"]
    user.open(scans)
    assert len(user.page.pages.keys) == 4


def test_a_damaged_list_is_left_in_place(new_user, home, scans):
    home.mkdir()
    (home / "pages.sqlite").write_text("something else" * 20)
    (user := new_user()).open(scans)
    assert "left in place" in user.window.banner.problems[0]
    assert user.count == "6 unsure cells"
    assert (home / "pages.sqlite").read_text() == "something else" * 20


def test_a_folder_opens_when_its_path_is_typed(new_user, scans, monkeypatch, until):
    user, opened = new_user(), []
    monkeypatch.setattr(user.page.opener, "open_paths", opened.extend)
    user.page.ask_for_folder()
    dialog = QApplication.activeModalWidget()
    dialog.setDirectory(str(scans.parent))
    dialog.activateWindow()
    until(dialog.focusWidget().hasFocus)
    QTest.keyClicks(dialog.focusWidget(), str(scans))
    dialog.accept()
    assert opened == [scans]


def test_the_file_menu_saves_beside_the_scans(user, scans):
    next(a for a in user.window.menus.menus["&File"].actions() if "spreads" in a.text()).trigger()
    QApplication.activeModalWidget().accept()
    user.wait()
    assert (scans / "numbers.xlsx").exists()


def test_enter_still_accepts_after_a_click_on_a_button(user):
    click(user.page.columns.skip_words, QRectF(0, 0, 16, 16))
    user.press("Return")
    assert (user.page.columns.skip_words.isChecked(), user.count) == (True, "5 unsure cells")
