"""Beside the canvas: the 28×28 input for one symbol, and two models' probabilities for it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from inkprop.gui.state.model_entry import Entry
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.bars import Bars
from inkprop.gui.widgets.building import column, label, row
from inkprop.gui.widgets.images import ImageView, grey_image
from inkprop.gui.widgets.pickers import ModelPicker
from inkprop.model.arrays import Floats, Pixels
from inkprop.model.nn.layer import DRAWING
from inkprop.model.reading.answer import Symbol


class ModelComparison(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(28 * self.fontMetrics().horizontalAdvance("M") + 20)
        self._worker, self._models = workspace.quick, workspace.models
        self._symbol: Symbol | None = None
        self.input = ImageView("The network's 28×28 input", "", 168)
        self.bars = Bars("Probabilities of the model in use")
        self.other_bars = Bars("Probabilities of the second model")
        self.other = ModelPicker(self._models, "A second model, to compare", 8, fallback="mlp")
        main = ModelPicker(self._models, "The model in use", 8)
        about = label(
            "The ink is reduced to 28×28 pixels, and centred.",
            "muted",
            wrap=True,
        )
        about.setAlignment(Qt.AlignmentFlag.AlignTop)
        both = row((column(main, (self.bars, 1)), 1), (column(self.other, (self.other_bars, 1)), 1))
        both.setSpacing(16)
        self.setLayout(
            column(
                label("What the network sees", "heading"),
                row(self.input, (about, 1)),
                label("Probabilities of two models", "heading"),
                (both, 1),
                margin=12,
            )
        )
        self.other.picked.connect(self._ask_other)
        self._models.updated.connect(self._model_updated)

    @property
    def other_entry(self) -> Entry:
        return self._models.entries.get(self.other.key) or self._models.current

    def display(self, symbol: Symbol | None, classes: tuple[str, ...]) -> None:
        """`classes` are those of the model that read the symbol."""
        self._symbol = symbol
        image = symbol.image if symbol else None
        self.input.display(None if image is None else grey_image(image))
        self.bars.display(classes, symbol.probabilities if symbol else None)
        self._ask_other()

    def _model_updated(self, key: str) -> None:
        if key == self.other.key:
            self._ask_other()

    def _ask_other(self) -> None:
        entry, symbol = self.other_entry, self._symbol
        show = partial(self.other_bars.display, entry.about.classes)
        if symbol is None or symbol.image is None:
            self._worker.cancel("compare")
            show(None)
        elif self.isVisible():
            self._worker.submit("compare", partial(_probabilities, entry, symbol.image), show)


def _probabilities(entry: Entry, image: Pixels) -> Floats:
    probabilities: Floats = entry.load().network.probabilities(image[None], DRAWING)[0]
    return probabilities
