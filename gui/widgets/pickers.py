"""Drop-down lists of the models and of the data sets."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from inkprop.gui.state.data_choice import DataChoice
from inkprop.gui.state.model_entry import Role
from inkprop.gui.state.model_list import DIVERGED, ModelList
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.building import choice, row

DATA_SUFFIXES = (".npz", ".csv", ".tsv", ".jsonl")
_FILE, _FOLDER = "Open a file…", "Open a folder…"


class ModelPicker(QWidget):
    """Chooses the model in use or, given a `fallback` key, a second model of its own."""

    picked = Signal()

    def __init__(
        self,
        models: ModelList,
        name: str,
        letters: int,
        fallback: str = "",
        role: Role = Role.SYMBOLS,
    ) -> None:
        super().__init__()
        self._models, self._fallback, self._role = models, fallback, role
        self._brief = letters < 16
        self.box = choice(name, tip=name, letters=letters)
        self.setLayout(row(self.box))
        self.box.activated.connect(self._activated)
        models.changed.connect(self._fill)
        if not fallback:
            models.selected.connect(self._follow)
        self._fill()

    @property
    def key(self) -> str:
        return str(self.box.currentData())

    def _fill(self) -> None:
        before = self.key
        self.box.clear()
        for entry in self._models.entries.values():
            if entry.role == self._role and entry.state != DIVERGED:
                self.box.addItem(entry.about.name if self._brief else entry.title, entry.key)
        self.box.view().setMinimumWidth(min(500, self.box.view().sizeHintForColumn(0) + 30))
        if not self._fallback:
            self._follow()
            return
        kept = before if self.box.findData(before) >= 0 else self._fallback
        self.box.setCurrentIndex(self.box.findData(kept))
        self.picked.emit()

    def _follow(self) -> None:
        self.box.setCurrentIndex(self.box.findData(self._models.in_use[self._role]))

    def _activated(self) -> None:
        if not self._fallback:
            self._models.select(self.key)
        self.picked.emit()


class DataPicker(QWidget):
    def __init__(self, data: DataChoice) -> None:
        super().__init__()
        self._data = data
        tip = (
            "MNIST, or your own: IDX, .npz, CSV, drawings, or a folder of pictures for each class."
        )
        self.box = choice("Data set", tip=tip, letters=14)
        self.setLayout(row(self.box))
        self.box.activated.connect(self._activated)
        data.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        data = self._data
        shown = data.source if data.loading is None else data.loading
        self.box.clear()
        for source in dict.fromkeys(["", *data.recent, shown]):
            self.box.addItem(Path(source).name or "MNIST", source)
        self.box.setCurrentIndex(self.box.findData(shown))
        self.box.insertSeparator(self.box.count())
        self.box.addItems([_FILE, _FOLDER])

    def _activated(self) -> None:
        source, text = self.box.currentData(), self.box.currentText()
        self._fill()
        if source is None:
            ask_for_data(self, self._data, folder=text == _FOLDER)
        else:
            self._data.choose(source)


def ask_for_data(parent: QWidget, data: DataChoice, folder: bool) -> None:
    def use(path: Path) -> None:
        data.choose(str(path))

    if folder:
        dialogs.open_folder(parent, "Open a folder of data", use)
    else:
        kinds = f"Data sets (*{' *'.join(DATA_SUFFIXES)} *ubyte*)"
        dialogs.open_file(parent, "Open a data set", kinds, use)
