"""Backpropagates a part of each batch in a worker process.

Weights and gradients pass through shared memory, and the samples through a pipe.
"""

import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.shared_memory import SharedMemory
from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.nn.backpropagation import Batch, backpropagate
from inkprop.model.nn.fast.reordering import pooling_first
from inkprop.model.nn.fast.worker_process import WorkerLost, WorkerProcess
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.network import Network
from inkprop.model.nn.tally import Tally


class Job(NamedTuple):
    """The arguments of `backpropagate`, for one part of a batch."""

    batch: Batch
    mode: Mode
    weight: float
    smoothing: float
    first: int

    def run(self, network: Network) -> Tally:
        with cores.alone():
            return backpropagate(pooling_first(network), *self)


class GradientWorker:
    """Call `begin`, do other work, then call `finish`, which adds to the network's gradients.

    While the process is starting, or if it cannot run, `finish` does the work here. The numbers
    are the same either way, so a seed still gives the same model.
    """

    def __init__(self, network: Network) -> None:
        self._network, self._twin = network, network.copy()
        self._memory = _shared_memory(_size(network))
        self.process: WorkerProcess | None = None
        if self._memory:
            _move_into(self._memory, self._twin)
            self.process = WorkerProcess(_serve, network.text, network.side, self._memory.name)

    def begin(self, job: Job) -> None:
        self._job = job
        self._copy_weights()
        self._busy = self.process if self.process and self.process.ready else None
        if self._busy:
            self._busy.send(job)

    def finish(self) -> Tally:
        tally: Tally | None = None
        if self._busy:
            with suppress(WorkerLost):
                tally = self._busy.receive()
        tally = tally or self._job.run(self._twin)
        self._network.gradients += self._twin.gradients
        return tally

    def close(self) -> None:
        if self.process and self._memory:
            self.process.close()
            del self._twin
            self._memory.unlink()

    def _copy_weights(self) -> None:
        self._twin.parameters[...] = self._network.parameters
        for theirs, ours in zip(self._twin.layers, self._network.layers, strict=True):
            for name, values in ours.statistics.items():
                theirs.statistics[name][...] = values


def _size(network: Network) -> int:
    return network.parameters.nbytes + sum(array.nbytes for array in network.tensors().values())


def _shared_memory(size: int) -> SharedMemory | None:
    with suppress(OSError):
        # A container may have little, and Linux ends a process that touches more than there is.
        if sys.platform == "linux" and shutil.disk_usage("/dev/shm").free < cores.COUNT * size:
            return None
        return SharedMemory(create=True, size=size)
    return None


class _Shared(np.ndarray):
    """An array that keeps its shared memory mapped for as long as any view of it is alive."""

    memory: SharedMemory


def _move_into(memory: SharedMemory, network: Network) -> None:
    """Make the network use this memory for its parameters, gradients and statistics."""
    owner = _Shared(_size(network) // 4, np.float32, memory.buf)
    owner.memory = memory
    size = network.parameters.size
    parameters, gradients, rest = np.split(np.asarray(owner), [size, 2 * size])
    network.keep_in(parameters, gradients)
    for layer in network.layers:
        for name, values in layer.statistics.items():
            layer.statistics[name] = rest[: values.size].reshape(values.shape)
            rest = rest[values.size :]


def _serve(text: str, side: int, name: str) -> Callable[[Job], Tally]:
    # Only the parent may remove the memory. Python 3.13 has `track=False` for this.
    resource_tracker.register = lambda name, rtype: None
    network = Network(text, side)
    _move_into(SharedMemory(name), network)
    return lambda job: job.run(network)
