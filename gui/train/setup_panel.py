"""What to train: the data, the preset, and the other settings, hidden at first."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from inkprop.gui.state.data_choice import DataChoice
from inkprop.gui.train.plan import Plan
from inkprop.gui.train.settings_form import SettingsForm
from inkprop.gui.widgets.building import button, choice, column, label, panel
from inkprop.gui.widgets.pickers import DataPicker
from inkprop.gui.widgets.preview import Preview
from inkprop.model.data.dataset import Dataset
from inkprop.model.training.presets import PRESETS

_LINES_NOTE = "A line network learns from generated lines of digits, signs and words."


class SetupPanel(QScrollArea):
    def __init__(self, plan: Plan, data: DataChoice) -> None:
        super().__init__(widgetResizable=True)
        self._plan = plan
        self._previewed: Dataset | None = None
        self.preset = choice("Preset", PRESETS, "Ready-made settings. Change any of them below.")
        self._purpose, self._notes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.picker, self.preview, self.form = DataPicker(data), Preview(), SettingsForm(plan)
        self.more = button("", lambda: self.show_form(self.form.isHidden()))
        layout = column(
            *(label("Data", "heading"), self.picker, self.preview, self._notes),
            *(label("Preset", "heading"), self.preset, self._purpose, self.more, self.form, None),
        )
        layout.setContentsMargins(0, 0, 6, 0)
        self.setWidget(panel(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(self.form.minimumSizeHint().width() + 30)
        self.preset.textActivated.connect(plan.choose)
        plan.changed.connect(self._show)
        self.show_form(False)

    def show_form(self, shown: bool) -> None:
        """The form replaces the data's preview."""
        self.form.setVisible(shown)
        self.more.setText("Hide the settings" if shown else "Show the settings")
        self.more.setAccessibleName(self.more.text())
        self._show()

    def _show(self) -> None:
        plan, dataset = self._plan, self._plan.dataset
        self.preset.setCurrentText(plan.preset)
        changes = plan.changes
        self._purpose.setText(f"Changed: {changes}" if changes else PRESETS[plan.preset].purpose)
        self.picker.setVisible(not plan.for_lines)
        self.preview.setVisible(not plan.for_lines and self.form.isHidden())
        if dataset and dataset is not self._previewed:
            self._previewed = dataset
            self.preview.display(dataset)
        self._notes.setText(_LINES_NOTE if plan.for_lines else _notes(dataset) if dataset else "")


def _notes(dataset: Dataset) -> str:
    sizes = f"{len(dataset.train):,} training and {len(dataset.test):,} test samples"
    return " ".join([f"{sizes} in {len(dataset.classes)} classes.", *dataset.notes()])
