"""The one list of models: the shipped ones, the user's, and the one in training."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.model_entry import Entry, Role, forget_loaded, in_memory, on_disk, reader_of
from inkprop.gui.state.worker import Worker
from inkprop.model.library import models, trash
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SHIPPED, Description, describe

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader

LIVE, UNSAVED, DIVERGED = "in training", "not saved", "diverged"
_DEFAULTS = {Role.SYMBOLS: "cnn", Role.LINES: "lines"}
_SHIPPED_NAMES = {"cnn": "Shipped CNN", "mlp": "Shipped MLP", "lines": "Shipped line network"}


class ModelList(QObject):
    changed = Signal()  # entries were added or removed
    updated = Signal(str)  # the key of an entry that has new weights
    selected = Signal()  # `current`, `line` or `chosen` is another model, or has new weights
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._shipped = {
            key: on_disk(key, path, replace(describe(key), name=_SHIPPED_NAMES[key]))
            for key, path in SHIPPED.items()
        }
        self.entries = dict(self._shipped)
        self.in_use = dict(_DEFAULTS)
        self._chosen = "cnn"
        self._live_path: Path | None = None
        self._reported: set[str] = set()

    @property
    def current(self) -> Entry:
        """The model in use for 28×28 symbols."""
        return self.entries[self.in_use[Role.SYMBOLS]]

    @property
    def line(self) -> Entry:
        """The line network in use."""
        return self.entries[self.in_use[Role.LINES]]

    @property
    def chosen(self) -> Entry:
        """The last one selected, in either role. It is the one to save, rename or resume."""
        return self.entries[self._chosen]

    def reader(self) -> Callable[[], "Reader"]:
        """For a worker to call. It gives a reader with the models that are in use now."""
        return partial(reader_of, self.current, self.line)

    def select(self, key: str) -> None:
        """A run that diverged can be chosen, to see its curves, but it is never used."""
        if key in self.entries:
            self._choose(key, use=self.entries[key].state != DIVERGED)

    def unused_name(self, stem: str) -> str:
        return models.unused_name(stem, {entry.about.name for entry in self.entries.values()})

    def refresh(self, select: object = None) -> None:
        """Read the user's folder again, and then select the model with this key or path."""

        def arrived(found: tuple[dict[Path, Description], list[str]]) -> None:
            self._list(*found)
            self.select(str(select))

        self._worker.submit(("models", select), models.saved, arrived)

    def reload(self) -> None:
        """Build the networks again from their files, as their layers' code has changed."""
        forget_loaded()
        self.refresh()
        self.selected.emit()

    def add(self, make: Callable[[], Model]) -> None:
        self._worker.submit(None, lambda: models.add(make()), self.refresh)

    def hold(self, model: Model, state: str) -> None:
        """List a model that is not on disk. It stays until the window is closed."""
        key = f"{state} {id(model)}"
        self.entries[key] = in_memory(key, model, state)
        self.changed.emit()
        self.select(key)

    def unsaved(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.state == UNSAVED]

    def rename(self, entry: Entry, name: str) -> None:
        self._worker.submit(None, partial(models.rename, Path(entry.key), name), self.refresh)

    def delete(self, entry: Entry) -> None:
        if entry.state:
            self._replace({key: each for key, each in self.entries.items() if key != entry.key})
        else:
            self._worker.submit(None, partial(trash.delete, Path(entry.key)), self.refresh)

    def restore_deleted(self) -> None:
        self._worker.submit(None, trash.restore_last, self.refresh)

    def show_live(self, model: Model, path: Path) -> None:
        """The latest copy of the model in training, whose checkpoints go to `path`."""
        is_new = LIVE not in self.entries or path != self._live_path
        entry, self._live_path = in_memory(LIVE, model, LIVE), path
        if is_new:
            others = {key: each for key, each in self.entries.items() if key != str(path)}
            # A line network that is still learning would read badly, so it is not used.
            self._replace(others | {LIVE: entry})
            self._choose(LIVE, use=entry.role == Role.SYMBOLS)
        self.entries[LIVE] = entry
        self.updated.emit(LIVE)
        if not is_new and LIVE in self.in_use.values():
            self.selected.emit()

    def end_live(self, kept: Path | None) -> None:
        """The saved model takes the place of the one in training."""
        self._live_path = None

        def arrived(found: tuple[dict[Path, Description], list[str]]) -> None:
            self._list(*found)
            if not self._live_path:
                others = {key: entry for key, entry in self.entries.items() if key != LIVE}
                self._replace(others, successors={LIVE: str(kept)})

        self._worker.submit(("models", LIVE, kept), models.saved, arrived)

    def _choose(self, key: str, use: bool) -> None:
        in_use = self.in_use | ({self.entries[key].role: key} if use else {})
        if (in_use, key) != (self.in_use, self._chosen):
            self.in_use, self._chosen = in_use, key
            self.selected.emit()

    def _list(self, found: dict[Path, Description], problems: list[str]) -> None:
        saved = {
            str(path): on_disk(str(path), path, about)
            for path, about in found.items()
            if path != self._live_path
        }
        self._replace(self._shipped | saved | {k: e for k, e in self.entries.items() if e.state})
        for problem in set(problems) - self._reported:
            self.problem.emit(f"A model could not be opened, and was left in place. {problem}")
        self._reported.update(problems)

    def _replace(self, entries: dict[str, Entry], successors: dict[str, str] | None = None) -> None:
        """If a selected model is gone, its successor is selected, or else the shipped one."""
        before, selection = self.entries, (dict(self.in_use), self._chosen)
        self.entries, successors = entries, successors or {}
        for role, key in self.in_use.items():
            entry = entries.get(successors.get(key, key))
            self.in_use[role] = entry.key if entry and entry.role == role else _DEFAULTS[role]
        self._chosen = entries.get(successors.get(self._chosen, self._chosen), self.current).key
        if {k: e.about for k, e in before.items()} != {k: e.about for k, e in entries.items()}:
            self.changed.emit()
        if selection != (self.in_use, self._chosen):
            self.selected.emit()
