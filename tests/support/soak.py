"""Drives the real window through seeded random actions.

python tests/support/soak.py [ACTIONS] [SEED]
"""

import gc
import random
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QWidget,
)

from inkprop.gui.application import prepare
from inkprop.gui.main_window import MainWindow
from inkprop.gui.widgets.canvas import Canvas
from inkprop.model.data.mnist import mnist
from inkprop.model.library import folders

from driving import LEFT, answer_dialog, draw
from inks import picture_of, write

NETWORKS = ("dense10", "conv8x5 pool4 norm relu dense10", "dense30 sigmoid dense10 sigmoid", "conv")
KEYS = (
    *(Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageDown),
    *(Qt.Key.Key_Return, Qt.Key.Key_Escape, Qt.Key.Key_Tab, Qt.Key.Key_Backspace),
    *"0717.+=x",
)
# How often an action is taken, if not once in each round of all the actions.
WEIGHTS = {"do_use_widget": 9, "do_reopen": 0.04, "do_teach": 0.1, "do_appearance": 0.05}


def breathe(seconds):
    """`QTest.qWait` would keep the interpreter from the workers."""
    time.sleep(seconds)
    QApplication.processEvents()


class Soak:
    def __init__(self, folder, seed, teaches=True):
        self.teaches = teaches
        self.rng, self.folder, self.problems = random.Random(seed), folder, set()
        for name, text in (("p.png", "42"), ("q.pdf", "17 5"), ("blank.png", "")):
            picture_of(text).save(folder / name)
        few = mnist().train[:600]
        np.savez(folder / "d.npz", images=few.images, labels=few.labels % 3)
        (folder / "job").mkdir()
        for text in ("12", "3.5", "-7"):
            picture_of(text).save(folder / "job" / f"{text}.png")
        (folder / "job" / "labels.csv").write_text("12.png,12\n3.5.png,3.5\n-7.png,-7\n")
        self._open()

    def run(self, count):
        actions = [name for name in vars(Soak) if name.startswith("do_")]
        for name in self.rng.choices(actions, [WEIGHTS.get(name, 1) for name in actions], k=count):
            getattr(self, name)(self.window)
            self._dismiss()
            breathe(self.rng.choice([0, 0, 0.002, 0.015]))
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def close(self):
        self.window.close()
        assert not any(thread.isRunning() for thread in self.window.findChildren(QThread))
        QApplication.clipboard().clear()  # the offscreen plugin frees it after Python, and crashes
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _open(self):
        self.window = MainWindow()
        self.window.workspace.problem.connect(self.problems.add)
        self.window.show()

    def _turn(self, page):
        self.window.turn_to(page)
        return page

    def _dismiss(self):
        """A question is answered with the text that it suggests. No file is chosen."""
        if popup := QApplication.activePopupWidget():
            popup.close()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog):
            dialog.accept() if hasattr(dialog, "textValue") else dialog.reject()

    def _poke(self, view):
        start, end = (
            QPoint(self.rng.randrange(view.width() + 1), self.rng.randrange(view.height() + 1))
            for _ in range(2)
        )
        end = self.rng.choice([start, start, end])
        QTest.mouseMove(view, start)
        QTest.mousePress(view, LEFT, pos=start)
        QTest.mouseMove(view, end)
        QTest.mouseRelease(view, LEFT, pos=end)

    def _pick(self, box):
        box.setCurrentIndex(index := self.rng.randrange(max(box.count(), 1)))
        box.activated.emit(index)
        box.textActivated.emit(box.currentText())

    def _is_quick(self, widget):
        """Teach takes seconds, and a button's menu waits for an answer."""
        return widget.accessibleName() != "Teach" and not getattr(widget, "menu", bool)()

    def do_use_widget(self, window):
        """Any control on the page in view, so that a new one is covered without a change here."""
        widgets = [
            widget
            for widget in window.pages.currentWidget().findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.accessibleName()
        ]
        widget = self.rng.choice(list(filter(self._is_quick, widgets)))
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            self._pick(widget)
        elif isinstance(widget, QAbstractSpinBox):
            widget.stepBy(self.rng.choice([-1, 1]))
        elif isinstance(widget, QAbstractSlider):
            widget.setValue(self.rng.randint(widget.minimum(), widget.maximum()))
        else:
            self._poke(widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget)
            QTest.keyClick(window.focusWidget() or widget, self.rng.choice(KEYS))

    def do_command(self, window):
        commands = [each for each in window.pages.currentWidget().actions() if each.text()]
        if commands:
            self.rng.choice(commands).trigger()

    def do_turn(self, window):
        self._turn(self.rng.choice(window.pages.all()))

    def do_draw(self, window):
        canvas = self._turn(self.rng.choice([window.draw, window.inspect])).findChild(Canvas)
        if len(canvas.ink.strokes) > 12:
            canvas.ink.clear()
        draw(canvas, write(str(self.rng.randrange(10)), self.rng.randrange(600), 40))
        QTest.keyClick(canvas, self.rng.choice(KEYS))

    def do_open_picture(self, window):
        name = self.rng.choice(["p.png", "q.pdf", "blank.png", "d.npz"])
        self._turn(window.read).open_paths([self.folder / name])

    def do_train(self, window):
        form = self._turn(window.train).setup.form
        form.layers.line.setText(self.rng.choice(NETWORKS))
        window.train.controls.rate.setValue(self.rng.choice([0.01, 0.01, 1e5]))
        form.fields["epochs"].setValue(1)
        trainer = window.trainer
        self.rng.choice([trainer.start_or_pause, trainer.step, trainer.stop])()

    def do_choose_model(self, window):
        self._pick(self.rng.choice([window.picker, window.pages.line_picker]).box)

    def do_resume_delete_or_restore_model(self, window):
        actions = window.model_actions
        self.rng.choice([actions.resume, actions.delete, actions.restore]).trigger()
        if QApplication.activeModalWidget():
            answer_dialog("Delete")

    def do_choose_data(self, window):
        self._turn(window.data)
        name = self.rng.choice(["", "", "d.npz", "job"])
        window.workspace.data.choose(name and str(self.folder / name))
        self._pick(window.data.selection)

    def do_correct_cell(self, window):
        sheet = self._turn(window.read).viewer.sheet
        if sheet.isVisible():
            QTest.keyClick(sheet, self.rng.choice("123"))
            sheet.finish_typing()

    def do_watch(self, window):
        page = self._turn(window.train)
        page.setCurrentIndex(at := self.rng.choice([0, 0, 1]))
        tabs = (page.experiments if at else page).views.tabs
        tabs.setCurrentIndex(self.rng.randrange(tabs.count()))

    def do_teach(self, window):
        if self.teaches:
            self.rng.choice([window.draw, window.data]).teach.click()
            if self.rng.random() < 0.7:
                window.workspace.teacher.stop()

    def do_appearance(self, window):
        window.appearance.set_theme(self.rng.choice(["Light", "Dark"]))
        window.appearance.zoom(self.rng.choice([-1, 0, 1]))
        window.resize(self.rng.randrange(700, 1500), self.rng.randrange(500, 900))

    def do_reopen(self, window):
        self.close()
        self._open()


def main(count=5000, seed=0):
    application, errors = QApplication([]), []
    collector = prepare(application)
    sys.excepthook = lambda *error: errors.append(sys.__excepthook__(*error))
    with tempfile.TemporaryDirectory() as folder:
        folders.home = lambda: Path(folder)
        soak, held = Soak(Path(folder), seed), []
        tracemalloc.start()
        for done in range(1, 6):
            soak.run(count // 5)
            soak.do_reopen(soak.window)
            while not soak.window.workspace.idle:
                breathe(0.02)
            gc.unfreeze()  # the app has one window for life, but here they come and go
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0] >> 20)
            widgets = len(application.allWidgets())
            print(f"{done * count // 5} actions: {held[-1]} MB held, {widgets} widgets", flush=True)
        soak.close()
    del collector
    assert not errors
    assert not [problem for problem in soak.problems if "unexpected" in problem]
    assert held[-1] < held[1] + 60  # the first part may not yet have loaded all that is cached


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
