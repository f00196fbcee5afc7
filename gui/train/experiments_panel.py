"""The experiments: a question, one click, and the view that answers it."""

from collections.abc import Callable
from contextlib import closing
from copy import copy
from functools import partial

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QProgressBar, QSpinBox, QWidget

from inkprop.gui.state.worker import message_for
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.views.tabs import Views
from inkprop.gui.widgets.building import button, card, column, described, label, row
from inkprop.model.training.experiments.catalogue import EXPERIMENTS
from inkprop.model.training.experiments.experiment import Experiment, Results, Trial

_INVITATION = "What do you expect? Press Run to find out."


class ExperimentThread(QThread):
    measured = Signal(object)  # a Trial
    failed = Signal(str)

    def __init__(self, experiment: Experiment, trials: int, parent: QObject) -> None:
        super().__init__(parent)
        self._experiment, self._trials = experiment, trials

    def run(self) -> None:
        try:
            with closing(self._experiment.progress(self._trials, snapshots=True)) as trials:
                for trial in trials:
                    if self.isInterruptionRequested():
                        return
                    if trial:
                        self.measured.emit(trial)
        except Exception as error:
            self.failed.emit(message_for(error))


class ExperimentsPanel(QWidget):
    settings_wanted = Signal(object)  # the Settings of one run, for the user to vary

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.running: ExperimentThread | None = None
        self._results = {name: Results(each) for name, each in EXPERIMENTS.items()}
        self.list = described(QListWidget(), "Experiments")
        self.list.setSpacing(3)
        self.list.addItems([name.replace("-", " ") for name in EXPERIMENTS])
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedWidth(self.list.sizeHintForColumn(0) + 30)
        self.question = label(role="heading", wrap=True, scale=1.35)
        self.method = label(wrap=True)
        self.answer = label(wrap=True, scale=1.1)
        self.start = button("Run", self._run_or_halt, role="primary")
        self.start.setMinimumWidth(self.fontMetrics().horizontalAdvance("Stop") + 50)
        self.trials = described(
            QSpinBox(minimum=1, maximum=100), "Trials", "How many seeds each run is tried with."
        )
        self.vary = button("Vary a run", lambda: None, "Open its settings under Your runs.")
        self.vary.setMenu(QMenu(self))
        self.views = Views(workspace, _INVITATION, self._report, of_experiment=True)
        self._bar = described(QProgressBar(textVisible=False), "Progress")
        self._answer_card = card(self.answer)
        self._timer = QTimer(self, singleShot=True, interval=150)
        self._timer.timeout.connect(self._redraw)
        top = row((self.question, 1), label("Trials"), self.trials, self.vary, self.start)
        right = column(top, self.method, self._bar, (self.views, 1), self._answer_card)
        self.setLayout(row(self.list, (right, 1), margin=12))
        self.list.currentRowChanged.connect(self._chosen)
        self.list.itemActivated.connect(self.begin)
        self.list.setCurrentRow(0)

    @property
    def name(self) -> str:
        return list(EXPERIMENTS)[self.list.currentRow()]

    @property
    def results(self) -> Results:
        return self._results[self.name]

    def begin(self) -> None:
        self.halt()
        self._results[self.name] = results = Results(EXPERIMENTS[self.name], self.trials.value())
        self.running = thread = ExperimentThread(results.experiment, results.count, self)
        thread.measured.connect(partial(self._add, results))
        thread.finished.connect(partial(self._ended, results))
        thread.failed.connect(self._workspace.problem)
        thread.start()
        self._redraw()

    def halt(self) -> None:
        if thread := self.running:
            thread.requestInterruption()
            thread.wait()
            thread.deleteLater()
        self.running = None

    def _run_or_halt(self) -> None:
        if self.running:
            self.halt()
            self._redraw()
        else:
            self.begin()

    def _chosen(self) -> None:
        self.halt()
        experiment, menu = self.results.experiment, self.vary.menu()
        self.question.setText(experiment.question)
        self.method.setText(experiment.method)
        self.answer.setText(experiment.answer)
        self.trials.setValue(self.results.count)
        menu.clear()
        for name, settings in experiment.runs.items():
            menu.addAction(name, partial(self.settings_wanted.emit, settings))
        self.vary.setVisible(experiment.on_mnist)
        self.views.turn_to(experiment.view, experiment.log)
        self._redraw()

    def _ended(self, results: Results) -> None:
        if results is self.results:  # a replaced thread may still have signals in the queue
            self.halt()
            self._redraw()

    def _add(self, results: Results, trial: Trial) -> None:
        results.add(trial)
        if not self._timer.isActive():
            self._timer.start()

    def _redraw(self) -> None:
        results = self.results
        self.start.setText("Stop" if self.running else "Run")
        self.start.setAccessibleName(self.start.text())
        self._bar.setValue(round(100 * results.share_done))
        self._answer_card.setVisible(results.share_done == 1)
        self.views.trials.display(results.chart(), "" if results.share_done else _INVITATION)
        self.views.display(results.first_trials())
        self.views.report.setEnabled(results.share_done == 1)

    def _report(self) -> Callable[[], str]:
        from inkprop.model.training.report.document import experiment_report

        return partial(experiment_report, copy(self.results))
