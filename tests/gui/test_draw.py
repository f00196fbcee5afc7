from itertools import groupby

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from inkprop.gui.draw.answer_text import Span, spans_of
from inkprop.gui.draw.corrected import corrected_line, retyped
from inkprop.model.formats import LINE_CLASSES
from inkprop.model.ink.box import Box
from inkprop.model.library import samples
from inkprop.model.library.samples import Kind
from inkprop.model.reading.answer import Line, Number, Symbol

from driving import CTRL, LEFT, SHIFT, answer_dialog, choose, click, draw
from inks import LETTERS, write


@pytest.fixture
def page(window):
    return window.draw


@pytest.fixture
def seen(window, until):
    """The answer, the labels of the symbol samples on disk, and those of the lines."""

    def look():
        until(lambda: window.workspace.idle)
        labels = ([each.label for each in samples.saved(kind)[0].values()] for kind in Kind)
        return window.draw.answer.text, *labels

    return look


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
        page.comparison.bars.probabilities.argmax()
        == page.comparison.other_bars.probabilities.argmax()
        == 5
    )
    assert page.comparison.input.image.width() == 28
    QTest.keyClick(page.board, Qt.Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text() == "47 5"


def test_a_sum_gets_boxes_for_its_signs_and_a_result(window, page, seen):
    draw(page.board, write("2.5×4+7=", 30, 80, size=0.8))
    assert seen() == ("2.5×4+7=", [], [])
    assert len(page.board.tags()) == 8
    assert page.answer.large.toPlainText().startswith("2.5×4+7= 17")
    assert not page.belief.isVisible()
    click(page.show_belief)
    window.grab()
    best = [LINE_CLASSES[k] for k, _ in groupby(page.belief.belief.probabilities.argmax(axis=1))]
    assert page.belief.isVisible()
    assert "".join(best) == "2.5×4+7="


def test_the_answer_comes_before_the_pen_is_lifted(window, until):
    QTest.mousePress(window.draw.board, LEFT, pos=QPoint(100, 100))
    for point in (QPoint(140, 100), QPoint(175, 100), QPoint(130, 220)):
        QTest.mouseMove(window.draw.board, point)
    until(lambda: window.draw.answer.text == "7")
    assert window.draw.ink.pen_is_down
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
        (lambda: click(page.clear), ""),
        (lambda: click(page.undo), "3"),
    ):
        act()
        until(lambda: window.workspace.idle)
        assert page.answer.text == text


def test_a_stroke_may_begin_on_a_label(window, until):
    board = window.draw.board
    draw(board, write("5", 90, 90)[:1])
    until(lambda: window.workspace.idle)
    start = np.array(board.tags()[0].center().toTuple())
    draw(board, [np.array([start, start + np.array([60, 8])])])
    assert len(board.ink.strokes) == 2


def test_a_letter_is_marked_unsure(window, until):
    draw(window.draw.board, [np.array(stroke, float) + 90 for stroke in LETTERS["X"]])
    until(lambda: window.workspace.idle)
    assert window.draw.answer.remark.text().startswith("Not sure")
    assert all(span.unsure for span in window.draw.answer.large.spans)


def test_corrections_are_kept_at_once_and_a_second_thought_replaces_the_first(window, until):
    page = window.draw
    draw(page.board, write("23", 40, 80))
    until(lambda: window.workspace.idle)
    click(page.board, page.board.tags()[0])
    QTest.keyClicks(page.board, "8")
    for tool in (page.clear, page.undo):
        click(tool)
        until(lambda: window.workspace.idle)
    QTest.keyClick(page.board, Qt.Key.Key_Left)
    click(page.answer.corrections.keys["7"])
    until(lambda: window.workspace.idle)
    assert page.answer.text == "73"
    assert [(d.label, len(d.strokes)) for d in samples.saved()[0].values()] == [("7", 1)]


def test_the_guided_round_ends_with_a_taught_model_even_if_the_window_closes(
    window, page, open_window, until, monkeypatch
):
    monkeypatch.setattr("inkprop.gui.draw.page._ROUND_REPEATS", 1)
    choose(window.picker.box, window.workspace.models.entries["mlp"].title)
    QTest.keyClick(window, Qt.Key.Key_G, CTRL)
    for digit in "0123456789":
        draw(page.board, write(digit, 90, 60))
        QTest.keyClick(page.board, Qt.Key.Key_Return)
    assert page.teach.text() == "Teaching…"
    window.close()
    models = open_window().workspace.models
    until(lambda: models.current.about.name == "My handwriting")
    assert "".join(drawing.label for drawing in samples.saved()[0].values()) == "0123456789"


