"""Every setting of a run, for those who want more than a preset. The rate is beside Start."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from inkprop.gui.train.layer_editor import LayerEditor
from inkprop.gui.train.plan import Plan
from inkprop.gui.widgets.building import choice, column, described, label
from inkprop.model.nn import layer_text
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import RANGES, Schedule
from inkprop.model.training.checks import ONLY_FOR_SYMBOLS

_LARGEST_QT_INT = 2**31 - 1
# Under each heading: the setting, its label, and its tip.
_FIELDS = {
    "Training": (
        ("epochs", "Epochs", "The number of passes over the training samples."),
        ("batch_size", "Batch size", "The number of samples in each step."),
        ("optimiser", "Optimiser", "The rule that turns the gradient into a step."),
        ("schedule", "Schedule", "How the rate changes: not at all, up and down, or only down."),
        ("seed", "Seed", "The same seed gives the same model on the same machine and cores."),
    ),
    "Against overfitting": (
        ("augment", "Augmentation", "How much each sample is distorted. 1 is usual."),
        ("styles", "Generated styles", "The share of generated digits, in forms that MNIST lacks."),
        ("smoothing", "Label smoothing", "The share of each target that goes to all classes."),
        ("weight_decay", "Weight decay", "Shrinks the weights a little at each step."),
    ),
    "Make it harder": (
        ("samples", "Training samples", "Learn from this many only. Validation is not reduced."),
        ("weight_scale", "Initial weights ×", "Multiplies the random initial weights."),
        ("shuffle_pixels", "Shuffle pixels", "Reorders the pixels, the same way in every image."),
        ("shift", "Shift test pixels", "Moves the validation and test images by this many pixels."),
    ),
}
_STEPS = {"augment": 0.25, "styles": 0.05, "samples": 100, "weight_scale": 0.5}

Field = QSpinBox | QDoubleSpinBox | QComboBox | QCheckBox


class SettingsForm(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan, self._classes = plan, 0
        self.layers = LayerEditor()
        self.fields: dict[str, Field] = {}
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for heading, rows in _FIELDS.items():
            form.addRow(label(heading, "heading"))
            for name, text, tip in rows:
                self.fields[name] = self._field(name)
                form.addRow(text, described(self.fields[name], text, tip))
        self.setLayout(column(label("Network", "heading"), self.layers, form))
        self.layers.changed.connect(lambda: plan.edit("layers", self.layers.line.text()))
        plan.changed.connect(self._show)
        self._show()

    def check_layers(self) -> None:
        with QSignalBlocker(self.layers):
            self.layers.set_text(self._plan.settings.layers, self._classes)

    def _field(self, name: str) -> Field:
        edit = partial(self._edit, name)
        if name == "shuffle_pixels":
            switch = QCheckBox()
            switch.toggled.connect(edit)
            return switch
        if name not in RANGES:
            options = choice(name, Schedule if name == "schedule" else ())
            options.textActivated.connect(edit)
            return options
        _, lowest, highest = RANGES[name]
        step = _STEPS.get(name)
        box: QSpinBox | QDoubleSpinBox
        if isinstance(lowest, int):
            box = QSpinBox(minimum=0 if name == "samples" else lowest, singleStep=int(step or 1))
            box.setMaximum(int(min(highest, _LARGEST_QT_INT)))
        else:
            box = QDoubleSpinBox(decimals=3, maximum=highest, singleStep=step or 0.01)
        if box.minimum() == 0 and name not in ("seed", "weight_scale"):
            box.setSpecialValueText("all" if name == "samples" else "off")
        box.valueChanged.connect(edit)
        return box

    def _edit(self, name: str, value: Any) -> None:
        self._plan.edit(name, value or None if name == "samples" else value)

    def _show(self) -> None:
        plan, settings = self._plan, self._plan.settings
        shown = layer_text.words_of(self.layers.line.text()), self._classes
        if shown != (layer_text.words_of(settings.layers), len(plan.classes)):
            self._classes = len(plan.classes)
            self.check_layers()
        for name, field in self.fields.items():
            with QSignalBlocker(field):
                if isinstance(field, QComboBox) and name == "optimiser":
                    field.addItems(list(OPTIMISERS)[field.count() :])  # own code adds to them
                _set_value(field, getattr(settings, name))
            applies = not (plan.for_lines and name in ONLY_FOR_SYMBOLS)
            applies &= name != "styles" or not plan.dataset or plan.dataset.digits
            field.setEnabled(applies or bool(getattr(settings, name)))


def _set_value(field: Field, value: Any) -> None:
    if isinstance(field, QCheckBox):
        field.setChecked(value)
    elif isinstance(field, QComboBox):
        field.setCurrentText(value)
    elif field.value() != (value or 0):  # or it would rewrite what is being typed
        field.setValue(min(value or 0, _LARGEST_QT_INT))
