"""A second process that backpropagates a share of each batch.

A convolutional network makes a hundred short numpy calls a step, and threads would spend a third
of their time queueing for the interpreter lock between them. A process has a lock of its own.
Weights and gradients pass through a mapped file, and the shares through a pipe.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.nn.backpropagation import Batch, Outcome, backpropagate
from inkprop.model.nn.layer import Mode
from inkprop.model.nn.network import Network


class Job(NamedTuple):
    """The arguments of `backpropagate`, for one part of a batch."""

    batch: Batch
    mode: Mode
    weight: float
    smoothing: float
    first: int

    def run(self, network: Network) -> Outcome:
        with cores.alone():
            return backpropagate(network, *self)


class WorkerProcess:
    """Call `begin`, do other work, then call `finish` and read `gradients`.

    While the process is starting, or if it cannot run, `finish` does the work here. The numbers
    come out the same either way, so a seeded run repeats.
    """

    def __init__(self, network: Network) -> None:
        self._network, self._stand_in = network, network.copy()
        self._process: subprocess.Popen[bytes] | None = None
        self._ready = self._sent = False
        self._starter = threading.Thread(target=self._start, name="inkprop-assistant")
        self._starter.start()

    @property
    def gradients(self) -> Floats:
        return self._stand_in.gradients

    def begin(self, share: Job) -> None:
        if self._ready and not self._sent:
            self._stand_in.keep_in(*self._mapped)
        self._share, self._sent = share, self._ready
        self._stand_in.parameters[...] = self._network.parameters
        self._statistics = [
            {name: array.copy() for name, array in layer.statistics.items()}
            for layer in self._network.layers
        ]
        if self._sent:
            with suppress(OSError):
                pickle.dump((share, self._statistics), self._requests, pickle.HIGHEST_PROTOCOL)
                self._requests.flush()

    def finish(self) -> Outcome:
        if self._sent:
            with suppress(EOFError):
                return Outcome(*pickle.load(self._replies))
            self._ready = False
        return _work(self._stand_in, self._share, self._statistics)

    def close(self) -> None:
        while self._starter.is_alive():
            if self._process:
                self._process.kill()
            self._starter.join(0.005)
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()

    def _start(self) -> None:
        with suppress(OSError), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "weights")
            path.write_bytes(bytes(2 * self._network.parameters.nbytes))
            self._mapped = _map(path)
            arguments = [self._network.text, str(self._network.side), str(path)]
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent; this ends with its pipe
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
            assert process.stdin and process.stdout
            self._requests, self._replies = process.stdin, process.stdout
            self._ready = self._replies.read(1) == b"!"


def _map(path: Path) -> tuple[Floats, Floats]:
    parameters, gradients = np.asarray(np.memmap(path, np.float32)).reshape(2, -1)
    return parameters, gradients


def _work(network: Network, share: Job, statistics: list[dict[str, Floats]]) -> Outcome:
    for layer, values in zip(network.layers, statistics, strict=True):
        layer.statistics = values
    return share.run(network)


def _serve(text: str, side: str, path: str) -> None:
    network = Network(text, int(side))
    network.keep_in(*_map(Path(path)))
    with cores.alone(), suppress(EOFError):
        os.write(1, b"!")
        while True:
            os.write(1, pickle.dumps(tuple(_work(network, *pickle.load(sys.stdin.buffer)))))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
