"""The views of some runs, one at a time, and saving them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.views.curves import Curves
from inkprop.gui.train.views.inside import Inside
from inkprop.gui.train.views.plot import Plot
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.building import button, choice, column, described, row
from inkprop.model.storage import write_atomically
from inkprop.model.training.curve import curves_csv
from inkprop.model.training.curve_charts import Plotted
from inkprop.model.training.experiments.experiment import View

_MEASURING = "Measuring…"
_REPORT_TIP = "Save one HTML file with the settings, curves, confusion matrix and worst mistakes."


class Views(QWidget):
    turned = Signal()  # another view is shown, or none is

    def __init__(
        self,
        workspace: Workspace,
        invitation: str,
        report: Callable[[], Callable[[], str]],
        of_experiment: bool = False,
    ) -> None:
        """`report` gives a function for a worker to call, which returns the HTML."""
        super().__init__()
        self._workspace, self._invitation, self._report = workspace, invitation, report
        self._runs: Sequence[Plotted] = ()
        self._focus: Plotted | None = None
        self._problem, self._of_experiment = "", of_experiment
        self.tabs = described(QTabBar(drawBase=False, usesScrollButtons=False), "Views")
        for view in View:
            if of_experiment or view != View.TRIALS:
                self.tabs.addTab(view)
        self.curves, self.inside, self.trials = Curves(invitation), Inside(), Plot("Trials plot")
        self._stack = QStackedWidget()
        for page in (self.curves, self.inside, self.trials):
            self._stack.addWidget(page)
        self.picker = choice("Run", tip="The run that this view shows.", letters=14)
        self.picker.hide()
        self.report = button("Report…", self._ask("report.html", self.save_report), _REPORT_TIP)
        self.save = button("Save", lambda: None, "Save this view, or the curves' numbers.")
        self.save.setMenu(menu := QMenu(self))
        menu.addAction("This view as PNG…", self._ask("view.png", self.save_png))
        menu.addAction("The curves as CSV…", self._ask("curves.csv", self.save_csv))
        tools = row(self.tabs, None, self.curves.tools, self.picker, self.save, self.report)
        self.setLayout(column(tools, (self._stack, 1)))
        self.tabs.currentChanged.connect(self._turned)
        self.picker.activated.connect(self._redraw)

    @property
    def view(self) -> View:
        return View(self.tabs.tabText(self.tabs.currentIndex()))

    @property
    def shows_snapshots(self) -> bool:
        return self.isVisible() and self.view not in (View.CURVES, View.TRIALS)

    def turn_to(self, view: View, log: bool = False) -> None:
        self.curves.log.setChecked(log)
        self.tabs.setCurrentIndex(list(View).index(view))

    def display(
        self, runs: Sequence[Plotted], focus: Plotted | None = None, problem: str = ""
    ) -> None:
        """`problem` says why the run in `focus` has no snapshots."""
        self._runs, self._focus, self._problem = runs, focus, problem
        names = [run.name for run in runs]
        if self._of_experiment and names != list(
            map(self.picker.itemText, range(self.picker.count()))
        ):
            with QSignalBlocker(self.picker):
                self.picker.clear()
                self.picker.addItems(names)
        for each in (self.save, self.report):
            each.setEnabled(bool(runs))
        if self.isVisible():
            self._redraw()

    def save_png(self, path: Path) -> None:
        buffer = QBuffer()
        self._stack.grab().save(buffer, "PNG")
        self._write(path, partial(bytes, buffer.data().data()))

    def save_csv(self, path: Path) -> None:
        text = curves_csv((run.name, run.history) for run in self._runs)
        self._write(path, partial(text.encode, "utf-8-sig"))

    def save_report(self, path: Path) -> None:
        html = self._report()
        self._write(path, lambda: html().encode(errors="replace"))

    def showEvent(self, event: QShowEvent) -> None:
        self._turned()

    def hideEvent(self, event: QHideEvent) -> None:
        self.turned.emit()

    def _ask(self, name: str, save: Callable[[Path], None]) -> Callable[[], None]:
        return lambda: dialogs.save_file(self, "Save", name, save)

    def _write(self, path: Path, content: Callable[[], bytes]) -> None:
        saved = partial(self._workspace.notice.emit, f"Saved {path}")
        self._workspace.slow.submit(
            None, lambda: write_atomically(path, content()), lambda _: saved()
        )

    def _turned(self) -> None:
        self._redraw()
        self.turned.emit()

    def _redraw(self) -> None:
        view, runs, focus = self.view, self._runs, self._focus
        if self._of_experiment and runs:
            focus = runs[self.picker.currentIndex()]
        self.curves.tools.setVisible(view == View.CURVES)
        self.picker.setVisible(self._of_experiment and view in (View.WEIGHTS, View.MAP))
        if view == View.CURVES:
            self._stack.setCurrentWidget(self.curves)
            self.curves.display(runs, focus)
        elif view == View.TRIALS:
            self._stack.setCurrentWidget(self.trials)
        else:
            self._stack.setCurrentWidget(self.inside)
            hint = self._problem or (_MEASURING if focus else self._invitation)
            self.inside.display(view, runs, focus, hint)
