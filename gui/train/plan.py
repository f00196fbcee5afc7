"""The next run: a preset, the user's changes to it, and the data."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.workspace import Workspace
from inkprop.model.data.dataset import Dataset
from inkprop.model.errors import InkpropError
from inkprop.model.formats import DIGITS, LINE_CLASSES
from inkprop.model.nn import layer_text
from inkprop.model.nn.records import restore
from inkprop.model.nn.settings import Settings
from inkprop.model.training.checks import check
from inkprop.model.training.presets import DEFAULT, PRESETS, changes_text, edits, preset, run_name

LOADING = "Loading the data…"


class Plan(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._data = workspace, workspace.data
        remembered = workspace.recall("preset")
        self.preset = remembered if remembered in PRESETS else DEFAULT
        self._edits: dict[str, Any] = {}
        self._fitted_to: Dataset | None = None
        with suppress(ValueError, TypeError):
            settings = restore(Settings, json.loads(workspace.recall("settings")))
            self._edits = edits(self.preset, None, settings)
        self._data.changed.connect(self._data_changed)
        workspace.code_loaded.connect(self.changed)

    @property
    def for_lines(self) -> bool:
        return layer_text.reads_lines(
            self._edits.get("layers", PRESETS[self.preset].settings.layers)
        )

    @property
    def dataset(self) -> Dataset | None:
        """None for a line network, which learns from generated lines."""
        return None if self.for_lines else self._data.dataset

    @property
    def classes(self) -> tuple[str, ...]:
        return self.dataset.classes if self.dataset else LINE_CLASSES if self.for_lines else DIGITS

    @property
    def settings(self) -> Settings:
        return preset(self.preset, self.dataset, **self._edits)

    @property
    def name(self) -> str:
        return run_name(self.preset, self.dataset, self.settings)

    @property
    def changes(self) -> str:
        return changes_text(self.preset, self.dataset, self.settings)

    @property
    def is_loading(self) -> bool:
        return not self.for_lines and (not self.dataset or self._data.loading is not None)

    def problem(self) -> str:
        """Why training cannot start, or "" if it can."""
        if self.is_loading:
            return LOADING
        try:
            check(self.settings, self.dataset)
        except InkpropError as error:
            return str(error)
        return ""

    def choose(self, name: str) -> None:
        """Another preset. Of the changes, only the seed stays."""
        self.preset = name
        self._edits = {key: value for key, value in self._edits.items() if key == "seed"}
        self.changed.emit()

    def edit(self, name: str, value: Any) -> None:
        if value == getattr(self.settings, name):
            return
        dropped = ("rate", "weight_decay") if name == "optimiser" else ()  # the old optimiser's
        self._edits = {key: old for key, old in self._edits.items() if key not in dropped}
        self._edits[name] = value
        self.changed.emit()

    def adopt(self, settings: Settings) -> None:
        """Take these settings for MNIST, as changes to the preset that needs the fewest."""
        self.preset = min(PRESETS, key=lambda name: len(edits(name, None, settings)))
        self._edits = edits(self.preset, None, settings)
        self._data.choose("")

    def remember(self) -> None:
        on_mnist = not (self.dataset and self.dataset.source)
        edited = on_mnist and self._edits.keys() - {"seed"}
        self._workspace.remember("preset", self.preset)
        self._workspace.remember("settings", json.dumps(asdict(self.settings)) if edited else "")

    def _data_changed(self) -> None:
        if (dataset := self.dataset) and dataset is not self._fitted_to:
            self._fitted_to = dataset
            if layers := self._edits.get("layers"):
                self._edits["layers"] = layer_text.with_outputs(layers, len(dataset.classes))
            if not dataset.digits:
                self._edits.pop("styles", None)
        self.changed.emit()
