"""How well real handwriting is read. docs/measurements.md describes the sets.

python tests/benchmarks/handwriting.py FOLDER [--model M] [--check] [--teach digits|lines]
"""

import argparse
import csv
import json
import sys
import textwrap
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkprop.model import cores
from inkprop.model.data.formats.picture_file import Picture, open_picture
from inkprop.model.data.formats.strokes_file import read_drawings
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.loading import load_dataset
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.reader import Reader
from inkprop.model.training.evaluation import evaluate, score
from inkprop.model.training.line_evaluation import evaluate_lines
from inkprop.model.training.teaching import labelled, teach, teaching

LINES = ("sums", "everyday", "numbers", "cells", "cheques")
DIGITS = ("pendigits", "unipen", "mfrdb")
SCANS = ("cvl", "usps", "optdigits")

# What the shipped networks must keep, a few samples short of what they score: the least that is
# right, the least that is left unmarked, and the most that is wrong with nothing marked.
LIMITS = {
    "sums": (0.92, 0.82, 0.018),
    "everyday": (0.858, 0.74, 0.033),
    "numbers": (0.982, 0.95, 0.009),
    "cells": (0.883, 0.72, 0.02),
    "cheques": (0.87, 0.595, 0.022),
    "pendigits": (0.994, 0.98, 0.003),
    "unipen": (0.979, 0.96, 0.012),
    "mfrdb": (0.988, 0.97, 0.006),
    "cvl": (0.975, 0.92, 0.007),
    "usps": (0.994, 0.95, 0.002),
    "optdigits": (0.986, 0.92, 0.003),
}
FLOORS = {"letters": 0.98, "cvl": 0.972, "usps": 0.995, "optdigits": 0.983, "photos": 0.98}
MOST_SURE_DIGITS = 0.01  # for each letter of prose

PROSE = (
    "So it is to Bill, of Oslo, that I go. Zoe sold all sixty boxes by noon, and Gil is glad. "
    "The quick survey asks pupils to log every meal; totals follow in July. Is it so? It is. "
)


def lines_of(folder, name):
    if (folder / name).is_dir():
        with (folder / name / "labels.csv").open(encoding="utf-8", newline="") as file:
            files, texts = zip(*list(csv.reader(file))[1:], strict=True)
        return LineSet(name, [open_picture(folder / name / file).grey for file in files], texts)
    drawings = read_drawings(folder / "strokes" / f"{name}.jsonl")
    return LineSet(name, [each.strokes for each in drawings], [each.label for each in drawings])


def part_of(lines, part):
    return replace(lines, inks=lines.inks[part], texts=lines.texts[part])


def read_part(model, lines):
    """Whether each line is right, whether it is marked, and its confidence."""
    with cores.alone():
        result = evaluate_lines(Reader(model), lines)
    right = result.right
    if lines.name == "cheques":  # their labels leave out the signs
        digits = ["".join(filter(str.isdigit, text)) for text in result.texts]
        right = np.array(digits) == lines.texts
    return right, result.marked, result.confidences


def read_all(pool, model, lines):
    parts = [part_of(lines, part) for part in cores.chunks(len(lines), 200)]
    return map(np.concatenate, zip(*pool.map(partial(read_part, model), parts), strict=True))


def calibration_error(confidence, right, bins=10):
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return np.abs(np.bincount(which, confidence - right)).sum() / len(right)


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y)))
    return row[-1]


def read_sets(pool, folder, model):
    """Each yields its name, whether it has kept its figures, and the figures."""
    for name in (*LINES, *DIGITS, *SCANS):
        if name in SCANS:
            with np.load(folder / "scans" / f"{name}.npz") as file:
                lines = LineSet(name, list(file["images"]), [str(k) for k in file["labels"]])
        else:
            lines = lines_of(folder, name)
        right, marked, confidence = read_all(pool, model, lines)
        shares = right.mean(), 1 - marked.mean(), np.mean(~right & ~marked)
        least_right, least_unmarked, most_silent = LIMITS[name]
        kept = shares[0] >= least_right and shares[1] >= least_unmarked and shares[2] <= most_silent
        figures = (*shares, calibration_error(confidence, right))
        yield name, kept, "".join(f"{share:10.2%}" for share in figures)
    _, marked, _ = read_all(pool, model, lines_of(folder, "letters"))
    yield "letters", marked.mean() >= FLOORS["letters"], f"{marked.mean():10.2%} marked unsure"


