"""The classic experiments, one click each."""

from contextlib import closing
from functools import partial

from PySide6.QtCore import QObject, QThread, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSpinBox, QWidget

from inkprop.gui import theme
from inkprop.gui.state.worker import message_for
from inkprop.gui.train.plot import Plot
from inkprop.gui.widgets.building import button, card, column, described, label, row
from inkprop.model.training.experiments import EXPERIMENTS, Experiment, Measurement, Results


class ExperimentThread(QThread):
    measured = Signal(object)
    failed = Signal(str)

    def __init__(self, experiment: Experiment, trials: int | None, parent: QObject) -> None:
        super().__init__(parent)
        self._experiment, self._trials = experiment, trials

    def run(self) -> None:
        try:
            with closing(self._experiment.measurements(self._trials)) as measurements:
                for measurement in measurements:
                    if self.isInterruptionRequested():
                        return
                    if measurement:
                        self.measured.emit(measurement)
        except Exception as error:
            self.failed.emit(message_for(error))


class ExperimentsPanel(QWidget):
    problem = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.running: ExperimentThread | None = None
        self.results: Results | None = None
        self._drawn: dict[tuple[str, int], int] = {}
        self.starters = {
            name: button(experiment.title, partial(self.begin, name), f"inkprop experiment {name}")
            for name, experiment in EXPERIMENTS.items()
        }
        self.trials = described(QSpinBox(maximum=100), "Trials", "Usually 10, or 3 on MNIST.")
        self.trials.setSpecialValueText("usual")
        self.stop = button("Stop", self.halt)
        self.stop.setEnabled(False)
        self.plot = Plot("Experiment plot", legend_corner=(-10, -10))
        self._title = label("Choose an experiment above", "heading")
        self._notice = label(
            "Each trial is drawn dotted as it comes in, and their mean in bold.", wrap=True
        )
        self._bar = described(QProgressBar(textVisible=False), "Progress")
        self._timer = QTimer(self, singleShot=True, interval=200)
        self._timer.timeout.connect(self._redraw)
        tools = row(*self.starters.values(), None, label("Trials"), self.trials, self.stop)
        self.setLayout(
            column(tools, self._bar, (self.plot, 1), card(self._title, self._notice), margin=12)
        )

    def begin(self, name: str) -> None:
        self.halt()
        experiment = EXPERIMENTS[name]
        trials = self.trials.value() or experiment.trials
        self.results, self._drawn = Results(experiment), {}
        self._title.setText(experiment.title)
        self._notice.setText(experiment.notice)
        self._bar.setRange(0, trials * len(experiment.curves) * len(experiment.epochs))
        self._bar.setValue(0)
        self.plot.keep_only(())
        self.plot.name_curves([])
        self.plot.set_axes("Epochs", experiment.measure)
        self.running = thread = ExperimentThread(experiment, trials, self)
        thread.measured.connect(partial(self._add, self.results))
        thread.finished.connect(partial(self._ended, self.results))
        thread.failed.connect(self.problem)
        thread.start()
        self.stop.setEnabled(True)

    def halt(self) -> None:
        if thread := self.running:
            thread.requestInterruption()
            thread.wait()
            thread.deleteLater()
        self.running = None
        self.stop.setEnabled(False)

    def _ended(self, results: Results) -> None:
        if results is self.results:  # a thread that was replaced may still have signals under way
            self.halt()

    def _add(self, results: Results, measurement: Measurement) -> None:
        results.add(measurement)
        if not self._timer.isActive():
            self._timer.start()

    def _redraw(self) -> None:
        assert self.results
        epochs = self.results.experiment.epochs
        for (name, trials), colour in zip(self.results.trials.items(), theme.CURVES, strict=False):
            for number, values in enumerate(trials):
                if self._drawn.get((name, number)) != len(values):
                    self._drawn[name, number] = len(values)
                    self.plot.draw((name, number), epochs[: len(values)], values, colour, "dotted")
            mean = self.results.mean(name)
            self.plot.draw(name, epochs[: len(mean)], mean, colour, "bold")
        self.plot.name_curves([(name, name) for name in self.results.trials])
        self._bar.setValue(sum(self._drawn.values()))
