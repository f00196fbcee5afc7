"""How well a model reads real handwriting. docs/measurements.md describes the sets.

python tests/benchmarks/handwriting.py FOLDER [--model M] [--check] [--teach]
"""

import argparse
import json
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np

from inkprop.model import cores
from inkprop.model.data.formats.strokes_file import read_drawings
from inkprop.model.data.loading import load_dataset
from inkprop.model.formats import DIGITS
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.reader import Reader
from inkprop.model.training.evaluation import evaluate, score
from inkprop.model.training.teaching import labelled, teaching

# What the shipped CNN must keep: a few samples under what it scores.
FLOORS = {
    "pendigits": 0.993,
    "unipen": 0.978,
    "mfrdb": 0.988,
    "numbers": 0.972,
    "letters": 0.92,
    "cvl": 0.972,
    "usps": 0.995,
    "optdigits": 0.983,
    "photos": 0.98,
}


def read_all(source, drawings):
    reader = Reader(load_model(source))
    with cores.alone():
        answers = (reader.read_strokes(drawing.strokes) for drawing in drawings)
        return [(a.text, [(d.confidence, d.unsure) for d in a.digits]) for a in answers]


def calibration_error(confidence, right, bins=15):
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return np.abs(np.bincount(which, confidence - right)).sum() / len(right)


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y)))
    return row[-1]


def by_digit(labels, right):
    return " ".join(f"{100 * right[labels == digit].mean():5.1f}" for digit in DIGITS)


def strokes(folder, source):
    """Through the canvas's own path, so a digit that is split in two is an error."""
    with ProcessPoolExecutor(cores.COUNT, get_context("spawn")) as pool:
        for name in ("pendigits", "unipen", "mfrdb", "numbers", "letters"):
            drawings = read_drawings(folder / "strokes" / f"{name}.jsonl")
            shares = [drawings[part] for part in cores.split(len(drawings), 1)]
            answers = [a for part in pool.map(partial(read_all, source), shares) for a in part]
            labels = np.array([drawing.label for drawing in drawings])
            right = np.array([text for text, _ in answers]) == labels
            unsure = np.mean([any(flag for _, flag in digits) for _, digits in answers])
            confidence = np.array([np.prod([c for c, _ in d] or [0]) for _, d in answers])
            if name == "letters":
                yield name, unsure, "marked unsure"
            elif name == "numbers":
                yield name, right.mean(), "exactly right"
            else:
                error = calibration_error(confidence, right)
                yield name, right.mean(), f"{by_digit(labels, right)}  {unsure:6.1%}  {error:5.1%}"


def scans(folder, model):
    for name in ("cvl", "usps", "optdigits"):
        result = evaluate(model, load_dataset(folder / "scans" / f"{name}.npz", model.preparation))
        labels = result.samples.labels
        yield name, result.accuracy, by_digit(labels.astype(str), result.answers == labels)


def photos(folder, model):
    wrong = total = 0
    for line in (folder / "photos" / "labels.jsonl").read_text().splitlines():
        page = json.loads(line)
        text = Reader(model).read_picture(folder / "photos" / page["file"]).text
        wrong += edit_distance("".join(text.split()), "".join(page["lines"]))
        total += len("".join(page["lines"]))
    yield "photos", 1 - wrong / total, f"of {total} digits, by edit distance"


def teach(folder, model):
    """Each writer teaches their first three samples of each digit, and is scored on the rest."""
    writers, rows = defaultdict(list), []
    for drawing in read_drawings(folder / "strokes" / "pendigits.jsonl"):
        writers[drawing.writer].append(drawing)
    for drawings in writers.values():
        samples = labelled(drawings, model.classes)
        shown = np.zeros(len(samples), bool)
        for digit in range(10):
            shown[np.flatnonzero(samples.labels == digit)[:3]] = True
        began = perf_counter()
        taught = teaching(model, samples[shown]).finish()
        seconds = perf_counter() - began
        errors = [len(score(m.network, samples[~shown]).mistakes()) for m in (model, taught)]
        rows.append((*errors, evaluate(taught).accuracy, seconds))
    before, after, mnist, seconds = np.transpose(rows)
    falls = 100 * (evaluate(model).accuracy - mnist)
    print(f"Teaching: {before.sum():.0f} errors become {after.sum():.0f}")
    print(f"A lesson takes {np.median(seconds):.1f} s")
    print(f"MNIST falls by {falls.mean():.2f} points on average, and {falls.max():.2f} at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="cnn")
    parser.add_argument("--check", action="store_true", help="fail if a figure has fallen")
    parser.add_argument("--teach", action="store_true", help="measure teaching instead")
    options = parser.parse_args()
    folder, model, fallen = options.folder, load_model(options.model), []
    if options.teach:
        return teach(folder, model)
    print(f"{'set':10}   right  {' '.join(f'{digit:>5}' for digit in DIGITS)}  unsure    ECE")
    for part in (strokes(folder, options.model), scans(folder, model), photos(folder, model)):
        for name, share, detail in part:
            print(f"{name:10} {share:7.2%}  {detail}", flush=True)
            if options.check and share < FLOORS[name]:
                fallen.append(name)
    return f"Accuracy fell on {', '.join(fallen)}" if fallen else None


if __name__ == "__main__":
    sys.exit(main())
