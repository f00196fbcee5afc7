"""All that the Inspect page shows for one model and one sample."""

from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Pixels
from inkprop.model.inspection import figures
from inkprop.model.inspection.path import default_weight
from inkprop.model.inspection.trace import Trace, Weight
from inkprop.model.inspection.walkthrough import Walk, walk
from inkprop.model.nn.model import Model


class Subject(NamedTuple):
    """A weight, and the layers and the input size of the networks that have it."""

    network: tuple[str, int]
    weight: Weight


class Inspection(NamedTuple):
    subject: Subject
    classes: tuple[str, ...]
    trace: Trace
    rate: float
    walk: Walk
    columns: list[figures.Column]
    products: list[figures.Product | None]  # for each step

    @property
    def network(self) -> tuple[str, int]:
        return self.subject.network


@np.errstate(all="ignore")  # a model that diverged may be inspected too
@cores.one_blas_thread()
def inspect(
    model: Model,
    image: Pixels,
    label: str | None = None,
    subject: Subject | None = None,
    rate: float | None = None,
) -> Inspection:
    """What is not given, or does not fit this model, is chosen to suit the sample."""
    classes, network = model.classes, (model.network.text, model.network.side)
    trace = Trace(model.network, image, classes.index(label) if label in classes else None)
    if not subject or subject.network != network:
        subject = Subject(network, default_weight(trace))
    rate = rate or trace.safe_rate()
    steps = walk(trace, subject.weight, classes, rate)
    products = [figures.product(trace, steps.path, step) for step in steps.steps]
    columns = figures.columns(trace, steps.path)
    return Inspection(subject, classes, trace, rate, steps, columns, products)
