"""What the Data page can show, and the worker's job of getting it ready."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from inkprop.gui.state.model_entry import Entry
from inkprop.model.arrays import Pixels, Strokes
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.generated import augmentation, styles
from inkprop.model.formats import DIGITS
from inkprop.model.library.samples import Kind
from inkprop.model.training.evaluation import Evaluation, score

_PREVIEW = 400  # samples
_DISTORTIONS = 5  # of each sample
_LINE_SIZE = np.array([224, 56])  # of a line's thumbnail
_LINE_MARGIN = 6


class Selection(StrEnum):
    TEST = "Test samples"
    TRAIN = "Training samples"
    DISTORTED = "Augmentation preview"
    GENERATED = "Generated styles preview"
    OWN = "My handwriting"
    OWN_LINES = "My corrected lines"

    @property
    def own_kind(self) -> Kind | None:
        """The kind of the user's samples that it shows, if any."""
        return {Selection.OWN: Kind.SYMBOL, Selection.OWN_LINES: Kind.LINE}.get(self)


class View(NamedTuple):
    selection: Selection
    dataset: Dataset  # whose classes and `test` are what is shown


def view_of(selection: Selection, dataset: Dataset, drawings: list[Drawing]) -> View:
    from inkprop.model.training.teaching import labelled  # would delay the launch

    rng, source, classes = np.random.default_rng(), selection.value, dataset.classes
    if selection.own_kind:
        classes = tuple(sorted({str(drawing.label) for drawing in drawings}))
    match selection:
        case Selection.TEST:
            source, samples = dataset.source, dataset.test
        case Selection.TRAIN:
            source, samples = dataset.source, dataset.train
        case Selection.DISTORTED:
            chosen = rng.integers(len(dataset.train), size=_PREVIEW // _DISTORTIONS)
            samples = dataset.train[chosen.repeat(_DISTORTIONS)]
            samples = Samples(augmentation.distort(samples.images, 1.0, rng), samples.labels)
        case Selection.GENERATED:
            classes, samples = DIGITS, styles.generate(_PREVIEW, rng)
        case Selection.OWN:
            samples = labelled(drawings, classes)
        case Selection.OWN_LINES:
            images = np.array([_line_thumbnail(drawing.strokes) for drawing in drawings], np.uint8)
            labels = np.array([classes.index(str(drawing.label)) for drawing in drawings], np.intp)
            samples = Samples(images.reshape(-1, *_LINE_SIZE[::-1]), labels)
    return View(selection, Dataset(source, classes, dataset.preparation, samples, samples))


def evaluation_of(view: View, entry: Entry, check: Callable[..., None]) -> Evaluation | None:
    """The model's answers for the view's samples, or None where there is nothing to score."""
    selection, dataset, samples = view.selection, view.dataset, view.dataset.test
    if selection not in (Selection.TEST, Selection.TRAIN, Selection.OWN):
        return None
    model = entry.load()
    if selection == Selection.OWN:  # up to the first sample that is of none of its classes
        known = np.isin(dataset.classes, model.classes)[samples.labels]
        samples = samples[np.logical_and.accumulate(known)]
    elif dataset.source and dataset.preparation != model.preparation:
        # Prepared again for this model, as `inkprop eval` would.
        dataset = open_dataset(dataset.source, model.preparation, check)
        samples = dataset.test if selection == Selection.TEST else dataset.train
    if not len(samples):
        return None
    return score(model.network, dataset.labelled_as(model.classes, samples), check)


def _line_thumbnail(strokes: Strokes) -> Pixels:
    from PIL import Image, ImageDraw

    points = np.concatenate(strokes)
    low, size = points.min(axis=0), np.maximum(np.ptp(points, axis=0), 1e-9)
    scale = ((_LINE_SIZE - 2 * _LINE_MARGIN) / size).min()
    image = Image.new("L", tuple((2 * _LINE_SIZE).tolist()))  # twice as large, for smooth edges
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        path = 2 * ((stroke - low - size / 2) * scale + _LINE_SIZE / 2)
        pen.line(path.ravel().tolist(), 255, 5, "curve")
        pen.circle(path[0].tolist(), 3, 255)
    return np.asarray(image.reduce(2))