def test_undo_takes_back_a_correction_and_its_sample_and_redo_restores_both(page, seen):
    draw(page.board, write("23", 40, 80))
    seen()
    QTest.keyClick(page.board, Qt.Key.Key_7, CTRL)
    assert seen() == ("23", [], [])
    for key in "89":
        QTest.keyClicks(page.board, key)
    states = [("29", ["9"], []), ("28", ["8"], []), ("23", [], []), ("2", [], [])]
    for state in states:
        assert seen() == state
        QTest.keyClick(page.board, Qt.Key.Key_Z, CTRL)
    for state in reversed(states):
        QTest.keyClick(page.board, Qt.Key.Key_Z, CTRL | SHIFT)
        assert seen() == state


@pytest.mark.parametrize("key", [Qt.Key.Key_Backspace, Qt.Key.Key_Delete])
def test_a_correction_ends_with_its_drawing(page, seen, key):
    draw(page.board, write("2", 40, 80))
    seen()
    QTest.keyClicks(page.board, "8")
    QTest.keyClick(page.board, key)
    assert seen() == ("", ["8"], [])
    draw(page.board, write("2", 40, 80))
    assert seen() == ("2", ["8"], [])


def test_signs_are_corrected_and_the_line_is_kept_and_gets_its_result(page, seen):
    draw(page.board, write("6273", 40, 80))
    seen()
    click(page.answer.corrections.signs)
    click(page.answer.corrections.keys["="])
    click(page.board, page.board.tags()[1])
    QTest.keyClicks(page.board, "x")
    assert seen() == ("6×7=", [], ["6×7="])
    assert page.answer.large.toPlainText() == "6×7= 42"
    QTest.keyClick(page.board, Qt.Key.Key_Right)
    QTest.keyClicks(page.board, "0")
    QTest.keyClick(page.board, Qt.Key.Key_Left)
    QTest.keyClicks(page.board, "/")
    assert seen() == ("6/0=", ["0"], ["6/0="])
    assert page.answer.remark.text() == "No result: it divides by zero."
    (line,) = samples.saved(Kind.LINE)[0].values()
    assert np.concatenate(line.strokes).shape == np.concatenate(page.ink.strokes).shape
    for _ in range(4):
        click(page.undo)
    assert seen() == ("6273", [], [])


def test_a_corrected_line_teaches_the_line_network(window, page, seen, monkeypatch):
    monkeypatch.setattr("inkprop.model.training.line_teaching._FEWEST_STEPS", 2)
    models, before = window.workspace.models, window.workspace.models.line.load()
    draw(page.board, write("23", 40, 80))
    seen()
    QTest.keyClicks(page.board, "%")
    QTest.keyClick(page.board, Qt.Key.Key_T, CTRL)
    seen()
    assert (models.current.key, models.line.about.name) == ("cnn", "My lines")
    assert window.pages.line_picker.isVisible()
    assert models.reader()().line_model is models.line.load() is not before


def test_a_missing_and_an_extra_symbol_are_mended(page, seen):
    draw(page.board, write("3207", 40, 80))
    seen()
    QTest.keyClick(page.board, Qt.Key.Key_Backspace, SHIFT)
    assert seen() == ("320", [], ["320"])
    for typed, line in (("3.20", "3.20"), ("3x2 d 0 cm", "3×2 ÷ 0 ?")):
        QTest.keyClick(page.board, Qt.Key.Key_Return)
        answer_dialog(typed)
        assert seen() == (line, [], [line])


@given(st.text("017.-", min_size=1, max_size=8), st.text("017.- ", max_size=10))
def test_a_line_becomes_whatever_is_typed(read, typed):
    symbols = [Symbol(text, 0.5, Box(at, 0, at + 1, 1)) for at, text in enumerate(read)]
    line = Line(tuple(Number((symbol,), 0.5, symbol.box) for symbol in symbols), 0.5)
    after = corrected_line(line, retyped(corrected_line(line, {}, 0).items, typed), 0)
    assert after.text == " ".join(typed.split())
    assert not after.unsure


def test_the_result_of_an_unsure_sum_is_unsure():
    symbols = tuple(Symbol(text, 0.99, Box(at, 0, at + 1, 1)) for at, text in enumerate("1+2="))
    for confidence, result in ((0.5, Span(" 3 ?", True, True)), (0.95, Span(" 3", False, True))):
        line = Line((Number(symbols, confidence, Box(0, 0, 4, 1)),), confidence)
        spans, _ = spans_of(corrected_line(line, {}, 0))
        assert spans == [*(Span(text, result.unsure) for text in "1+2="), result]


def test_undo_in_the_guided_round_asks_again(page, seen):
    QTest.keyClick(page.board, Qt.Key.Key_G, CTRL)
    draw(page.board, write("6", 90, 60))
    QTest.keyClick(page.board, Qt.Key.Key_Return)
    assert (seen(), page.round.prompt.text()) == (("", ["0"], []), "Draw “1”")
    QTest.keyClick(page.board, Qt.Key.Key_Z, CTRL)
    assert (seen(), page.round.prompt.text()) == (("6", [], []), "Draw “0”")