def scans(folder, model):
    for name in SCANS:
        dataset = load_dataset(folder / "scans" / f"{name}.npz", model.preparation)
        share = evaluate(model, dataset).accuracy
        yield name, share >= FLOORS[name], f"{share:10.2%} as a data set, by the model alone"


def photos(folder, reader):
    wrong = total = 0
    for line in (folder / "photos" / "labels.jsonl").read_text().splitlines():
        page = json.loads(line)
        text = reader.read_picture(folder / "photos" / page["file"]).text
        wrong += edit_distance("".join(text.split()), "".join(page["lines"]))
        total += len("".join(page["lines"]))
    share = 1 - wrong / total
    yield "photos", share >= FLOORS["photos"], f"{share:10.2%} of {total} digits, by edit distance"


def prose(folder, reader):
    """Print in a font that the line network has not seen, and real letters set side by side."""
    page = Image.new("L", (1100, 1000), 255)
    text = "\n".join(textwrap.wrap(PROSE * 8, 75))
    ImageDraw.Draw(page).text((40, 40), text, 0, ImageFont.load_default(26), spacing=16)
    printed = [reader.read_picture(Picture(np.asarray(page)))]
    letters = lines_of(folder, "letters").inks
    order = np.random.default_rng(0).permutation(len(letters))
    written = []
    for word in np.array_split(order, len(order) // 5):
        strokes, x = [], 0.0
        for index in word:
            points = np.concatenate(letters[index])
            size = np.ptp(points, axis=0)
            strokes += [(s - points.min(axis=0)) / size[1] + (x, 0) for s in letters[index]]
            x += size[0] / size[1] + 0.12
        written.append(reader.read_strokes(strokes))
    for name, answers, count in (
        ("printed", printed, sum(map(str.isalpha, text))),
        ("written", written, len(letters)),
    ):
        sure = sum(s.text.isdigit() and not s.unsure for a in answers for s in a.digits)
        yield name, sure <= MOST_SURE_DIGITS * count, f"{sure:10} sure digits in {count} letters"


def teach_digits(folder, model):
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
    print(f"Teaching digits: {before.sum():.0f} errors become {after.sum():.0f}")
    print(f"A lesson takes {np.median(seconds):.1f} s")
    print(f"MNIST falls by {falls.mean():.2f} points on average, and {falls.max():.2f} at most")


def teach_lines(pool, folder):
    """The first 300 cells are taught, and the other cells and the other sets are scored."""
    shipped, cells = load_model("lines"), lines_of(folder, "cells")
    began = perf_counter()
    taught = teach(shipped, part_of(cells, slice(300)))
    print(f"Teaching 300 cells takes {perf_counter() - began:.1f} s")
    for name in LINES:
        lines = part_of(cells, slice(300, None)) if name == "cells" else lines_of(folder, name)
        before, after = (next(read_all(pool, model, lines)).mean() for model in (shipped, taught))
        print(
            f"{name:10} {before:.2%} -> {after:.2%}; errors: {(before - after) / (1 - before):+.0%}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="cnn")
    parser.add_argument("--check", action="store_true", help="fail if a figure has fallen")
    parser.add_argument("--teach", choices=["digits", "lines"], help="measure teaching instead")
    options = parser.parse_args()
    folder, model, fallen = options.folder, load_model(options.model), []
    reader = Reader(model)
    with ProcessPoolExecutor(cores.COUNT, get_context("spawn")) as pool:
        if options.teach:
            return (
                teach_lines(pool, folder)
                if options.teach == "lines"
                else teach_digits(folder, model)
            )
        print(f"{'set':10}     right  unmarked    silent       ECE")
        for part in (
            read_sets(pool, folder, model),
            scans(folder, reader.model),
            photos(folder, reader),
            prose(folder, reader),
        ):
            for name, kept, figures in part:
                print(f"{name:10}{figures}", flush=True)
                fallen += [] if kept else [name]
    return f"The figures fell on {', '.join(fallen)}" if fallen and options.check else None


if __name__ == "__main__":
    sys.exit(main())
