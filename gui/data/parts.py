"""What the Data page can show, and the worker's job of getting it ready."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from inkprop.gui.state.model_list import Entry
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.generated import augmentation, styles
from inkprop.model.formats import DIGITS
from inkprop.model.training.evaluation import Evaluation, score
from inkprop.model.training.teaching import labelled

_PREVIEW = 400


class Part(StrEnum):
    TEST = "Test samples"
    TRAIN = "Training samples"
    DISTORTED = "Augmentation preview"
    GENERATED = "Generated styles preview"
    OWN = "My handwriting"


class View(NamedTuple):
    part: Part
    dataset: Dataset  # whose classes and `test` are what is shown


def view_of(part: Part, dataset: Dataset, drawings: list[Drawing]) -> View:
    rng = np.random.default_rng()
    classes, samples = dataset.classes, dataset.test if part == Part.TEST else dataset.train
    if part == Part.DISTORTED:
        samples = samples[rng.integers(len(samples), size=_PREVIEW // 5).repeat(5)]
        samples = Samples(augmentation.distort(samples.images, 1.0, rng), samples.labels)
    elif part == Part.GENERATED:
        classes, samples = DIGITS, styles.generate(_PREVIEW, rng)
    elif part == Part.OWN:
        classes = tuple(sorted({str(drawing.label) for drawing in drawings}))
        samples = labelled(drawings, classes)
    is_file = part in (Part.TEST, Part.TRAIN)
    return View(
        part,
        Dataset(
            dataset.source if is_file else part.value,
            classes,
            dataset.preparation,
            samples,
            samples,
        ),
    )


def judge(view: View, entry: Entry, check: Callable[..., None]) -> Evaluation | None:
    """The model's answers for the view's samples, or None for a preview."""
    dataset, model = view.dataset, entry.load()
    samples = dataset.test
    if view.part in (Part.DISTORTED, Part.GENERATED) or not len(samples):
        return None
    if view.part != Part.OWN and dataset.source and dataset.preparation != model.preparation:
        # Prepared again for this model, as `inkprop eval` would.
        dataset = open_dataset(dataset.source, model.preparation, check)
        samples = dataset.test if view.part == Part.TEST else dataset.train
    return score(model.network, dataset.labelled_as(model.classes, samples), check)
