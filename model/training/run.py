"""The training loop: one generator, which the window, the command line and the tests all drive."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from inkprop.model import limits
from inkprop.model.data.dataset import Dataset, Samples, hold_out
from inkprop.model.data.feed import Feed
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.nn import layer_text
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.history import Change, History, Point
from inkprop.model.nn.initial_weights import initialise
from inkprop.model.nn.model import Model
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Settings
from inkprop.model.training.curve import Tally, extended
from inkprop.model.training.evaluation import Evaluation, score, scoring

VALIDATION = 1500  # samples, or a tenth of the training part if that is fewer
POINT_SECONDS = 0.2
_VALIDATION_SHARE = 0.06  # of the run's time, at most
_HOPELESS_LOSS = 1e3  # a network that knows nothing scores log(classes)


class Diverged(InkpropError):
    """The loss grew instead of shrinking, and the weights are useless."""


class Progress(NamedTuple):
    history: History
    epoch: float
    rate: float
    point: Point | None = None  # set when the curve has just grown

    @property
    def samples_per_second(self) -> float:
        return self.history.samples / max(self.history.seconds, 1e-9)

    @property
    def seconds_left(self) -> float:
        history = self.history
        return history.seconds * (history.steps - history.step) / max(history.step, 1)


class Run:
    """One training. Iterate over `progress()` to do it; break off and come back at any time."""

    def __init__(
        self,
        settings: Settings,
        dataset: Dataset | None = None,
        name: str = "",
        start: Network | None = None,
        validation: int = VALIDATION,
    ) -> None:
        """`start` gives the first weights, which are otherwise drawn from the seed."""
        self.dataset = dataset = dataset or mnist()
        self.name = name
        self.point_seconds = POINT_SECONDS
        self.fine_tuning = False  # see `Descent`
        self.validating = False  # whether the next yield will be without a new step
        check(settings, dataset)
        rng = np.random.default_rng(settings.seed)
        self.network = start or initialise(Network(settings.layers), rng)
        self._optimiser = OPTIMISERS[settings.optimiser](self.network.parameters.size)
        held = hold_out(dataset.train.labels, min(0.1, validation / len(dataset.train)))
        self.validation = dataset.train[held]
        self.feed = Feed(
            dataset.train,
            np.flatnonzero(~held),
            settings.batch_size,
            settings.augment,
            settings.styles,
            settings.seed,
        )
        steps = settings.epochs * self.feed.steps_per_epoch
        self.history = History(settings, dataset.source, dataset.fingerprint, steps)

    @classmethod
    def resume(cls, model: Model, dataset: Dataset) -> "Run":
        """Go on with a stopped run, to the very weights that it would have reached."""
        history = resumable(model)
        if dataset.fingerprint != history.fingerprint:
            raise InkpropError(f"{dataset.name} is not the data that “{model.name}” began on")
        run = cls(history.settings, dataset, model.name, model.network.copy())
        run.history = history
        run._optimiser.memory[...] = model.optimiser_memory
        return run

    def change(self, *, rate: float | None = None, frozen: bool | None = None) -> None:
        """Between steps, set the schedule's highest rate, or freeze or thaw the convolutions."""
        history = self.history
        changes: dict[str, dict[str, Any]] = {}
        if rate not in (None, history.settings.rate):
            changes[f"rate {rate:g}"] = {"rate": rate}
        if frozen not in (None, history.settings.frozen):
            changes["frozen" if frozen else "thawed"] = {"frozen": frozen}
        for text, fields in changes.items():
            self._note(
                settings=replace(self.history.settings, **fields),
                changes=(*self.history.changes, Change(history.step, history.seconds, text)),
            )

    def model(self, to_resume: bool = True) -> Model:
        """A copy of the model so far, with what it takes to resume it unless that isn't wanted."""
        memory = self._optimiser.memory.copy() if to_resume and not self.history.finished else None
        dataset, history = self.dataset, self.history
        if history.finished:  # it may be passed on, and needs the user's paths no longer
            history = replace(history, data=Path(history.data).name)
        network = self.network.copy()
        return Model(network, dataset.classes, dataset.preparation, self.name, history, memory)

    def is_guessing(self) -> bool:
        """Whether the network gives one answer to everything, or is no better than chance."""
        train = self.dataset.train
        samples = train[np.random.default_rng(0).permutation(len(train))[:256]]
        result = score(self.network, samples)
        return not np.ptp(result.answers) or result.accuracy < 0.02 + 1.1 / result.classes

    def finish(self) -> Model:
        for _ in self.progress():
            pass
        return self.model()

    def progress(self) -> Generator[Progress, None, None]:
        """Yields after every batch, and often while scoring. Time spent away is not counted."""
        settings = self.history.settings
        descent = Descent(self.network, self._optimiser, settings.smoothing, settings.weight_decay)
        descent.fine_tuning = self.fine_tuning
        with closing(descent):
            resumed = perf_counter()
            for point in self._train(descent):
                self._note(seconds=self.history.seconds + perf_counter() - resumed)
                yield self._progress(point)
                resumed = perf_counter()
        if len(self.dataset.test):
            for item in scoring(self.network, self.dataset.test):
                if isinstance(item, Evaluation):
                    self._note(test_accuracy=item.accuracy)
                yield self._progress()

    def _train(self, descent: Descent) -> Iterator[Point | None]:
        tally, worst, self.validating = Tally(), 0.0, False
        batches = self.feed.batches(self.history.step)
        last_point, validation_due = -math.inf, 0.0
        while not (history := self.history).finished:
            batch, settings = next(batches), history.settings
            descent.freeze_convolutions(settings.frozen)
            rate = settings.rate_at(history.step, history.steps)
            outcome = descent.step(batch.images, batch.labels, rate, history.step, settings.seed)
            self._require_sane(outcome.loss / len(batch))
            worst = max(worst, outcome.loss / len(batch))
            tally.add(outcome, len(batch), int(np.count_nonzero(batch.labels >= 0)))
            self._note(step=history.step + 1, samples=history.samples + len(batch))
            if history.seconds - last_point < self.point_seconds and not self.history.finished:
                yield None
                continue
            point = tally.point(self.history.step, history.seconds)
            tally, last_point = Tally(), history.seconds
            if history.seconds >= validation_due or self.history.finished or not self.point_seconds:
                began, self.validating = perf_counter(), True
                point = yield from self._validate(point, self.validation)
                cost, self.validating = min(perf_counter() - began, 1), False
                validation_due = history.seconds + cost / _VALIDATION_SHARE
            self._note(curve=extended(history.curve, point))
            # After a blow-up, the loss may settle again with every unit dead.
            blew_up = worst > 3 * math.log(self.network.classes)
            if self.history.finished and blew_up and self.is_guessing():
                self._require_sane(math.inf)
            yield point

    def _validate(self, point: Point, samples: Samples) -> Generator[None, None, Point]:
        if not len(samples):
            return point
        for item in scoring(self.network, samples, self.history.settings.smoothing):
            if isinstance(item, Evaluation):
                self._require_sane(item.loss)
                return replace(point, validation_loss=item.loss, validation_accuracy=item.accuracy)
            if item != len(samples) and self.point_seconds and not self.history.finished:
                yield None
        return point

    def _require_sane(self, loss: float) -> None:
        if not loss < _HOPELESS_LOSS:
            rate = self.history.settings.rate
            raise Diverged(
                f"training diverged at step {self.history.step + 1}: the loss blew up. "
                f"The learning rate of {rate:g} is probably too high; try a tenth of it or less"
            )

    def _progress(self, point: Point | None = None) -> Progress:
        history = self.history
        rate = history.settings.rate_at(history.step - 1, history.steps)
        return Progress(history, history.step / self.feed.steps_per_epoch, rate, point)

    def _note(self, **fields: Any) -> None:
        self.history = replace(self.history, **fields)


def check(settings: Settings, dataset: Dataset) -> None:
    """Raise for whatever would stop these settings from training on this data."""
    if len(dataset.classes) < 2:
        raise InkpropError(f"{dataset.name} has only one class, and training needs at least two")
    if settings.styles and not dataset.digits:
        raise InkpropError(f"generated styles are handwritten digits, and {dataset.name} is not")
    layers = layer_text.parse(settings.layers, dataset.train.images.shape[1], len(dataset.classes))
    batch = min(settings.batch_size, round(len(dataset.train) / (1 - settings.styles)))
    memory = batch * sum(map(layer_text.bytes_per_sample, layers))
    limits.require(memory, limits.ACTIVATION_BYTES, f"bytes of activations, at batch size {batch},")


def resumable(model: Model) -> History:
    if model.history is None or model.history.finished:
        raise InkpropError(f"“{model.name}” finished its training, so there is nothing to resume")
    if model.optimiser_memory is None:
        raise InkpropError(f"“{model.name}” is a copy taken in mid-run, and cannot be resumed")
    return model.history
