"""Whole lines of writing on the Data page: their thumbnails, and how well they are read."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from inkprop.model.arrays import Pixels, Strokes
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.line_set import LineSet
from inkprop.model.formats import Preparation

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader
    from inkprop.model.training.line_evaluation import LineEvaluation

_SIZE = np.array([168, 56])  # of a thumbnail
_MARGIN = 6


def lines_in(source: str, classes: Sequence[str], check: Callable[..., None]) -> LineSet | None:
    """None if the labels are classes. `inkprop eval` decides in the same way."""
    from inkprop.model.data.loading import holds_lines, load_lines  # would delay the launch

    return load_lines(source, check) if holds_lines(source, classes) else None


def as_thumbnails(lines: LineSet) -> Dataset:
    """With a class for each text."""
    texts, labels = np.unique(np.array(lines.texts, str), return_inverse=True)
    images = np.array([_thumbnail(ink) for ink in lines.inks], np.uint8)
    samples = Samples(images.reshape(-1, *_SIZE[::-1]), labels)
    return Dataset(lines.source, tuple(texts.tolist()), Preparation.LINE, samples, samples)


def scores_of(
    lines: LineSet, reader: Callable[[], "Reader"], check: Callable[..., None]
) -> "LineEvaluation":
    from inkprop.model.training.line_evaluation import evaluate_lines  # would delay the launch

    return evaluate_lines(reader(), lines, check)


def summary_of(scores: "LineEvaluation") -> str:
    return (
        f"Lines that are exactly right: {scores.right.sum():,} of {scores.count:,} "
        f"({scores.accuracy:.1%})\nMarked unsure: {scores.unsure:.1%}\n"
        f"Wrong, and not marked unsure: {scores.silently_wrong:.1%}"
    )


def _thumbnail(ink: Pixels | Strokes) -> Pixels:
    from PIL import Image, ImageOps

    if not isinstance(ink, np.ndarray):
        return _drawn(ink)
    image, (width, height) = Image.fromarray(ink), _SIZE.tolist()
    scale = min(width / image.width, height / image.height)
    image = image.resize((max(1, int(scale * image.width)), max(1, int(scale * image.height))))
    return np.asarray(ImageOps.pad(image, (width, height), color=int(np.median(ink))))


def _drawn(strokes: Strokes) -> Pixels:
    from PIL import Image, ImageDraw

    points = np.concatenate(strokes)
    low, size = points.min(axis=0), np.maximum(np.ptp(points, axis=0), 1e-9)
    scale = ((_SIZE - 2 * _MARGIN) / size).min()
    image = Image.new("L", tuple((2 * _SIZE).tolist()))  # twice as large, for smooth edges
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        path = 2 * ((stroke - low - size / 2) * scale + _SIZE / 2)
        pen.line(path.ravel().tolist(), 255, 5, "curve")
        pen.circle(path[0].tolist(), 3, 255)
    return np.asarray(image.reduce(2))
