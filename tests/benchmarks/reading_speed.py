"""The speed and accuracy of `inkprop read` beside PP-OCRv6 small's, and the time for full pages.

python tests/benchmarks/reading_speed.py [FOLDER] [--limit N] [--repeats N]

FOLDER holds cells/ and grids/, which docs/measurements.md describes. The peer needs the
`benchmark` extra. Without a folder, only the pages are timed.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkprop.model.data.mnist import mnist
from inkprop.model.reading.reader import Reader
from inkprop.model.training.line_evaluation import comparable

INKPROP = [sys.executable, "-m", "inkprop", "read", "--json"]
PEER = [sys.executable, str(Path(__file__).with_name("ocr_peer.py"))]
A4 = 2480, 3508  # at 300 dots per inch
WORDS = "the of and to in is that it was for on are with they be at this from have or by network"


def timed(commands, repeats):
    """For each, the median seconds from its start to its end, and each file's text."""
    seconds, texts = [[] for _ in commands], [{} for _ in commands]
    for _ in range(repeats):  # in turn, so that a busy moment does not fall on one alone
        for index, command in enumerate(commands):
            start = perf_counter()
            output = subprocess.run(command, capture_output=True, check=True).stdout
            seconds[index].append(perf_counter() - start)
            found = map(json.loads, output.splitlines())
            texts[index] = {Path(page["file"]).name: page["text"] for page in found}
    return list(zip(map(median, seconds), texts, strict=True))


def exactly_right(text, label):
    """The labels mix commas and points."""
    return comparable(text) == comparable(label)


def digits_found(text, label):
    """The peer finds no table, so places are ignored. Digits too many and too few both count."""
    found, wanted = (Counter(filter(str.isdigit, each)) for each in (text, label))
    return (found & wanted).total() / max(found.total(), wanted.total(), 1)


def compare(source, labels, peer, measure, options, scratch):
    labels = dict(list(labels.items())[: options.limit])
    (folder := scratch / source.name).mkdir()
    for name in labels:
        shutil.copy(source / name, folder)
    commands = [*INKPROP, folder], [*PEER, peer[0], folder, *peer[1:]]
    (ours, _), (theirs, _) = results = timed(commands, options.repeats)
    print(f"{source.name}: {len(labels):,} pictures")
    for name, (seconds, texts) in zip(("Inkprop", f"PP-OCRv6 {peer[0]}"), results, strict=True):
        score = np.mean([measure(texts[file], label) for file, label in labels.items()])
        print(f"  {name:20} {seconds:6.2f} s  {score:6.1%} {measure.__name__.replace('_', ' ')}")
    print(f"  Inkprop is {theirs / ours:.2f} times as fast")


def page_of_digits(lines):
    """Fifty of MNIST's training digits on each line, as ten numbers."""
    page, digits = Image.new("L", A4, 240), iter(mnist().train.images)
    for line in range(lines):
        for place in range(50):
            ink = Image.fromarray(next(digits)).resize((50, 50), Image.Resampling.BICUBIC)
            page.paste(30, (100 + 36 * place + 52 * (place // 5), 120 + 82 * line), ink)
    return page


def page_of_prose(lines):
    page, rng = Image.new("L", A4, 240), np.random.default_rng(0)
    for line in range(lines):
        text = " ".join(rng.choice(WORDS.split(), 22))
        ImageDraw.Draw(page).text((150, 150 + 64 * line), text, 30, ImageFont.load_default(44))
    return page


def time_pages(repeats, scratch):
    pages = {
        "200 digits": page_of_digits(4),
        "2,000 digits": page_of_digits(40),
        "5 lines of prose": page_of_prose(5),
        "50 lines of prose": page_of_prose(50),
    }
    reader, path = Reader(), scratch / "page.png"
    print("A4 pages:            from process start, in a running program, digits read")
    for name, page in pages.items():
        page.save(path)
        ((whole, _),) = timed([[*INKPROP, path]], repeats)
        seconds = []
        for _ in range(repeats + 1):
            start = perf_counter()
            text = reader.read_picture(path).text
            seconds.append(perf_counter() - start)
        digits = sum(map(str.isdigit, text))
        print(f"  {name:20} {whole:6.2f} s {median(seconds[1:]):17.2f} s {digits:20,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--limit", type=int, help="use only so many pictures of each set")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.folder:
            cells, grids = options.folder / "cells", options.folder / "grids"
            _, *rows = csv.reader((cells / "labels.csv").read_text("utf-8").splitlines())
            peer = "recogniser", "".join({symbol for _, text in rows for symbol in text})
            compare(cells, dict(rows), peer, exactly_right, options, scratch)
            tables = map(json.loads, (grids / "labels.jsonl").read_text("utf-8").splitlines())
            labels = {table["file"]: str(table["rows"]) for table in tables}
            compare(grids, labels, ["pipeline"], digits_found, options, scratch)
        time_pages(options.repeats, scratch)


if __name__ == "__main__":
    main()
