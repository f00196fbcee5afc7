"""What to train: the data, the preset, and behind one click the other settings."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.settings_form import SettingsForm
from inkprop.gui.widgets.building import button, choice, column, label, panel
from inkprop.gui.widgets.pickers import DataPicker
from inkprop.gui.widgets.preview import Preview
from inkprop.model.data.dataset import Dataset
from inkprop.model.errors import InkpropError
from inkprop.model.nn import layer_text
from inkprop.model.nn.records import restore
from inkprop.model.nn.settings import Settings
from inkprop.model.training.checks import check
from inkprop.model.training.presets import DEFAULT, PRESETS, preset


class SetupPanel(QScrollArea):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self._workspace = workspace
        self._fitted_to: Dataset | None = None
        self.preset = choice("Preset", PRESETS, "Ready-made settings. Change any of them below.")
        self.preset.setCurrentText(workspace.recall("preset", DEFAULT))
        self._purpose, self._notes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.preview, self.form = Preview(), SettingsForm()
        self.more = button("Show the settings", self._toggle_form)
        self.form.hide()
        layout = column(
            *(label("Data", "heading"), DataPicker(workspace.data), self.preview, self._notes),
            *(label("Preset", "heading"), self.preset, self._purpose, self.more, self.form, None),
        )
        layout.setContentsMargins(0, 0, 6, 0)
        self.setWidget(panel(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(self.form.minimumSizeHint().width() + 30)
        self.preset.textActivated.connect(self._apply_preset)
        self.form.changed.connect(self.changed)
        workspace.data.changed.connect(self._data_changed)
        self._apply_preset()
        with suppress(ValueError, TypeError):
            self._set(restore(Settings, json.loads(workspace.recall("settings"))))

    def problem(self) -> str:
        """Why training cannot start with these settings, or "" if it can."""
        data = self._workspace.data
        if data.dataset is None or data.loading is not None:
            return "Loading the data…"
        try:
            check(self.form.settings(), data.dataset)
        except InkpropError as error:
            return str(error)
        return ""

    def run_name(self) -> str:
        dataset = self._fitted_to
        name = self.preset.currentText() + " edited" * self._is_edited()
        return f"{name} on {dataset.name}" if dataset and dataset.source else name

    def remember(self) -> None:
        self._workspace.remember("preset", self.preset.currentText())
        on_mnist = not (self._fitted_to and self._fitted_to.source)
        edits = json.dumps(asdict(self.form.settings())) if self._is_edited() and on_mnist else ""
        self._workspace.remember("settings", edits)

    def _edits(self) -> dict[str, Any]:
        """The settings that differ from the preset's."""
        usual = asdict(preset(self.preset.currentText(), self._fitted_to))
        return {k: value for k, value in asdict(self.form.settings()).items() if value != usual[k]}

    def _is_edited(self) -> bool:
        return bool(self._edits().keys() - {"seed"})

    def _apply_preset(self) -> None:
        self._purpose.setText(PRESETS[self.preset.currentText()].purpose)
        self._set(preset(self.preset.currentText(), self._fitted_to, seed=self.form.seed.value()))

    def _set(self, settings: Settings) -> None:
        dataset = self._fitted_to
        classes, digits = (len(dataset.classes), dataset.digits) if dataset else (10, True)
        layers = layer_text.with_outputs(settings.layers, classes)
        self.form.set_settings(replace(settings, layers=layers), classes, digits)

    def _data_changed(self) -> None:
        dataset = self._workspace.data.dataset
        if dataset and dataset is not self._fitted_to:
            edits, self._fitted_to = self._edits(), dataset
            self._set(preset(self.preset.currentText(), dataset, **edits))
            self.preview.display(dataset)
            sizes = f"{len(dataset.train):,} training and {len(dataset.test):,} test samples"
            self._notes.setText(
                " ".join([f"{sizes} in {len(dataset.classes)} classes.", *dataset.notes()])
            )
        self.changed.emit()

    def _toggle_form(self) -> None:
        self.form.setVisible(self.form.isHidden())
        self.more.setText("Show the settings" if self.form.isHidden() else "Hide the settings")
