"""The Inspect page."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from inkprop.gui.inspect.diagram import Diagram
from inkprop.gui.inspect.mosaic import Mosaic
from inkprop.gui.inspect.panels import WalkPanel, WorkingView, describe_check
from inkprop.gui.inspect.specimen_panel import SpecimenPanel
from inkprop.gui.inspect.tiles import BLANK
from inkprop.gui.state.model_list import Entry
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.widgets.building import column, described, label, panel, row
from inkprop.gui.widgets.images import ColourScale
from inkprop.model.inspection.trace import GradientCheck, Trace
from inkprop.model.inspection.walkthrough import Quantity, Step, array_of, explain, strongest, walk
from inkprop.model.inspection.workings import number, weights_name

_QUANTITIES = list(Quantity)
_MEANINGS = {
    Quantity.OUTPUT: ("negative", "positive"),
    Quantity.DELTA: ("should rise", "should fall"),
    Quantity.WEIGHTS: ("inhibits", "excites"),
    Quantity.GRADIENT: ("should rise", "should fall"),
}
POINT, WALK, CHECK = range(3)


class Inspection(NamedTuple):
    trace: Trace
    classes: tuple[str, ...]
    steps: list[Step]
    rate: float


def _inspect(entry: Entry, specimen: Specimen, rate: float | None) -> Inspection:
    model = entry.load()
    truth = model.classes.index(specimen.label) if specimen.label in model.classes else None
    trace = Trace(model.network, specimen.image, truth)
    rate = rate or trace.gentle_rate()
    return Inspection(trace, model.classes, walk(trace, model.classes, rate), rate)


class InspectPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.inspection: Inspection | None = None
        self._layer, self._quantity = 0, Quantity.OUTPUT
        self._element: int | None = None  # None follows the strongest
        self.specimen, self.diagram, self.mosaic = SpecimenPanel(workspace), Diagram(), Mosaic()
        self.quantities = described(QTabBar(expanding=False, drawBase=False), "What to show")
        for quantity in Quantity:
            self.quantities.addTab(quantity.value)
        self._scale = ColourScale()
        self._scale.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("−0.0001 should rise") * 2 + 20
        )
        self.working, self.walk, self.check = WorkingView(), WalkPanel(), WorkingView()
        self.lessons = described(QTabWidget(), "Explanations")
        self.lessons.addTab(panel(column(self.working, margin=8)), "Point at a number")
        self.lessons.addTab(self.walk, "Walk through backpropagation")
        self.lessons.addTab(panel(column(self.check, margin=8)), "Check a gradient")
        self.lessons.setFixedHeight(12 * self.fontMetrics().height())
        key = label("Layers, with the shape of their output and their parameters", "muted")
        right = column(
            key,
            self.diagram,
            row(self.quantities, None, self._scale),
            (self.mosaic, 1),
            self.lessons,
        )
        self.setLayout(row(self.specimen, (right, 1), margin=12))
        self.specimen.changed.connect(self._trace)
        self.walk.rate_chosen.connect(self._trace)
        workspace.models.selected.connect(self._trace)
        self.diagram.picked.connect(lambda layer: self._look(layer, self._quantity))
        self.quantities.currentChanged.connect(self._quantity_chosen)
        self.mosaic.picked.connect(lambda element: self._look(self._layer, self._quantity, element))
        self.mosaic.pointed.connect(self._explain)
        self.walk.moved.connect(self._follow_lesson)
        self.lessons.currentChanged.connect(self._follow_lesson)
        self.walk.display([], 0.1)

    def showEvent(self, event: QShowEvent) -> None:
        if self.specimen.specimen is None:
            self.specimen.take_sample()
        self._trace()

    def _trace(self) -> None:
        if self.isVisible() and (specimen := self.specimen.specimen):
            work = partial(
                _inspect, self._workspace.models.current, specimen, self.walk.chosen_rate
            )
            self._workspace.quick.submit("trace", work, self._arrived)

    def _arrived(self, inspection: Inspection) -> None:
        if (
            not self.inspection
            or self.inspection.trace.network.text != inspection.trace.network.text
        ):
            layers = inspection.trace.network.layers
            self._layer, self._element = (
                next(k for k, layer in enumerate(layers) if layer.params),
                None,
            )
        self.inspection = inspection
        self.specimen.display(inspection.trace, inspection.classes)
        self.walk.display(inspection.steps, inspection.rate)
        self._follow_lesson()

    def _follow_lesson(self) -> None:
        lesson, step = self.lessons.currentIndex(), self.walk.step
        if lesson == WALK and step:
            self._look(step.layer, step.quantity, step.element)
        elif lesson == CHECK and not self._quantity.is_of_weights:
            self._look(self._nearest_weights(), Quantity.GRADIENT)
        else:
            self._look(self._layer, self._quantity, self._element)

    def _quantity_chosen(self, index: int) -> None:
        quantity = _QUANTITIES[index]
        if quantity is not self._quantity:
            alike = quantity.is_of_weights == self._quantity.is_of_weights
            layer = self._nearest_weights() if quantity.is_of_weights else self._layer
            self._look(layer, quantity, self._element if alike else None)

    def _nearest_weights(self) -> int:
        layers = self.inspection.trace.network.layers if self.inspection else []
        owners = [index for index, layer in enumerate(layers) if layer.params]
        return min(owners, key=lambda index: abs(index - self._layer), default=0)

    def _look(self, layer: int, quantity: Quantity, element: int | None = None) -> None:
        if not self.inspection:
            return
        trace, classes, *_ = self.inspection
        if quantity.is_of_weights and (layer < 0 or not weights_name(trace, layer)):
            quantity = Quantity.OUTPUT
        self._layer, self._quantity, self._element = layer, quantity, element
        values = array_of(trace, layer, quantity)
        self.quantities.setCurrentIndex(_QUANTITIES.index(quantity))
        self.diagram.display(trace.network.text, layer)
        is_last = layer == len(trace.network.layers) - 1 and not quantity.is_of_weights
        self.mosaic.display(values, self._chosen(), classes if is_last else ())
        (low, high), limit = _MEANINGS[quantity], f"{self.mosaic.limit:.2g}"
        self._scale.set_ends(f"−{limit} {low}", f"{high} +{limit}")
        self._explain(BLANK)
        if self.lessons.currentIndex() == CHECK:
            self._check(trace)

    def _chosen(self) -> int:
        assert self.inspection
        if self._element is not None:
            return self._element
        return strongest(array_of(self.inspection.trace, self._layer, self._quantity))

    def _explain(self, pointed: int) -> None:
        if not self.inspection:
            return
        trace, element = self.inspection.trace, self._chosen() if pointed == BLANK else pointed
        self.working.display(explain(trace, self._layer, self._quantity, element))
        field = (
            None if self._quantity.is_of_weights else trace.receptive_field(self._layer, element)
        )
        self.specimen.input.display(self.specimen.input.image, field)

    def _check(self, trace: Trace) -> None:
        self.check.setEnabled(self._quantity.is_of_weights)
        if not self._quantity.is_of_weights:
            return
        layer, name, element = self._layer, weights_name(trace, self._layer), self._chosen()
        weights = array_of(trace, layer, Quantity.WEIGHTS)
        place = ",".join(map(str, np.unravel_index(element, weights.shape)))
        weight = f"{name}[{place}] = {number(weights.flat[element])}"

        def show(check: GradientCheck) -> None:
            self.check.display(describe_check(check, weight, trace.network.parameters.size))

        self._workspace.quick.submit("check", partial(trace.check, layer, name, element), show)
