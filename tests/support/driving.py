"""Works the window with input events, as a user would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from inkprop.model.ink.pen import evenly_spaced

LEFT = Qt.MouseButton.LeftButton
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def draw(canvas, strokes, button=LEFT):
    for stroke in strokes:
        first, *rest = (QPoint(round(x), round(y)) for x, y in evenly_spaced(stroke, 14))
        QTest.mousePress(canvas, button, pos=first)
        for point in rest:
            QTest.mouseMove(canvas, point)
        QTest.mouseRelease(canvas, button, pos=rest[-1])


def click(widget, place=None):
    QTest.mouseClick(widget, LEFT, pos=place.center().toPoint() if place else QPoint())


def choose(box, text):
    """With the arrow keys."""
    steps = box.findText(text) - box.currentIndex()
    for _ in range(abs(steps)):
        QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)


def retype(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def answer_dialog(text):
    """Press the button with this text or, in a dialog that asks for something, type it."""
    dialog = QApplication.activeModalWidget()
    if isinstance(dialog, QMessageBox):
        click(next(button for button in dialog.buttons() if text in button.text()))
    elif isinstance(dialog, QInputDialog):
        dialog.setTextValue(text)
        dialog.accept()
    else:
        dialog.focusWidget().setText(str(text))
        dialog.accept()
