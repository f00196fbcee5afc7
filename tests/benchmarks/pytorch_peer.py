"""The same networks in tuned PyTorch. `speed.py` runs it in a process of its own.

Tensors stay in memory, channels come last, Adam is fused, and denormal numbers are flushed.
"""

import gzip
import json
import re
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from torch import nn

MNIST = Path(__file__).parents[2] / "assets" / "mnist"


def load(prefix):
    images, labels = (
        np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header).copy()
        for path, header in zip(sorted(MNIST.glob(f"{prefix}-*")), (16, 8), strict=True)
    )
    return torch.from_numpy(images).view(-1, 1, 28, 28) / 255, torch.from_numpy(labels).long()


def build(text):
    layers, x = [], torch.zeros(2, 1, 28, 28)

    def add(layer):
        nonlocal x
        layers.append(layer)
        x = layer(x)

    for word in text.split():
        sizes = list(map(int, re.findall(r"\d+", word)))
        if word.startswith("dense") and x.ndim == 4:
            add(nn.Flatten())
        match re.match(r"[a-z]+", word)[0]:
            case "dense":
                add(nn.Linear(x.shape[1], *sizes))
            case "conv":
                add(nn.Conv2d(x.shape[1], *sizes))
            case "pool":
                add(nn.MaxPool2d(*sizes))
            case "norm":
                add((nn.BatchNorm2d if x.ndim == 4 else nn.BatchNorm1d)(x.shape[1]))
            case "relu":
                add(nn.ReLU())
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


def train(model, images, labels, batch, rates, smoothing=0.0):
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    for rate, chosen in zip(rates, torch.randperm(len(labels)).split(batch), strict=False):
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        x = images[chosen].to(memory_format=torch.channels_last)
        nn.functional.cross_entropy(model(x), labels[chosen], label_smoothing=smoothing).backward()
        optimiser.step()


@torch.inference_mode()
def answers(model, images, batch):
    model.eval()
    parts = (x.to(memory_format=torch.channels_last) for x in images.split(batch))
    return torch.cat([model(x).argmax(1) for x in parts])


def timed(work, *arguments):
    began = perf_counter()
    work(*arguments)
    return perf_counter() - began


def throughput(text, steps):
    model, (images, labels), steps = build(text), load("train"), int(steps)
    train(model, images, labels, 128, [1e-3] * 30)
    seconds = timed(train, model, images, labels, 128, [1e-3] * steps)
    scoring = min(timed(answers, model, images[:10000], size) for size in (128, 256, 512, 2000))
    return {"train": 128 * steps / seconds, "score": 10000 / scoring}


def race(text, batch, rate):
    """From nothing to a test score, in one epoch."""
    model, (images, labels) = build(text), load("train")
    done = (np.arange(steps := len(labels) // int(batch)) + 0.5) / steps
    rates = float(rate) * np.minimum(done / 0.2, (1 - done) / 0.8)
    train(model, images, labels, int(batch), rates.tolist(), smoothing=0.05)
    images, labels = load("t10k")
    return {"test_accuracy": (answers(model, images, 256) == labels).float().mean().item()}


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    torch.manual_seed(int(sys.argv[1]))
    print(json.dumps({"throughput": throughput, "race": race}[sys.argv[2]](*sys.argv[3:])))
