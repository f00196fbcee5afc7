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
from PySide6.QtWidgets import QApplication

from inkprop.gui.application import prepare
from inkprop.gui.main_window import MainWindow
from inkprop.model.data.mnist import mnist
from inkprop.model.library import folders

from driving import LEFT, answer_dialog, click, draw
from inks import picture_of, write

NETWORKS = ("dense10", "conv8x5 pool4 norm relu dense10", "dense30 sigmoid dense10 sigmoid", "conv")


def breathe(seconds):
    """`QTest.qWait` would keep the interpreter from the workers."""
    time.sleep(seconds)
    QApplication.processEvents()


class Soak:
    def __init__(self, folder, seed):
        self.rng, self.folder, self.problems = random.Random(seed), folder, set()
        picture_of("42").save(folder / "p.png")
        few = mnist().train[:600]
        np.savez(folder / "d.npz", images=few.images, labels=few.labels % 3)
        self._open()

    def run(self, count):
        actions = [name for name in vars(Soak) if name.startswith("do_")]
        rare = {"do_reopen": 0.04, "do_teach": 0.1, "do_experiment": 0.2, "do_theme": 0.05}
        for name in self.rng.choices(actions, [rare.get(name, 1) for name in actions], k=count):
            getattr(self, name)(self.window)
            breathe(self.rng.choice([0, 0, 0.002, 0.015]))
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def close(self):
        self.window.close()
        assert not any(thread.isRunning() for thread in self.window.findChildren(QThread))
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _open(self):
        self.window = MainWindow()
        self.window.workspace.problem.connect(self.problems.add)
        self.window.show()

    def _turn(self, page):
        self.window.turn_to(page)
        return page

    def _poke(self, view):
        place = QPoint(self.rng.randrange(view.width()), self.rng.randrange(view.height()))
        QTest.mouseMove(view, place)
        QTest.mouseClick(view, LEFT, pos=place)

    def _pick(self, box, among=None):
        box.setCurrentIndex(index := self.rng.randrange(among or max(box.count(), 1)))
        box.activated.emit(index)

    def do_draw(self, window):
        canvas = self.rng.choice([self._turn(window.draw).board, window.inspect.specimen.canvas])
        draw(canvas, write(str(self.rng.randrange(10)), self.rng.randrange(600), 40))

    def do_edit(self, window):
        page = self._turn(window.draw)
        click(self.rng.choice([page.undo, page.redo, page.clear_button, page.clear_button]))

    def do_correct(self, window):
        QTest.keyClicks(self._turn(window.draw).board, str(self.rng.randrange(10)))

    def do_picture(self, window):
        window.draw.open_picture(self.folder / self.rng.choice(["p.png", "d.npz"]))

    def do_turn(self, window):
        window.pages.setCurrentIndex(self.rng.randrange(4))

    def do_set_up(self, window):
        setup = self._turn(window.train).setup
        setup.form.layers.line.setText(self.rng.choice(NETWORKS))
        setup.form.rate.setValue(self.rng.choice([0.01, 0.01, 1e5]))
        setup.form.epochs.setValue(1)

    def do_control(self, window):
        window.train.setCurrentIndex(0)
        controls = self._turn(window.train).controls
        click(self.rng.choice([controls.start, controls.start, controls.step, controls.stop]))

    def do_adjust(self, window):
        controls, curves = window.train.controls, self._turn(window.train).curves
        self._pick(self.rng.choice([controls.speed, curves.axis]))
        self.rng.choice([controls.frozen.click, controls.rate.stepDown, curves.log.click])()
        self._poke(curves.loss.view.viewport())

    def do_choose_model(self, window):
        self._pick(self.rng.choice([window.picker, window.draw.opinions.other]).box)

    def do_resume(self, window):
        window.model_actions.resume.trigger()

    def do_delete_model(self, window):
        if window.model_actions.delete.isEnabled():
            window.model_actions.delete.trigger()
            answer_dialog("Delete")

    def do_inspect(self, window):
        page = self._turn(window.inspect)
        self.rng.choice([page.quantities, page.lessons]).setCurrentIndex(self.rng.randrange(3))
        self._poke(self.rng.choice([page.diagram, page.mosaic]).viewport())
        self.rng.choice([page.walk.next, page.walk.back, page.specimen.sample]).click()

    def do_browse(self, window):
        page = self._turn(window.data)
        self._pick(self.rng.choice([page.part, page.filter]))
        self._poke(self.rng.choice([page.confusion, page.thumbnails]).viewport())
        QTest.keyClick(page.thumbnails, Qt.Key.Key_Down)

    def do_choose_data(self, window):
        window.workspace.data.choose(self.rng.choice(["", "", str(self.folder / "d.npz")]))

    def do_teach(self, window):
        window.draw.teach.click()

    def do_experiment(self, window):
        panel = self._turn(window.train).experiments
        self.rng.choice([*panel.starters.values(), *[panel.stop] * 9]).click()

    def do_theme(self, window):
        window.set_theme(self.rng.choice(["Light", "Dark"]))
        window.resize(self.rng.randrange(1000, 1500), self.rng.randrange(600, 900))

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
    assert held[-1] < held[0] + 60


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
