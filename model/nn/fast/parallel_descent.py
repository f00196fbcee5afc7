"""Gradient descent, shared between the cores."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.nn.backpropagation import Batch, backpropagate
from inkprop.model.nn.descent import Descent
from inkprop.model.nn.fast.gradient_worker import GradientWorker, Job
from inkprop.model.nn.fast.reordering import pooling_first
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.tally import Tally

# With less to do than this, giving work to another core costs more than it saves.
_FEWEST_SAMPLES = 32
_FEWEST_LINES = 8
_FEWEST_BYTES = 2_500_000
_FEWEST_PARAMETERS = 100_000
_FEWEST_BESIDE_WORKERS = 250_000  # parameters; after workers, all gradients are in one core's cache
# Without gradients, the optimiser's memory decays to denormal numbers, which are very slow.
_NEGLIGIBLE, _CLEARING_STEPS = 1e-25, 128


class ParallelDescent(Descent):
    """The same steps on all cores. Close it afterwards.

    A convolutional network has few weights and much to do with each, so every core takes a part
    of the samples. A dense network is the reverse: its layers give every core a part of the
    units, whose weights then stay in that core's cache.
    """

    @cached_property
    def _workers(self) -> list[GradientWorker]:
        return []

    @cached_property
    def _convolves(self) -> bool:
        return any(isinstance(layer, Convolution) for layer in self.network.layers)

    def step(self, batch: Batch, rate: float, number: int, seed: int = 0) -> Tally:
        with cores.one_blas_thread():
            return super().step(batch, rate, number, seed)

    def find_gradient(self, batch: Batch, mode: Mode) -> Tally:
        network, size = self.network, len(batch)
        fewest = _FEWEST_LINES if network.reads_lines else _FEWEST_SAMPLES
        parts = cores.split(size, max(fewest, _FEWEST_BYTES // network.bytes_per_sample))
        if len(parts) == 1 or not self._convolves:
            network = pooling_first(network)
            return backpropagate(network, batch, mode, 1 / size, self.smoothing, self.first)
        own, *others = (
            Job(
                batch[part],
                replace(mode, seed=(*mode.seed, k)),
                1 / size,
                self.smoothing,
                self.first,
            )
            for k, part in enumerate(parts)
        )
        while len(self._workers) < len(others):
            self._workers.append(GradientWorker(network))
        workers = self._workers[: len(others)]
        for worker, job in zip(workers, others, strict=True):
            worker.begin(job)
        tally = own.run(network)
        return sum((worker.finish() for worker in workers), tally)

    def update(self, W: Floats, dW: Floats, memory: Floats, rate: float, t: int) -> None:
        if t % _CLEARING_STEPS == 0:
            memory *= np.abs(memory) > _NEGLIGIBLE
        update = super().update
        fewest = _FEWEST_BESIDE_WORKERS if self._workers else _FEWEST_PARAMETERS
        cores.spread(
            lambda part: update(W[part], dW[part], memory[:, part], rate, t),
            cores.split(len(W), fewest),
        )

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()
