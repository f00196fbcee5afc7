"""What the Data page can show, and the worker's job of getting it ready."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from inkprop.gui.data.lines import as_thumbnails, lines_in
from inkprop.gui.state.model_entry import Entry
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.generated import augmentation, styles
from inkprop.model.data.line_set import LineSet
from inkprop.model.formats import DIGITS, Preparation
from inkprop.model.library.samples import Kind
from inkprop.model.training.evaluation import Evaluation, score

_PREVIEW = 400  # samples
_DISTORTIONS = 5  # of each sample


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
    lines: LineSet | None = None  # if the samples are lines that are to be read

    @property
    def can_inspect(self) -> bool:
        return self.dataset.preparation != Preparation.LINE


def view_of(
    selection: Selection,
    dataset: Dataset,
    drawings: list[Drawing],
    model_classes: tuple[str, ...],
    check: Callable[..., None],
) -> View:
    from inkprop.model.training.teaching import labelled  # would delay the launch

    is_own_data = dataset.source and selection in (Selection.TEST, Selection.TRAIN)
    if is_own_data and (lines := lines_in(dataset.source, model_classes, check)):
        return View(selection, as_thumbnails(lines), lines)
    rng, source, classes = np.random.default_rng(), selection.value, dataset.classes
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
            classes = tuple(sorted({str(drawing.label) for drawing in drawings}))
            samples = labelled(drawings, classes)
        case Selection.OWN_LINES:
            inks, texts = [each.strokes for each in drawings], [str(d.label) for d in drawings]
            return View(selection, as_thumbnails(LineSet(source, inks, texts)))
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
