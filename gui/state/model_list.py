"""The one list of models: the shipped ones, the user's, and the one in training."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inkprop.gui.state.worker import Worker
from inkprop.model.errors import error_context
from inkprop.model.library import folders, models
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SHIPPED, Description, describe, load_model

LIVE, UNSAVED, DIVERGED = "in training", "not saved", "diverged"


@dataclass(frozen=True)
class Entry:
    key: str  # "cnn", "mlp", a path, or for a model that is only in memory, its state
    about: Description
    load: Callable[[], Model]  # for a worker thread to call
    state: str = ""  # LIVE, UNSAVED or DIVERGED, if it is only in memory

    @property
    def is_saved(self) -> bool:
        """Whether it is the user's to rename or delete."""
        return self.key not in SHIPPED and not self.state

    @property
    def can_resume(self) -> bool:
        return self.is_saved and bool(self.about.history and not self.about.history.finished)

    def whole(self) -> Model:
        """Like `load`, but with all that a saved run needs to be resumed."""
        return load_model(Path(self.key)) if self.is_saved else self.load()

    @property
    def title(self) -> str:
        remark = self.state or self.about.outcome
        return f"{self.about.name} ({remark})" if remark else self.about.name


def _in_memory(key: str, model: Model, state: str) -> Entry:
    text = model.network.text
    about = Description(model.name, text, model.classes, model.preparation, model.history)
    return Entry(key, about, lambda: model, state)


def _load(path: Path) -> Model:
    with error_context(path, "unreadable"):
        return _load_version(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_version(path: Path, modified: int) -> Model:
    return replace(load_model(path), optimiser_memory=None)


class ModelList(QObject):
    changed = Signal()  # entries came or went
    updated = Signal(str)  # the key of an entry that has new weights
    selected = Signal()  # `current` is another model, or has new weights
    problem = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._shipped = {
            key: Entry(
                key, replace(describe(key), name=f"Shipped {key.upper()}"), partial(_load, path)
            )
            for key, path in SHIPPED.items()
        }
        self.entries = dict(self._shipped)
        self._current = "cnn"
        self._live_path: Path | None = None
        self._reported: set[str] = set()

    @property
    def current(self) -> Entry:
        return self.entries[self._current]

    def select(self, key: str) -> None:
        if key in self.entries and key != self._current:
            self._current = key
            self.selected.emit()

    def unused_name(self, stem: str) -> str:
        return models.unused_name(stem, {entry.about.name for entry in self.entries.values()})

    def refresh(self, select: object = None, end_live: bool = False) -> None:
        """Read the user's folder again, and then select the model with this key or path."""
        topic = ("models", select, end_live)
        self._worker.submit(topic, models.saved, lambda found: self._show(*found, select, end_live))

    def add(self, make: Callable[[], Model], failed: Callable[[str], object] | None = None) -> None:
        self._worker.submit(None, lambda: models.add(make()), self.refresh, failed)

    def hold(self, model: Model, state: str) -> None:
        """List a model that is not on disk. A diverged one stays only until the next run."""
        key = DIVERGED if state == DIVERGED else f"{state} {id(model)}"
        self.entries[key] = _in_memory(key, model, state)
        self.changed.emit()
        if state == UNSAVED:
            self.select(key)

    def unsaved(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.state == UNSAVED]

    def rename(self, entry: Entry, name: str) -> None:
        self._worker.submit(None, partial(models.rename, Path(entry.key), name), self.refresh)

    def delete(self, entry: Entry) -> None:
        self._worker.submit(None, partial(folders.delete, Path(entry.key)), self.refresh)

    def show_live(self, model: Model, path: Path) -> None:
        """The latest copy of the model in training, whose checkpoints go to `path`."""
        is_new = LIVE not in self.entries or path != self._live_path
        self.entries[LIVE], self._live_path = _in_memory(LIVE, model, LIVE), path
        if is_new:
            self.entries.pop(str(path), None)
            self.entries.pop(DIVERGED, None)
            self._current = LIVE
            self.changed.emit()
        self.updated.emit(LIVE)
        if self._current == LIVE:
            self.selected.emit()

    def end_live(self, kept: Path | None) -> None:
        self._live_path = None
        self.refresh(kept if self._current == LIVE else None, end_live=True)

    def _show(
        self, found: dict[Path, Description], problems: list[str], select: object, end_live: bool
    ) -> None:
        before = self.entries
        self.entries = self._shipped | {
            str(path): Entry(str(path), about, partial(_load, path))
            for path, about in found.items()
            if path != self._live_path
        }
        self.entries |= {key: entry for key, entry in before.items() if entry.state}
        if end_live and not self._live_path:
            self.entries.pop(LIVE, None)
        previous = self._current
        self._current = next(k for k in (str(select), previous, "cnn") if k in self.entries)
        if {k: e.about for k, e in before.items()} != {k: e.about for k, e in self.entries.items()}:
            self.changed.emit()
        if self._current != previous:
            self.selected.emit()
        for problem in set(problems) - self._reported:
            self.problem.emit(f"A model could not be opened, and was left in place. {problem}")
        self._reported.update(problems)
