"""What can be done with the chosen model. The menus and the table of runs both offer these."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from inkprop.gui.state.model_list import DIVERGED
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import action
from inkprop.model.library import trash
from inkprop.model.nn.model_file import SUFFIX, load_model, save_model
from inkprop.model.nn.onnx_file import export_onnx
from inkprop.model.nn.own_code import load_code


class ModelActions(QObject):
    def __init__(self, workspace: Workspace, trainer: Trainer, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._models = workspace, workspace.models
        self._trainer, self._window = trainer, window
        self.open = action(self, "Open &model…", self._open, "Ctrl+Shift+O")
        self.load_code = action(self, "Load your own &code…", self._ask_for_code)
        self.save = action(self, "&Save model as…", self._save, "Ctrl+S")
        self.export = action(self, "&Export as ONNX…", self._export, "Ctrl+E")
        self.rename = action(self, "Re&name…", self._rename, "F2", "Ctrl+Shift+N")
        self.delete = action(self, "&Delete…", self._delete)
        self.restore = action(self, "Restore the &last deleted model", self._models.restore_deleted)
        self.resume = action(self, "&Resume", lambda: trainer.resume(self._models.chosen))
        for signal in (self._models.selected, self._models.changed, trainer.changed):
            signal.connect(self._update)
        self._update()

    def open_path(self, path: Path) -> None:
        """Add a copy of a model's file to the user's list."""
        self._models.add(partial(load_model, path))

    def _update(self) -> None:
        entry = self._models.chosen
        self.rename.setEnabled(entry.is_saved)
        self.delete.setEnabled(entry.is_saved or entry.state == DIVERGED)
        self.resume.setEnabled(entry.can_resume and not self._trainer.running)

    def _open(self) -> None:
        dialogs.open_file(self._window, "Open a model", f"Models (*{SUFFIX})", self.open_path)

    def _ask_for_code(self) -> None:
        def load(path: Path) -> None:
            self._workspace.slow.submit(("code", path), partial(load_code, path), self._code_loaded)

        title = "Run a file with your own layers or optimisers"
        dialogs.open_file(self._window, title, "Python files (*.py)", load)

    def _code_loaded(self, words: Iterable[str]) -> None:
        self._workspace.notice.emit(f"Loaded: {', '.join(words)}")
        self._models.reload()
        self._workspace.code_loaded.emit()

    def _save(self) -> None:
        entry = self._models.chosen
        self._write("Save the model", SUFFIX, lambda path: save_model(entry.load_to_resume(), path))

    def _export(self) -> None:
        entry = self._models.chosen
        self._write("Export the model", ".onnx", lambda path: export_onnx(entry.load(), path))

    def _write(self, title: str, suffix: str, write: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            saved = partial(self._workspace.notice.emit, f"Saved {path}")
            self._workspace.files.submit(None, partial(write, path), lambda _: saved())

        dialogs.save_file(self._window, title, self._models.chosen.about.name + suffix, chosen)

    def _rename(self) -> None:
        entry = self._models.chosen
        dialogs.ask_text(
            self._window, "New name", entry.about.name, partial(self._models.rename, entry)
        )

    def _delete(self) -> None:
        entry = self._models.chosen
        undoing = (
            f"For {trash.KEPT_DAYS} days you can restore it from the Model menu."
            if entry.is_saved
            else "This cannot be undone."
        )
        question = f"Delete “{entry.about.name}” and its curves? {undoing}"
        dialogs.confirm(self._window, question, "Delete", partial(self._models.delete, entry))
