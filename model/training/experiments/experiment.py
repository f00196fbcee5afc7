"""What an experiment is, how it is run, and its results."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from inkprop.model.nn.history import History
from inkprop.model.nn.settings import Range, Settings
from inkprop.model.training.chart import Chart, Series, Style, colour
from inkprop.model.training.curve_charts import Plotted
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.evaluation import Evaluation, score
from inkprop.model.training.run import Run
from inkprop.model.training.watching.recording import Recording

_TRIALS = Range("number of trials", 1, 1000)


class View(StrEnum):
    CURVES = "Curves"
    WEIGHTS = "Weights"
    GRADIENTS = "Gradients"
    MAP = "Map"
    TRIALS = "Trials"


class Measure(NamedTuple):
    """What is compared between trials, if it is not the validation accuracy at each point."""

    name: str
    epochs: tuple[float, ...]  # when it is measured
    setup: Callable[[Settings], tuple[Run, Callable[[], float]]]  # a run, and how to measure it


class Trial(NamedTuple):
    """One run of an experiment, finished or not."""

    name: str
    number: int  # also its seed
    history: History
    classes: tuple[str, ...]
    epochs: tuple[float, ...] = ()
    values: tuple[float, ...] = ()
    done: bool = False
    # Only the first trial has these:
    recording: Recording | None = None
    evaluation: Evaluation | None = None  # on the test samples, at the end


@dataclass(frozen=True)
class Experiment:
    question: str
    method: str  # what is compared, without the result
    answer: str
    runs: dict[str, Settings]
    view: View  # the one that shows the answer
    trials: int = 1
    measure: Measure | None = None
    on_mnist: bool = True
    log: bool = False  # whether the curves need a log scale to show the answer

    @property
    def measure_name(self) -> str:
        return self.measure.name if self.measure else "Validation accuracy"

    def progress(self, trials: int, snapshots: bool) -> Generator[Trial | None, None, None]:
        """Yields a trial when it has new values, and None at other steps, so callers can stop.

        The first trial of each run is recorded at its start and end, and with `snapshots`, between.
        """
        for number in range(trials):
            for name, settings in self.runs.items():
                yield from self._trial(name, replace(settings, seed=number), snapshots)

    def _trial(self, name: str, settings: Settings, snapshots: bool) -> Iterator[Trial | None]:
        run, take = self.measure.setup(settings) if self.measure else (Run(settings), None)
        trial = Trial(name, settings.seed, run.history, run.data.classes)
        recording = None if trial.number else Recording(run.network, run.data)

        def updated(trial: Trial) -> Trial:
            history, epochs, values = run.history, trial.epochs, trial.values
            if recording and (
                not history.step or (snapshots and history.curve != trial.history.curve)
            ):
                recording.add(history.step, run.network)
            if self.measure and take:
                epoch = history.samples / run.data.epoch_size + 1e-9
                if due := [e for e in self.measure.epochs[len(values) :] if e <= epoch]:
                    epochs, values = (*epochs, *due), values + (take(),) * len(due)
            elif history.curve != trial.history.curve:
                epochs = tuple(point.step / run.data.steps_per_epoch for point in history.curve)
                values = tuple(point.validation_accuracy or 0 for point in history.curve)
            return trial._replace(history=history, epochs=epochs, values=values)

        trial = updated(trial._replace(recording=recording))
        with closing(run.progress()) as steps, suppress(Diverged):  # diverging is a result too
            for _ in steps:
                count, trial = len(trial.values), updated(trial)
                yield trial if len(trial.values) > count else None
        trial = updated(trial)
        if recording:
            recording.add(run.history.step, run.network)
            while not recording.is_complete:
                recording.measure_next()
                yield trial
            if not run.history.diverged:
                trial = trial._replace(evaluation=score(run.network, run.data.test[0]))
        yield trial._replace(done=True)


class Results:
    """Each run's trials so far."""

    def __init__(self, experiment: Experiment, count: int | None = None) -> None:
        """`count` is the number of trials, by default the experiment's own."""
        self.experiment = experiment
        self.count: int = _TRIALS.checked(experiment.trials if count is None else count)
        self.trials: dict[str, tuple[Trial, ...]] = dict.fromkeys(experiment.runs, ())

    @property
    def share_done(self) -> float:
        shares = (
            1 if trial.done else 0.9 * trial.history.step / trial.history.steps
            for trials in self.trials.values()
            for trial in trials
        )
        return sum(shares) / (self.count * len(self.trials))

    def add(self, trial: Trial) -> None:
        """It replaces `trials` and never changes it, so a shallow copy may go to another thread."""
        self.trials = self.trials | {trial.name: (*self.trials[trial.name][: trial.number], trial)}

    def mean(self, name: str) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Epochs and values, over the trials that are done, up to the end of the shortest."""
        done = [trial for trial in self.trials[name] if trial.done]
        if not done:
            return (), ()
        epochs = min((trial.epochs for trial in done), key=len)
        return epochs, tuple(np.mean([t.values[: len(epochs)] for t in done], axis=0).tolist())

    def first_trials(self) -> list[Plotted]:
        return [
            Plotted(name, trials[0].history, colour(number), trials[0].recording)
            for number, (name, trials) in enumerate(self.trials.items())
            if trials
        ]

    def chart(self) -> Chart:
        """Each trial dotted, and their mean in bold."""
        series = []
        for number, (name, trials) in enumerate(self.trials.items()):
            series += [Series("", t.epochs, t.values, colour(number), Style.DOTTED) for t in trials]
            series.append(Series(name, *self.mean(name), colour(number), Style.BOLD))
        drawn = tuple(each for each in series if each.x)
        return Chart("Epochs", self.experiment.measure_name, drawn, y_range=(0, 1))
