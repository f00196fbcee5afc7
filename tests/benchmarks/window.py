"""How responsive the window is. It needs a display, such as Xvfb, and Linux to read memory.

python tests/benchmarks/window.py
"""

import gc
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inkprop.gui.application import prepare
from inkprop.gui.main_window import MainWindow
from inkprop.model.ink.pen import evenly_spaced
from inkprop.model.library import folders
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run

LAUNCH = """
import os, sys
from inkprop.gui.widgets.canvas import Canvas
Canvas.paintEvent = lambda *_: os._exit(0)
from inkprop.gui.cli.main import main
main([])
"""
FIVE = np.array([[55, 0], [8, 0], [4, 44], [35, 38], [58, 60], [50, 90], [25, 100], [0, 88.0]])
TWO = np.array([[0, 20], [25, 0], [55, 15], [45, 50], [0, 100], [62, 100.0]])


def wait(condition):
    """In a real event loop, as `QTest.qWait` would starve the workers of the interpreter."""
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    began = perf_counter()
    loop.exec()
    timer.stop()
    return perf_counter() - began


def rest(seconds):
    end = perf_counter() + seconds
    wait(lambda: perf_counter() > end)


@contextmanager
def watching(what):
    beats, timer = [perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(perf_counter()))
    timer.start()
    yield
    rest(0.1)
    timer.stop()
    print(f"Longest stall, {what}: {1000 * np.diff(beats).max():.0f} ms")


def megabytes(pid="self", key="VmHWM"):
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    return int(status[key].split()[0]) // 1024


def pen(window):
    board, delays = window.draw.board, []
    for place in range(10):
        stroke = (FIVE, TWO)[place % 2] + (20 + 84 * place, 100)
        first, *points = (QPoint(round(x), round(y)) for x, y in evenly_spaced(stroke, 5))
        QTest.mousePress(board, Qt.MouseButton.LeftButton, pos=first)
        delays.append([])
        for point in points:
            began = perf_counter()
            QTest.mouseMove(board, point)
            wait(lambda: window.workspace.idle)
            delays[-1].append(1000 * (perf_counter() - began))
            rest(0.005)
        QTest.mouseRelease(board, Qt.MouseButton.LeftButton, pos=points[-1])
    first, tenth = (np.percentile(np.concatenate(part), 95) for part in (delays[:2], delays[-2:]))
    print(f"Pen to answer, 95th percentile: {first:.0f} ms at first, {tenth:.0f} ms by digit ten")


def photo(window, folder):
    board = window.draw.board
    board.grab().save(str(folder / "p.png"))
    Image.open(folder / "p.png").convert("RGB").resize((4600, 2600)).save(folder / "p.jpg")
    with watching("reading a photo"):
        window.draw.open_picture(folder / "p.jpg")
        seconds = wait(lambda: board.picture and window.workspace.idle)
    print(f"12 megapixels: {seconds:.2f} s, read as {window.draw.answer.text}")
    window.draw.clear()


def training(window):
    trainer, controls = window.trainer, window.train.controls
    with watching("opening Train and loading MNIST"):
        window.turn_to(window.train)
        wait(controls.start.isEnabled)
    with watching("training"):
        began = perf_counter()
        controls.start.click()
        rest(5)
        early = megabytes(key="VmRSS")
        tasks = Path("/proc/self/task").glob("*/children")
        helpers = sum(megabytes(pid) for task in tasks for pid in task.read_text().split())
        wait(lambda: trainer.progress.history.finished)
        late = megabytes(key="VmRSS")
        wait(lambda: not trainer.running)
        seconds = perf_counter() - began
    print(f"Memory: {megabytes() + helpers} MB at its peak; grew {late - early} MB after 5 s")
    began = perf_counter()
    Run(preset("cnn")).finish()
    print(f"Training takes {seconds / (perf_counter() - began):.2f}× as long as without a window")
    pauses = []
    controls.start.click()
    for _ in range(10):
        rest(0.33)
        trainer.pause(True)
        pauses.append(wait(lambda: trainer.running._wake._waiters))
        trainer.pause(False)
    trainer.stop()
    stop = wait(lambda: not trainer.running)
    print(f"Pause: {1000 * max(pauses):.0f} ms at most. Stop, with saving: {1000 * stop:.0f} ms")


def main():
    launches = []
    for _ in range(5):
        began = perf_counter()
        subprocess.run([sys.executable, "-c", LAUNCH], check=True)
        launches.append(perf_counter() - began)
    print(f"Launch to the canvas's first paint: {np.median(launches):.2f} s")
    collector = prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        folders.home = lambda: Path(folder)
        window = MainWindow()
        window.show()
        gc.freeze()
        rest(0.04)
        with watching("loading the models and scipy"):
            rest(0.2)
            wait(lambda: window.workspace.idle)
        pen(window)
        photo(window, Path(folder))
        training(window)
        window.workspace.models.select("cnn")
        for page, name in ((window.data, "scoring on Data"), (window.inspect, "opening Inspect")):
            with watching(name):
                window.turn_to(page)
                wait(lambda: window.workspace.idle)
        window.close()
    del collector


if __name__ == "__main__":
    main()
