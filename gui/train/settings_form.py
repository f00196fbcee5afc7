"""Every setting of a run, for those who want more than a preset."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from inkprop.gui.train.layer_editor import LayerEditor
from inkprop.gui.widgets.building import choice, column, described, label
from inkprop.gui.widgets.rate_box import RateBox
from inkprop.model import limits
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.presets import with_optimiser


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.layers = LayerEditor()
        self.epochs = QSpinBox(minimum=1, maximum=limits.EPOCHS)
        self.batch_size = QSpinBox(minimum=1, maximum=limits.SAMPLES)
        self.rate = RateBox()
        self.optimiser = choice("Optimiser", OPTIMISERS)
        self.schedule = choice("Schedule", Schedule)
        self.augment = QDoubleSpinBox(maximum=3, singleStep=0.25)
        self.styles = QDoubleSpinBox(maximum=0.9, singleStep=0.05)
        self.smoothing = QDoubleSpinBox(maximum=0.9, singleStep=0.01)
        self.decay = QDoubleSpinBox(maximum=1, singleStep=0.01)
        for amount in (self.augment, self.styles, self.smoothing, self.decay):
            amount.setSpecialValueText("off")
        self.frozen = QCheckBox()
        self.seed = QSpinBox(maximum=2**31 - 1)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for name, field, tip in (
            ("Epochs", self.epochs, "How many times it goes through all the samples."),
            ("Batch size", self.batch_size, "How many samples it looks at for each step."),
            (
                "Learning rate",
                self.rate,
                "The size of a step. Too small is slow; too large blows up.",
            ),
            (
                "Optimiser",
                self.optimiser,
                "sgd steps straight downhill, momentum keeps its direction, "
                "and adam also scales each weight's step.",
            ),
            (
                "Schedule",
                self.schedule,
                "How the rate changes: not at all, up and then down, or only down.",
            ),
            ("Augmentation", self.augment, "How hard each sample is distorted. 1 is usual."),
            (
                "Generated styles",
                self.styles,
                "The share of samples that are generated digits, in forms that MNIST lacks.",
            ),
            ("Label smoothing", self.smoothing, "Asks for a little less than full confidence."),
            ("Weight decay", self.decay, "Shrinks the weights a little at each step."),
            (
                "Freeze filters",
                self.frozen,
                "Only the dense layers learn; the filters stay random.",
            ),
            ("Seed", self.seed, "The same seed and settings give the same model."),
        ):
            form.addRow(name, described(field, name, tip))
        self.setLayout(
            column(label("Network", "heading"), self.layers, label("Training", "heading"), form)
        )
        for box in (
            self.epochs,
            self.batch_size,
            self.rate,
            self.augment,
            self.styles,
            self.smoothing,
            self.decay,
        ):
            box.valueChanged.connect(self.changed)
        self.layers.changed.connect(self.changed)
        self.schedule.activated.connect(self.changed)
        self.frozen.toggled.connect(self.changed)
        self.optimiser.textActivated.connect(self._optimiser_chosen)

    def settings(self) -> Settings:
        return Settings(
            self.layers.line.text(),
            self.epochs.value(),
            self.batch_size.value(),
            self.rate.value(),
            self.optimiser.currentText(),
            Schedule(self.schedule.currentText()),
            self.smoothing.value(),
            self.decay.value(),
            self.augment.value(),
            self.styles.value(),
            self.frozen.isChecked(),
            self.seed.value(),
        )

    def set_settings(self, settings: Settings, classes: int, digits: bool) -> None:
        self._shown = settings
        self.blockSignals(True)
        self.layers.set_text(settings.layers, classes)
        self.epochs.setValue(settings.epochs)
        self.batch_size.setValue(settings.batch_size)
        self.rate.setValue(settings.rate)
        self.optimiser.setCurrentText(settings.optimiser)
        self.schedule.setCurrentText(settings.schedule)
        self.smoothing.setValue(settings.smoothing)
        self.decay.setValue(settings.weight_decay)
        self.augment.setValue(settings.augment)
        self.styles.setValue(settings.styles * digits)
        self.styles.setEnabled(digits)
        self.frozen.setChecked(settings.frozen)
        self.seed.setValue(min(settings.seed, self.seed.maximum()))
        self.blockSignals(False)
        self.changed.emit()

    def _optimiser_chosen(self, name: str) -> None:
        suited = with_optimiser(self._shown, name)
        self.rate.setValue(suited.rate)
        self.decay.setValue(suited.weight_decay)
