"""The Train page."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from inkprop.gui.model_actions import ModelActions
from inkprop.gui.state.model_entry import Entry
from inkprop.gui.state.model_list import LIVE
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.controls import Controls
from inkprop.gui.train.experiments_panel import ExperimentsPanel
from inkprop.gui.train.run_data import RunData
from inkprop.gui.train.runs_table import RunsTable
from inkprop.gui.train.setup_panel import SetupPanel
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.train.views.tabs import Views
from inkprop.gui.widgets.building import column, panel, row
from inkprop.gui.widgets.tab_widget import TabWidget
from inkprop.model.errors import InkpropError
from inkprop.model.nn.settings import Settings
from inkprop.model.training.curve_charts import Plotted

_INVITATION = "Press Start, and watch the accuracy rise as the network learns."


class TrainPage(TabWidget):
    def __init__(self, workspace: Workspace, trainer: Trainer, actions: ModelActions) -> None:
        super().__init__()
        self._workspace, self._trainer = workspace, trainer
        self.setup = SetupPanel(trainer.plan, workspace.data)
        self.controls = Controls(trainer, workspace.models)
        self.views = Views(workspace, _INVITATION, self._report)
        self.runs = RunsTable(workspace, actions)
        self.experiments = ExperimentsPanel(workspace)
        results = column(self.controls, (self.views, 4), (self.runs, 1))
        self.addTab(panel(row(self.setup, (results, 1), margin=12)), "Your runs")
        self.addTab(self.experiments, "Experiments")
        self.tabBar().setAccessibleName("Runs or experiments")
        # Several signals in quick succession cause only one plot.
        self._replot = QTimer(self, singleShot=True, interval=5)
        self._replot.timeout.connect(self._plot)
        for signal in (
            *(self.runs.changed, self.views.turned, workspace.models.selected),
            *(trainer.progressed, trainer.recordings.changed),
        ):
            signal.connect(self._replot.start)
        self.experiments.settings_wanted.connect(self._adopt)
        trainer.ended.connect(self._ended)
        workspace.data.changed.connect(self._data_changed)
        workspace.code_loaded.connect(self.setup.form.check_layers)

    def train_on(self, source: str) -> None:
        self.setCurrentIndex(0)
        self._trainer.train_on(source)

    def shut_down(self) -> None:
        self.experiments.halt()
        self._trainer.plan.remember()
        self.runs.remember()

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.data.need()
        super().showEvent(event)

    def _data_changed(self) -> None:
        if self.isVisible() and self._workspace.data.source:
            self._workspace.data.need()

    def _adopt(self, settings: Settings) -> None:
        self._trainer.plan.adopt(settings)
        self.setup.show_form(True)
        self.setCurrentIndex(0)

    def _ended(self) -> None:
        history, failure = self._trainer.history, self._trainer.failure
        if history and history.diverged and failure and not self.controls.isVisible():
            self._workspace.notice.emit(failure[0].upper() + failure[1:])

    def _plot(self) -> None:
        trainer, chosen = self._trainer, self._workspace.models.chosen
        trainer.watch(self.views.shows_snapshots)
        if self.views.shows_snapshots and chosen.key != LIVE:
            trainer.recordings.ask_for(chosen)
        runs = list(filter(None, map(self._plotted, self.runs.ticked())))
        self.views.display(runs, self._plotted(chosen), trainer.recordings.problem)

    def _plotted(self, entry: Entry) -> Plotted | None:
        trainer, history = self._trainer, entry.about.history
        if entry.key == LIVE:
            history = trainer.history or history
        recording = trainer.recordings.of(history)
        if entry.key == LIVE and trainer.running:
            recording = trainer.running.recording
        name, colour = entry.about.name, self.runs.colour(entry)
        return Plotted(name, history, colour, recording) if history else None

    def _report(self) -> Callable[[], str]:
        """For a worker to call."""
        data, check = RunData(self._workspace.data), self._workspace.slow.check
        ticked = [(e, self.runs.colour(e)) for e in self.runs.ticked() if e.about.history]

        def write() -> str:
            from inkprop.model.training.report.document import reported, runs_report

            runs = []
            for entry, colour in ticked:
                model, dataset = entry.load(), None
                with suppress(InkpropError):  # the report says that the data was not open
                    dataset = data.open(model, check)
                runs.append(reported(model, dataset, colour))
            return runs_report(runs)

        return write
