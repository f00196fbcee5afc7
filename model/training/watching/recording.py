"""The snapshots of a run, at a bounded cost in time and memory."""

from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.data.dataset import Samples
from inkprop.model.nn.network import Network
from inkprop.model.training.curve import extended
from inkprop.model.training.training_data import TrainingData
from inkprop.model.training.watching.snapshot import (
    Snapshot,
    activations,
    snapshot,
    weighted_layers,
)

MOST_SNAPSHOTS = 60
_SAMPLES, _FEWEST_SAMPLES, _LINES = 400, 30, 16
_WAITING_BYTES = 64_000_000


class _Copy(NamedTuple):
    """Only the weights. A whole network would take twice the memory, for its gradients."""

    step: int
    tensors: dict[str, Floats]


class Recording:
    """Copying the weights is quick, and measuring them is not. So the copies wait in a queue.

    One thread at a time may add and measure. Any thread may read `snapshots`.
    """

    def __init__(
        self, network: Network, data: TrainingData, earlier: "Recording | None" = None
    ) -> None:
        """A resumed run keeps the snapshots of its `earlier` part."""
        self.classes = data.classes
        self._new_network = partial(Network, network.text, network.side)
        validation = data.validation[0] if data.validation else None
        self.on_validation = network.reads_lines or len(validation or ()) >= _FEWEST_SAMPLES
        samples = validation if validation and self.on_validation else data.examples()
        chosen = np.random.default_rng(0).permutation(len(samples))
        self.samples: Samples = samples[chosen[: _LINES if network.reads_lines else _SAMPLES]]
        self.weighted_layers = [layer.word for layer in weighted_layers(network)]
        self.activations = [layer.word for layer in activations(network)]
        self._measured: tuple[Snapshot, ...] = earlier.snapshots if earlier else ()
        self._preview: Snapshot | None = None  # of the newest copy, measured early
        self.seconds = 0.0  # spent on measuring
        self._waiting: tuple[_Copy, ...] = ()

    @property
    def snapshots(self) -> tuple[Snapshot, ...]:
        preview, measured = self._preview, self._measured
        return (*measured, preview) if preview and preview.step > _last_step(measured) else measured

    @property
    def is_complete(self) -> bool:
        return not self._waiting

    def add(self, step: int, network: Network) -> None:
        """Where there is no room for another copy, one from the middle is dropped."""
        most = int(np.clip(_WAITING_BYTES // network.parameters.nbytes, 2, MOST_SNAPSHOTS))
        tensors = {name: array.copy() for name, array in network.tensors().items()}
        self._waiting = extended(self._waiting, _Copy(step, tensors), most)

    def keep_up(self, seconds: float) -> None:
        """Measure the newest copy first, while all measuring has taken less than `seconds`.

        So a live view shows the newest step. That copy is measured again later, because each
        map starts from the previous one, which keeps a replay smooth.
        """
        if len(self._waiting) > 1 and self.seconds < seconds:
            self._preview = self._measure(self._waiting[-1], self.snapshots) or self._preview
        while self._waiting and self.seconds < seconds:
            self.measure_next()

    def measure_next(self) -> None:
        if latest := self._measure(self._waiting[0], self._measured):
            self._measured = extended(self._measured, latest, MOST_SNAPSHOTS)
        self._waiting = self._waiting[1:]

    def at(self, step: int) -> Snapshot | None:
        """The last snapshot up to a step."""
        return next((each for each in reversed(self.snapshots) if each.step <= step), None)

    def _measure(self, copy: _Copy, before: tuple[Snapshot, ...]) -> Snapshot | None:
        began, network = perf_counter(), self._new_network()
        for name, array in network.tensors().items():
            array[...] = copy.tensors[name]
        if copy.step <= _last_step(before) or not np.isfinite(network.parameters).all():
            return None
        latest = snapshot(network, copy.step, self.samples, before[-1] if before else None)
        self.seconds += perf_counter() - began
        return latest


def _last_step(snapshots: tuple[Snapshot, ...]) -> int:
    return snapshots[-1].step if snapshots else -1
