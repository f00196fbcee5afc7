import numpy as np
import scipy.signal
from PIL.ImageQt import ImageQt
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest

from inkprop.model.library import samples

from driving import LEFT, choose, click, draw
from inks import LETTERS, picture_of, write

CTRL = Qt.KeyboardModifier.ControlModifier


def test_drawing_gives_the_answer_through_scipy_signal(window, until, monkeypatch):
    page, calls, real = window.draw, [], scipy.signal.fftconvolve
    until(lambda: window.workspace.idle)
    monkeypatch.setattr(
        scipy.signal, "fftconvolve", lambda *a, **k: calls.append(1) or real(*a, **k)
    )
    assert (window.windowTitle(), page.answer.text) == ("Inkprop", "")
    draw(page.board, write("47 5", 40, 80))
    until(lambda: page.answer.text == "47 5" and window.workspace.idle)
    assert calls
    assert (
        page.opinions.bars.probabilities.argmax()
        == page.opinions.other_bars.probabilities.argmax()
        == 5
    )
    assert page.opinions.input.image.width() == 28
    QTest.keyClick(page.board, Qt.Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text() == "47 5"


def test_the_answer_comes_before_the_pen_is_lifted(window, until):
    QTest.mousePress(window.draw.board, LEFT, pos=QPoint(100, 100))
    for point in (QPoint(140, 100), QPoint(175, 100), QPoint(130, 220)):
        QTest.mouseMove(window.draw.board, point)
    until(lambda: window.draw.answer.text == "7")
    assert window.draw.ink.is_wet
    QTest.mouseRelease(window.draw.board, LEFT)


def test_a_finger_draws_too(window, until):
    finger, handle = QTest.createTouchDevice(), window.windowHandle()
    top, middle, bottom = (window.draw.board.mapTo(window, QPoint(200, y)) for y in (80, 150, 220))
    QTest.touchEvent(handle, finger).press(0, top, handle).commit()
    QTest.touchEvent(handle, finger).move(0, middle, handle).commit()
    QTest.touchEvent(handle, finger).release(0, bottom, handle).commit()
    until(lambda: window.draw.answer.text)
    assert window.draw.answer.text == "1"


def test_undo_redo_erase_and_clear(window, until):
    page = window.draw
    draw(page.board, write("23", 40, 80))
    for act, text in (
        (lambda: QTest.keyClick(page.board, Qt.Key.Key_Z, CTRL), "2"),
        (lambda: click(page.redo), "23"),
        (
            lambda: draw(
                page.board, [np.array([[70.0, 160], [70, 200]])], Qt.MouseButton.RightButton
            ),
            "3",
        ),
        (lambda: click(page.clear_button), ""),
        (lambda: click(page.undo), "3"),
    ):
        act()
        until(lambda: window.workspace.idle)
        assert page.answer.text == text


def test_a_stroke_may_begin_on_a_label(window, until):
    board = window.draw.board
    draw(board, write("5", 90, 90)[:1])
    until(lambda: window.workspace.idle)
    start = np.array(board.tag(0).center().toTuple())
    draw(board, [np.array([start, start + np.array([60, 8])])])
    assert len(board.ink.strokes) == 2


def test_a_letter_is_marked_unsure(window, until):
    draw(window.draw.board, [np.array(stroke, float) + 90 for stroke in LETTERS["X"]])
    until(lambda: window.workspace.idle)
    assert window.draw.answer.remark.text().startswith("Not sure")


def test_corrections_are_kept_at_once_and_a_second_thought_replaces_the_first(window, until):
    page = window.draw
    draw(page.board, write("23", 40, 80))
    until(lambda: window.workspace.idle)
    click(page.board, page.board.tag(0))
    QTest.keyClicks(page.board, "8")
    for tool in (page.clear_button, page.undo):
        click(tool)
        until(lambda: window.workspace.idle)
    QTest.keyClick(page.board, Qt.Key.Key_Left)
    click(page.answer.keys["7"])
    until(lambda: window.workspace.idle)
    assert page.answer.text == "73"
    assert [(d.label, len(d.strokes)) for d in samples.saved()[0].values()] == [("7", 1)]


def test_the_guided_round_ends_with_a_personal_model(window, until):
    choose(window.picker.box, window.workspace.models.entries["mlp"].title)
    QTest.keyClick(window, Qt.Key.Key_G, CTRL)
    for digit in "0123456789" * 3:
        draw(window.draw.board, write(digit, 90, 60))
        QTest.keyClick(window.draw.board, Qt.Key.Key_Return)
    until(lambda: window.workspace.models.current.about.name == "My hand")
    assert "".join(drawing.label for drawing in samples.saved()[0].values()) == "0123456789" * 3


def test_pictures_are_pasted_and_dropped_and_the_ink_survives(window, until, tmp_path, qapp):
    page = window.draw
    draw(page.board, write("6", 40, 80))
    QGuiApplication.clipboard().setImage(ImageQt(picture_of("305")).copy())
    QTest.keyClick(page.board, Qt.Key.Key_V, CTRL)
    until(lambda: page.answer.text == "305")
    picture_of("").save(tmp_path / "blank.png")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(tmp_path / "blank.png")])
    drag = (Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
    qapp.sendEvent(window, QDragEnterEvent(QPointF(99, 199), *drag))
    qapp.sendEvent(window, QDropEvent(QPointF(99, 199), *drag))
    until(lambda: page.answer.remark.text() == "No digits found.")
    click(page.clear_button)
    until(lambda: page.answer.text == "6")
