"""The training loop: one generator, which the window, the command line and the tests all use."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.fast.parallel_descent import ParallelDescent
from inkprop.model.nn.history import Change, History, Point
from inkprop.model.nn.initial_weights import initialise
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Settings
from inkprop.model.nn.tally import Tally
from inkprop.model.training import curve, divergence
from inkprop.model.training.checks import check, continued, history_of, require_same_data
from inkprop.model.training.evaluation import is_guessing, tallies
from inkprop.model.training.presets import longer_name
from inkprop.model.training.progress import Event, Progress
from inkprop.model.training.training_data import training_data


class Run:
    """One training. Iterate over `progress()` to run it. You can stop and continue at any time."""

    def __init__(
        self,
        settings: Settings,
        dataset: Dataset | LineSet | None = None,
        name: str = "",
        start: Network | None = None,
    ) -> None:
        """No data set means MNIST, or for a line network, generated lines alone.

        `start` is trained in place. Without it, the initial weights are drawn from the seed.
        """
        check(settings, dataset)
        self.name, self.data = name, training_data(settings, dataset)
        rng = np.random.default_rng(settings.seed)
        self.network = start or initialise(Network(settings.network), rng, settings.weight_scale)
        self._optimiser = OPTIMISERS[settings.optimiser](self.network.parameters.size)
        self._last_batch = Tally()
        self.history = History(
            settings,
            self.data.source,
            self.data.fingerprint,
            steps=settings.epochs * self.data.steps_per_epoch,
            validation_count=sum(map(len, self.data.validation)),
        )

    @classmethod
    def resume(
        cls, model: Model, dataset: Dataset | LineSet | None = None, epochs: int | None = None
    ) -> "Run":
        """Continue a stopped run. It reaches the same weights as if it had not stopped.

        A finished model continues until it has had `epochs` in all, with a new schedule.
        """
        history = continued(model, epochs)
        added = history.settings.epochs - history_of(model).settings.epochs
        run = cls(history.settings, dataset, longer_name(model.name, added), model.network.copy())
        require_same_data(model, run.data)
        run.history = replace(
            history,
            data=run.data.source,
            fingerprint=run.data.fingerprint,
            validation_count=run.history.validation_count,
        )
        if model.optimiser_memory is not None:
            run._optimiser.memory[...] = model.optimiser_memory
        return run

    def change(self, *, rate: float | None = None, frozen: bool | None = None) -> None:
        """Between steps, set the schedule's highest rate, or whether convolutions are frozen."""
        for name, value in {"rate": rate, "frozen": frozen}.items():
            history = self.history
            if value is not None and value != getattr(history.settings, name):
                fields: dict[str, Any] = {name: value}
                settings = replace(history.settings, **fields)
                text = f"rate {value:g}" if name == "rate" else "frozen" if value else "unfrozen"
                change = Change(history.step, history.seconds, text)
                self._note(settings=settings, changes=(*history.changes, change))

    def model(self, to_resume: bool = True) -> Model:
        """A copy of the model so far, by default with the optimiser's memory for resuming."""
        data, history = self.data, self.history
        memory = self._optimiser.memory.copy() if to_resume and not history.finished else None
        if history.finished:  # it may be shared, and no longer needs the user's paths
            history = replace(history, data=Path(history.data).name)
        network = self.network.copy()
        return Model(network, data.classes, data.preparation, self.name, history, memory)

    def is_guessing(self) -> bool:
        return is_guessing(self.network, self.data.examples())

    def measure(self) -> Point:
        """A point for the last step alone, to show slow steps. It is not part of the curve."""
        return self._point(self._last_batch, sum(self._validation(), Tally()))

    def finish(self) -> Model:
        for _ in self.progress():
            pass
        return self.model()

    def progress(self) -> Generator[Progress, None, None]:
        """Yields after every batch, and often while scoring. The caller's time is not counted."""
        s = self.history.settings
        descent = ParallelDescent(
            self.network, self._optimiser, s.smoothing, s.weight_decay, s.fine_tuning
        )
        with closing(descent):
            resumed = perf_counter()
            for event, point in self._train(descent):
                self._note(seconds=self.history.seconds + perf_counter() - resumed)
                yield self._progress(event, point)
                resumed = perf_counter()
        test = Tally()
        for part in tallies(self.network, self.data.test):
            test += part
            yield self._progress(Event.SCORING)
        self._note(test_accuracy=test.accuracy if test.samples else None, test_count=test.samples)
        yield self._progress(Event.END)

    def _train(self, descent: Descent) -> Iterator[tuple[Event, Point | None]]:
        batches = self.data.batches(self.history.step)
        while True:
            if point := (yield from self._add_point_if_due()):
                yield Event.POINT, point
            if (history := self.history).finished:
                return
            batch, settings = next(batches), history.settings
            descent.freeze_convolutions(settings.frozen)
            rate, number = history.rate_at(history.step), history.step - history.first_step
            self._last_batch = descent.step(batch, rate, number, settings.seed)
            self._note(
                step=history.step + 1,
                samples=history.samples + len(batch),
                tally=history.tally + self._last_batch,
            )
            self._watch_loss(self._last_batch.mean_loss)
            yield Event.STEP, (yield from self._add_point_if_due())

    def _add_point_if_due(self) -> Generator[tuple[Event, None], None, Point | None]:
        if not curve.point_is_due(self.history, self.data.batch_size):
            return None
        validation = Tally()
        for part in self._validation():
            validation += part
            yield Event.SCORING, None
        point = self._point(self.history.tally, validation)
        self._note(curve=curve.extended(self.history.curve, point), tally=Tally())
        self._watch_loss(point.validation_loss or 0)
        # After a sharp rise, the loss may fall again although every unit's output is 0.
        if self.history.finished and self.history.blew_up_at and self.is_guessing():
            self._diverge()
        return point

    def _validation(self) -> Iterator[Tally]:
        return tallies(self.network, self.data.validation, self.history.settings.smoothing)

    def _point(self, training: Tally, validation: Tally) -> Point:
        figures = [
            figure
            for tally in (training, validation)
            if tally.samples
            for figure in (divergence.finite(tally.mean_loss), tally.accuracy)
        ]
        return Point(self.history.step, self.history.seconds, *figures)

    def _watch_loss(self, loss: float) -> None:
        history, loss = self.history, divergence.finite(loss)
        if not history.blew_up_at and divergence.has_blown_up(loss, history, self.network):
            self._note(blew_up_at=history.step)
        if divergence.is_hopeless(loss, history, self.network):
            self._diverge()

    def _diverge(self) -> None:
        if self.history.tally.samples:
            self._note(curve=(*self.history.curve, self.measure()), tally=Tally())
        self._note(diverged=True)
        raise divergence.explained(self.history)

    def _progress(self, event: Event, point: Point | None = None) -> Progress:
        return Progress(event, self.history, self.history.step / self.data.steps_per_epoch, point)

    def _note(self, **fields: Any) -> None:
        self.history = replace(self.history, **fields)
