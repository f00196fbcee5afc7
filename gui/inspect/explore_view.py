"""Every number of every layer, and where each comes from."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar, QWidget

from inkprop.gui.inspect.maths import WorkingsView
from inkprop.gui.inspect.mosaic import Mosaic
from inkprop.gui.inspect.tiles import BLANK
from inkprop.gui.state.worker import Worker
from inkprop.gui.widgets.building import button, card, column, described, row
from inkprop.gui.widgets.images import ColourScale
from inkprop.model.arrays import Floats
from inkprop.model.inspection.inspection import Inspection
from inkprop.model.inspection.trace import Quantity, Weight, strongest
from inkprop.model.inspection.workings import explain

_QUANTITIES = list(Quantity)
_MEANINGS = {
    Quantity.OUTPUT: ("negative", "positive"),
    Quantity.OUTPUT_GRADIENT: ("should rise", "should fall"),
    Quantity.WEIGHTS: ("negative", "positive"),
    Quantity.WEIGHT_GRADIENT: ("should rise", "should fall"),
}


class ExploreView(QWidget):
    moved = Signal()  # `layer` or `field` has changed
    weight_chosen = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._inspection: Inspection | None = None
        self.layer, self._quantity = 0, Quantity.OUTPUT
        self._element: int | None = None  # None follows the strongest
        self.field: tuple[int, int, int, int] | None = None  # the pixels that the unit sees
        self.quantities = described(QTabBar(expanding=False, drawBase=False), "What to show")
        for quantity in Quantity:
            self.quantities.addTab(quantity.value)
        self.mosaic, self.workings, self._scale = Mosaic(), WorkingsView(), ColourScale()
        metrics = self.fontMetrics()
        self._scale.setMinimumWidth(2 * metrics.horizontalAdvance("−0.0001 should rise") + 20)
        tip = "Walk through backpropagation for the selected weight, and check its gradient."
        self.follow = button("Follow this weight", self._follow, tip, "primary")
        self.follow.hide()
        below = card(row((self.workings, 1), column(self.follow, None)))
        below.setFixedHeight(7 * metrics.height())
        tools = row(self.quantities, None, self._scale)
        self.setLayout(column(tools, (self.mosaic, 1), below, margin=4))
        self.quantities.currentChanged.connect(self._quantity_chosen)
        self.mosaic.picked.connect(lambda element: self.look(self.layer, self._quantity, element))
        self.mosaic.pointed.connect(self._explain)

    def display(self, inspection: Inspection) -> None:
        before, self._inspection = self._inspection, inspection
        if not before or before.network != inspection.network:
            self.layer, self._element = inspection.walk.path.weight.layer, None
        self.look(self.layer, self._quantity, self._element)

    def jump_to(self, layer: int) -> None:
        self.look(layer, self._quantity)

    def look(self, layer: int, quantity: Quantity, element: int | None = None) -> None:
        if not self._inspection:
            return
        trace, classes = self._inspection.trace, self._inspection.classes
        if quantity.is_of_weights and (layer < 0 or not trace.layers[layer].params):
            quantity = Quantity.OUTPUT
        self.layer, self._quantity, self._element = layer, quantity, element
        self.quantities.setCurrentIndex(_QUANTITIES.index(quantity))
        is_last = layer == len(trace.layers) - 1 and not quantity.is_of_weights
        self.mosaic.display(trace.array(layer, quantity), self._chosen(), classes * is_last)
        (low, high), limit = _MEANINGS[quantity], f"{self.mosaic.limit:.2g}"
        self._scale.set_ends(f"−{limit} {low}", f"{high} +{limit}")
        self.follow.setVisible(quantity.is_of_weights)
        self._explain(BLANK)

    def _quantity_chosen(self, index: int) -> None:
        quantity, layer = _QUANTITIES[index], self.layer
        if quantity is self._quantity or not self._inspection:
            return
        if quantity.is_of_weights:
            owners = [k for k, each in enumerate(self._inspection.trace.layers) if each.params]
            layer = min(owners, key=lambda k: abs(k - self.layer))
        alike = quantity.is_of_weights == self._quantity.is_of_weights
        self.look(layer, quantity, self._element if alike else None)

    def _chosen(self) -> int:
        return strongest(self._array()) if self._element is None else self._element

    def _array(self) -> Floats:
        assert self._inspection
        return self._inspection.trace.array(self.layer, self._quantity)

    def _follow(self) -> None:
        self.weight_chosen.emit(Weight(self.layer, self._chosen()))

    def _explain(self, pointed: int) -> None:
        if not self._inspection:
            return
        trace, element = self._inspection.trace, self._chosen() if pointed == BLANK else pointed
        work = partial(explain, trace, self.layer, self._quantity, element)
        self._worker.submit("explain", work, lambda w: self.workings.display([w], w.sentence))
        weights = self._quantity.is_of_weights
        self.field = None if weights else trace.receptive_field(self.layer, element)
        self.moved.emit()
