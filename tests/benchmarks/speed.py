"""Inkprop's speed beside PyTorch's, in alternating runs on the same cores.

pip install ".[benchmark]" && python tests/benchmarks/speed.py [throughput] [race] [feed] [scale]
"""

import json
import math
import subprocess
import sys
import tempfile
import tracemalloc
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_info

from inkprop.model import cores
from inkprop.model.data.mnist import mnist
from inkprop.model.nn import layer_text
from inkprop.model.nn.fast.products import product
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run

PEER = Path(__file__).with_name("pytorch_peer.py")
ROUNDS = 3
NETWORKS = {  # and the steps to time; the last three played no part in tuning
    "dense1000 relu dense10": 400,
    "conv8x5 pool2 relu conv32x5 pool2 relu dense128 relu dense10": 400,
    "conv16x5 pool2 relu conv32x5 pool2 relu dense128 relu dense10": 300,
    "conv32x3 pool2 relu conv64x3 pool2 relu dense128 relu dense10": 120,
    "conv6x5 relu pool2 conv16x5 relu pool2 dense120 relu dense84 relu dense10": 400,
    "conv20x5 pool2 relu conv50x5 pool2 relu dense500 relu dense10": 200,
    "conv32x3 relu conv64x3 relu pool2 dense128 relu dense10": 30,
}


def timed(work, *arguments):
    began = perf_counter()
    result = work(*arguments)
    return perf_counter() - began, result


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def our_throughput(text, steps):
    run = Run(Settings(text, epochs=99, rate=1e-3, schedule=Schedule.CONSTANT, validation=0))
    with closing(run.progress()) as progress:
        while run.history.seconds < 0.5:
            next(progress)
        seconds, _ = timed(list, islice(progress, steps))
    scoring = min(timed(score, run.network, mnist().train[:10000])[0] for _ in range(4))
    return {"train": 128 * steps / seconds, "score": 10000 / scoring}


def operations(text):
    """In one training step for one sample, as plain convolution would need them."""
    counts = [
        2 * math.prod(layer.output_shape) * math.prod(layer.param_shapes["W"][1:])
        for layer in layer_text.parse(text)
        if "W" in layer.param_shapes
    ]
    return 3 * sum(counts) - counts[0]


def throughput():
    a = np.ones((2048, 2048), np.float32)
    peak = 2 * 2048**3 / min(timed(product, a, a)[0] for _ in range(5))
    print(f"Matrix-product peak: {peak / 1e9:.0f} GFLOP/s\ntrain  score  of peak  network")
    for text, steps in NETWORKS.items():
        rounds = [
            (our_throughput(text, steps), python(PEER, 0, "throughput", text, steps))
            for _ in range(ROUNDS)
        ]
        train, scoring = (median(a[key] / b[key] for a, b in rounds) for key in ("train", "score"))
        share = median(ours["train"] for ours, _ in rounds) * operations(text) / peak
        print(f"{train:4.2f}×  {scoring:4.2f}×  {share:7.0%}  {text}", flush=True)


def race():
    """Process start to a test score. PyTorch gets our recipe, and others that may suit it."""
    quick, plain = preset("cnn-quick"), list(NETWORKS)[1]
    with tempfile.TemporaryDirectory() as folder:
        ours = ("-m", "inkprop", "train", "--preset", "cnn-quick", "--out", Path(folder, "m"))
        entrants = {"inkprop": lambda seed: python(*ours, "--json", "--seed", seed)}
        for text, batch, rate in (
            (quick.layers, quick.batch_size, quick.rate),
            (quick.layers, 64, 0.02),
            (quick.layers, 256, 0.03),
            (plain, 128, 0.015),
        ):
            name = f"PyTorch, batch {batch}, {'with' if 'norm' in text else 'no'} norm"
            entrants[name] = lambda seed, a=(text, batch, rate): python(PEER, seed, "race", *a)
        rounds = [{name: timed(go, seed) for name, go in entrants.items()} for seed in range(5)]
    for name in entrants:
        ratio = median(each[name][0] / each["inkprop"][0] for each in rounds)
        seconds = median(each[name][0] for each in rounds)
        accuracy = median(each[name][1]["test_accuracy"] for each in rounds)
        print(f"{ratio:4.2f}× our time ({seconds:.2f} s)  {accuracy:.2%}  {name}")


def feed():
    """The share of a run that goes into distorting and generating samples."""
    for name in ("cnn", "mlp", "cnn-best", "mlp-best"):
        run = Run(preset(name, epochs=1), replace(mnist(), test=mnist().test[:0]))
        for _ in range(2):  # the first pass works out the splines, once for the process
            seconds, _ = timed(sum, map(len, islice(run.data.batches(0), run.history.steps)))
        print(f"Preparing samples: {seconds / timed(run.finish)[0]:.0%} of {name}")


def scale():
    """Time and memory at ten times MNIST's size, beside those at its size."""
    figures = []
    for copies in (1, 10):
        tracemalloc.start()
        train = mnist().train[np.arange(60000 * copies) % 60000]
        seconds, _ = timed(Run(preset("cnn-quick"), replace(mnist(), train=train)).finish)
        figures.append((seconds, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    time, memory = np.divide(*figures[::-1])
    print(f"Ten times the data: {time:.1f}× the time, and {memory:.1f}× the memory")


if __name__ == "__main__":
    kernels = {library.get("architecture") for library in threadpool_info()}
    print(f"{cores.COUNT} cores, BLAS kernel {', '.join(map(str, kernels))}")
    for part in (throughput, race, feed, scale):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
