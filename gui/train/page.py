"""The Train page."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from inkprop.gui.model_actions import ModelActions
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.controls import Controls
from inkprop.gui.train.curves import Curves
from inkprop.gui.train.experiments_panel import ExperimentsPanel
from inkprop.gui.train.runs_table import RunsTable
from inkprop.gui.train.setup_panel import SetupPanel
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets.building import column, panel, row


class TrainPage(QTabWidget):
    def __init__(self, workspace: Workspace, trainer: Trainer, actions: ModelActions) -> None:
        super().__init__()
        self._workspace, self._trainer = workspace, trainer
        self.setup = SetupPanel(workspace)
        self.controls = Controls(trainer, self._begin)
        self.curves = Curves(workspace)
        self.runs = RunsTable(workspace, actions)
        self.experiments = ExperimentsPanel()
        results = column(self.controls, (self.curves, 7), (self.runs, 2))
        self.runs.setMinimumHeight(self.runs.minimumSizeHint().height())
        self.addTab(panel(row(self.setup, (results, 1), margin=12)), "Your runs")
        self.addTab(self.experiments, "Experiments")
        self.tabBar().setAccessibleName("Runs or experiments")
        self.setup.changed.connect(self._setup_changed)
        # Plotting waits for its own turn of the event loop, and serves all that came meanwhile.
        self._replot = QTimer(self, singleShot=True, interval=5)
        self._replot.timeout.connect(self._plot)
        self.runs.changed.connect(self._replot.start)
        trainer.progressed.connect(self._replot.start)
        self.experiments.problem.connect(workspace.problem)
        self._setup_changed()
        self._plot()

    def shut_down(self) -> None:
        self.experiments.halt()
        self.setup.remember()
        self.runs.remember()

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.data.need()
        super().showEvent(event)

    def _setup_changed(self) -> None:
        self.controls.prepare(self.setup.problem(), self.setup.form.rate.value())

    def _begin(self, paused: bool) -> None:
        if dataset := self._workspace.data.dataset:
            self.setup.form.rate.interpretText()
            self._trainer.start(self.setup.form.settings(), dataset, self.setup.run_name(), paused)

    def _plot(self) -> None:
        progress = self._trainer.progress
        self.curves.display(self.runs.shown(progress.history if progress else None))
