"""The runs that Teach makes. Each function is for a worker to call, and None means no samples.

Their imports would delay the launch, so they are made here.
"""

from collections.abc import Callable

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.library import cells, samples
from inkprop.model.library.samples import Kind
from inkprop.model.nn.model import Model
from inkprop.model.training.run import Run


def on_own_symbols(model: Model) -> Run | None:
    from inkprop.model.training.teaching import labelled, teaching

    own = labelled(list(samples.saved()[0].values()), model.classes)
    return teaching(model, own) if len(own) else None


def on_own_lines(skip: Callable[[str], object], model: Model) -> Run | None:
    drawings = samples.saved(Kind.LINE)[0].values()
    pairs = [*((each.strokes, str(each.label)) for each in drawings), *cells.saved(skip)]
    return on_lines(LineSet("", *zip(*pairs, strict=True)), model) if pairs else None


def on_lines(lines: LineSet, model: Model) -> Run:
    from inkprop.model.training.line_teaching import line_teaching

    return line_teaching(model, lines)


def on_data_set(dataset: Dataset, check: Callable[..., None], model: Model) -> Run:
    from inkprop.model.training.teaching import teaching

    if dataset.preparation != model.preparation:
        dataset = open_dataset(dataset.source, model.preparation, check)
    return teaching(model, dataset.labelled_as(model.classes, dataset.train + dataset.test))
