"""How responsive the window is. It needs a display, such as Xvfb, and Linux to read memory.

python tests/benchmarks/window.py

Beside each wait it prints the CPU time, which other programs on the machine disturb less.
"""

import gc
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter, process_time, thread_time

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inkprop.gui.application import prepare
from inkprop.gui.main_window import MainWindow
from inkprop.gui.widgets.canvas import Canvas
from inkprop.model.ink.pen import evenly_spaced
from inkprop.model.library import folders

sys.path.append(str(Path(__file__).parents[1] / "support"))
import camera
import forms
from driving import LEFT
from inks import write

LAUNCH = """
import gc, os
gc.disable()  # as the command does before these imports
from inkprop.gui.widgets.canvas import Canvas
Canvas.paintEvent = lambda *_: os._exit(0)
from inkprop.gui.cli.main import main
main([])
"""
SUM = "52.5×204-380+96×7.5="  # 20 symbols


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
    beats, timer = [(perf_counter(), thread_time())], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append((perf_counter(), thread_time())))
    timer.start()
    yield
    rest(0.1)
    timer.stop()
    wall, cpu = 1000 * np.diff(beats, axis=0).max(axis=0)
    print(f"Longest stall, {what}: {wall:.0f} ms (CPU {cpu:.0f})")


def megabytes(pid="self", key="VmHWM"):
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    return int(status[key].split()[0]) // 1024


def launch():
    def now():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return perf_counter(), used.ru_utime + used.ru_stime

    times = [now()]
    for _ in range(5):
        subprocess.run([sys.executable, "-c", LAUNCH], check=True)
        times.append(now())
    wall, cpu = np.median(np.diff(times, axis=0), axis=0)
    print(f"Launch to the canvas's first paint: {wall:.2f} s (CPU {cpu:.2f})")


def delays(window, canvas, strokes):
    """For each movement of the pen, the wait for its answer and the CPU time, in ms."""
    found = []
    for stroke in strokes:
        first, *points = (QPoint(round(x), round(y)) for x, y in evenly_spaced(stroke, 4))
        QTest.mousePress(canvas, LEFT, pos=first)
        for point in points:
            wait(lambda: window.workspace.idle)
            rest(0.005)
            began = np.array([perf_counter(), process_time()])
            QTest.mouseMove(canvas, point)
            wait(lambda: window.workspace.idle)
            found.append(1000 * ([perf_counter(), process_time()] - began))
        QTest.mouseRelease(canvas, LEFT, pos=points[-1])
    return found


def pen(window):
    strokes, done = write(SUM, 15, 120, size=0.55), 0
    window.draw.show_belief.click()
    with watching("drawing, with the line network's view open"):
        for last, name in ((3, "1 to 3"), (16, ""), (20, "17 to 20")):
            begin, done = done, len(write(SUM[:last]))
            found = delays(window, window.draw.board, strokes[begin:done])
            if name:
                wall, cpu = np.percentile(found, 95, axis=0)
                print(
                    f"Pen to answer, symbols {name}, 95th percentile: {wall:.0f} ms (CPU {cpu:.0f})"
                )
    wait(lambda: window.workspace.idle)
    print(f"{SUM} was read as {window.draw.answer.text}")
    window.draw.ink.clear()


def photo_of_a_table(path):
    rng = np.random.default_rng(0)
    sheet, _ = forms.table("printed", rng, shape=(25, 6), size=30)
    photo = Image.fromarray(camera.photograph(sheet, rng, slope=2, desk=False))
    scale = (12e6 / (photo.width * photo.height)) ** 0.5
    photo.resize((round(scale * photo.width), round(scale * photo.height))).convert("RGB").save(
        path
    )


def reading(window, photo):
    page = window.read
    with watching("reading a photo"):
        window.turn_to(page)
        page.open_paths([photo])
        seconds = wait(lambda: page.viewer.page and page.viewer.page.is_read)
        wait(lambda: window.workspace.idle)
    cells = sum(len(row.cells) for row in page.viewer.page.sheet().rows)
    print(f"12 megapixels to a sheet of {cells} cells: {seconds:.2f} s")
    with watching("checking its cells"):
        for _ in range(20):
            QTest.keyClick(page.viewer.sheet, Qt.Key.Key_Down)
            page.commands.accept.trigger()
            rest(0.03)


def training(window):
    trainer, views = window.trainer, window.train.views.tabs
    with watching("opening Train and loading MNIST"):
        window.turn_to(window.train)
        wait(window.train.controls.start.isEnabled)
    trainer.start_or_pause()
    for index in range(views.count()):
        with watching(f"training, with {views.tabText(index)} in view"):
            views.setCurrentIndex(index)
            rest(3)
    early = megabytes(key="VmRSS")
    tasks = Path("/proc/self/task").glob("*/children")
    workers = sum(megabytes(pid) for task in tasks for pid in task.read_text().split())
    for page, name in ((window.draw, "Draw"), (window.inspect, "Inspect"), (window.data, "Data")):
        with watching(f"training, with {name} in view"):
            window.turn_to(page)
            for canvas in page.findChildren(Canvas)[:1]:
                delays(window, canvas, write("7", 30, 10, size=0.5))
            rest(2)
    grown = megabytes(key="VmRSS") - early
    trainer.stop()
    print(f"Stop, with saving: {1000 * wait(lambda: not trainer.running):.0f} ms")
    print(f"Memory: {megabytes() + workers} MB at its peak; the last three pages added {grown} MB")


def main():
    launch()
    collector = prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        folders.home, photo = lambda: Path(folder), Path(folder, "table.jpg")
        with ProcessPoolExecutor(1, get_context("spawn")) as other:  # its memory must not count
            other.submit(photo_of_a_table, photo).result()
        window = MainWindow()
        window.show()
        gc.freeze()
        rest(0.04)
        with watching("loading the models and scipy"):
            rest(0.2)
            wait(lambda: window.workspace.idle)
        pen(window)
        reading(window, photo)
        training(window)
        window.workspace.models.select("cnn")
        for page, name in ((window.data, "scoring on Data"), (window.inspect, "opening Inspect")):
            with watching(name):
                window.turn_to(page)
                wait(lambda: window.workspace.idle)
        print(f"Memory of the window alone, at its peak: {megabytes()} MB")
        window.close()
    del collector


if __name__ == "__main__":
    main()
