"""What the Data page can show, and the worker's job of getting it ready."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkprop.gui.data.lines import as_thumbnails, lines_in
from inkprop.gui.state.model_entry import Entry
from inkprop.gui.state.sample_list import CheckedCell
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.generated import augmentation, styles
from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.formats import DIGITS, Preparation
from inkprop.model.library import cells
from inkprop.model.library.samples import Kind
from inkprop.model.training.evaluation import Evaluation, score

OwnSample = Drawing | CheckedCell

_PREVIEW = 400  # samples
_DISTORTIONS = 5  # of each sample


class Selection(StrEnum):
    TEST = "Test samples"
    TRAIN = "Training samples"
    DISTORTED = "Augmentation preview"
    GENERATED = "Generated styles preview"
    OWN = "My handwriting"
    OWN_LINES = "My corrected lines"
    OWN_CELLS = "My checked cells"

    @property
    def is_own(self) -> bool:
        return self in (Selection.OWN, Selection.OWN_LINES, Selection.OWN_CELLS)

    @property
    def is_of_data_set(self) -> bool:
        return self in (Selection.TEST, Selection.TRAIN)

    @property
    def own_kind(self) -> Kind | None:
        """The kind of the user's drawings that it shows, if any."""
        return {Selection.OWN: Kind.SYMBOL, Selection.OWN_LINES: Kind.LINE}.get(self)


class View(NamedTuple):
    selection: Selection
    dataset: Dataset  # whose classes and `test` are what is shown
    data: Dataset | LineSet | None = None  # the whole data set, if the samples are from one
    own: Sequence[tuple[Path, OwnSample]] = ()  # if the samples are the user's
    problems: Sequence[str] = ()  # about samples that are left out

    @property
    def lines(self) -> LineSet | None:
        """If the samples are lines that are to be read."""
        return self.data if isinstance(self.data, LineSet) else None

    @property
    def can_inspect(self) -> bool:
        return self.dataset.preparation != Preparation.LINE


def view_of(
    selection: Selection,
    source: str,
    dataset: Dataset | None,
    drawings: dict[Path, Drawing],
    model_classes: tuple[str, ...],
    check: Callable[..., None],
) -> View:
    """`dataset` is the data at `source`, if that is loaded as classes."""
    from inkprop.model.training.teaching import labelled  # would delay the launch

    own, rng = list(drawings.items()), np.random.default_rng()
    match selection:
        case Selection.OWN:
            classes = tuple(sorted({str(drawing.label) for drawing in drawings.values()}))
            samples = labelled(list(drawings.values()), classes)
            return View(selection, _of_symbols(classes, samples), own=own)
        case Selection.OWN_LINES:
            return _own_lines(selection, own)
        case Selection.OWN_CELLS:
            return _checked_cells(check)
        case Selection.GENERATED:
            return View(selection, _of_symbols(DIGITS, styles.generate(_PREVIEW, rng)))
    if source and selection.is_of_data_set and (lines := lines_in(source, model_classes, check)):
        return View(selection, as_thumbnails(lines), lines)
    dataset = dataset or open_dataset(source, None, check)
    samples = dataset.test if selection == Selection.TEST else dataset.train
    if selection == Selection.DISTORTED:
        chosen = rng.integers(len(samples), size=_PREVIEW // _DISTORTIONS)
        samples = samples[chosen.repeat(_DISTORTIONS)]
        samples = Samples(augmentation.distort(samples.images, 1.0, rng), samples.labels)
    return View(selection, replace(dataset, train=samples, test=samples), dataset)


def _of_symbols(classes: tuple[str, ...], samples: Samples) -> Dataset:
    return Dataset("", classes, Preparation.HANDWRITING, samples, samples)


def _own_lines(selection: Selection, own: Sequence[tuple[Path, OwnSample]]) -> View:
    inks = [each.grey if isinstance(each, CheckedCell) else each.strokes for _, each in own]
    lines = LineSet(selection.value, inks, [str(each.label) for _, each in own])
    return View(selection, as_thumbnails(lines), own=own)


def _checked_cells(check: Callable[..., None]) -> View:
    found, problems = [], []
    for path in cells.files():
        check()
        try:
            found.append((path, CheckedCell(*cells.read(path))))
        except InkpropError as error:
            problems.append(f"A sample could not be opened, and was left in place. {error}")
    return _own_lines(Selection.OWN_CELLS, found)._replace(problems=problems)


def evaluation_of(view: View, entry: Entry, check: Callable[..., None]) -> Evaluation | None:
    """The model's answers for the view's samples, or None where there is nothing to score."""
    selection, dataset, samples = view.selection, view.dataset, view.dataset.test
    if not (selection.is_of_data_set or selection == Selection.OWN):
        return None
    model = entry.load()
    if selection == Selection.OWN:  # the samples of the model's classes come first; score those
        known = np.isin(dataset.classes, model.classes)[samples.labels]
        samples = samples[np.logical_and.accumulate(known)]
    elif dataset.source and dataset.preparation != model.preparation:
        # Prepared again for this model, as `inkprop eval` would.
        dataset = open_dataset(dataset.source, model.preparation, check)
        samples = dataset.test if selection == Selection.TEST else dataset.train
    if not len(samples):
        return None
    return score(model.network, dataset.labelled_as(model.classes, samples), check)
