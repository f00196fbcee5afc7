"""Beside the canvas: what the networks see of one digit, and what each makes of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from inkprop.gui.draw.reading import Reading
from inkprop.gui.state.model_list import Entry, ModelList
from inkprop.gui.widgets.bars import Bars
from inkprop.gui.widgets.building import column, label, row
from inkprop.gui.widgets.images import ImageView, grey_image
from inkprop.gui.widgets.pickers import ModelPicker


class Opinions(QFrame):
    def __init__(self, models: ModelList) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(28 * self.fontMetrics().horizontalAdvance("M") + 20)
        self._models = models
        self.input = ImageView("The network's 28×28 input", "No ink yet", 168)
        self.bars = Bars("Probabilities of the model in use")
        self.other_bars = Bars("Probabilities of the second model")
        self.other = ModelPicker(models, "A second model, to compare", 8, fallback="mlp")
        main = ModelPicker(models, "The model in use", 8)
        about = label(
            "Each digit is shrunk to 28×28 pixels and centred, as MNIST's were.", "muted", wrap=True
        )
        about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(
            column(
                label("What the network sees", "heading"),
                row(self.input, (about, 1)),
                label("What each model believes", "heading"),
                (
                    row(
                        (column(main, (self.bars, 1)), 1),
                        (column(self.other, (self.other_bars, 1)), 1),
                    ),
                    1,
                ),
                margin=12,
            )
        )

    @property
    def other_entry(self) -> Entry:
        return self._models.entries.get(self.other.key) or self._models.current

    def display(self, reading: Reading, selected: int) -> None:
        if not reading.answer.digits:
            self.input.display(None)
            self.bars.display(self._models.current.about.classes, None)
            self.other_bars.display(self.other_entry.about.classes, None)
            return
        digit = reading.answer.digits[selected]
        self.input.display(grey_image(digit.image))
        self.bars.display(digit.classes, digit.probabilities)
        self.other_bars.display(reading.other_classes, reading.other_opinions[selected])
