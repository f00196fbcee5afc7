"""A model in the window's list. Its weights are loaded only when a worker needs them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from inkprop.model.errors import error_context
from inkprop.model.formats import Preparation
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SHIPPED, Description, load_model

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader


class Role(StrEnum):
    """One model is in use for each role. The values are keys in the user's settings."""

    SYMBOLS = "model"  # classifies one 28×28 digit, or a symbol of other classes
    LINES = "line_model"  # finds the symbols in a line


@dataclass(frozen=True)
class Entry:
    key: str  # a shipped model's name, a path, or for a model that is only in memory, its state
    about: Description
    load: Callable[[], Model]  # for a worker thread to call
    state: str = ""  # LIVE, UNSAVED or DIVERGED, if it is only in memory

    @property
    def role(self) -> Role:
        return Role.LINES if self.about.preparation == Preparation.LINE else Role.SYMBOLS

    @property
    def is_saved(self) -> bool:
        """Whether it is a file in the user's list, which can be renamed or deleted."""
        return self.key not in SHIPPED and not self.state

    @property
    def can_resume(self) -> bool:
        return self.is_saved and bool(self.about.history and not self.about.history.finished)

    def load_to_resume(self) -> Model:
        """Like `load`, but with the optimiser's memory."""
        return load_model(Path(self.key)) if self.is_saved else self.load()

    @property
    def title(self) -> str:
        remark, history = self.state or self.about.outcome, self.about.history
        if not self.state and history and history.test_text:
            remark += f" on {history.data_name}"
        return f"{self.about.name} ({remark})" if remark else self.about.name


def on_disk(key: str, path: Path, about: Description) -> Entry:
    return Entry(key, about, partial(_load, path))


def in_memory(key: str, model: Model, state: str) -> Entry:
    text = model.network.text
    about = Description(model.name, text, model.classes, model.preparation, model.history)
    return Entry(key, about, lambda: model, state)


def forget_loaded() -> None:
    _load_version.cache_clear()


def reader_of(entry: Entry, line_entry: Entry) -> "Reader":
    """The reader is reused while the models stay the same, because it caches its results."""
    return _reader(entry.load(), line_entry.load())


@lru_cache(maxsize=1)
def _reader(model: Model, line_model: Model) -> "Reader":
    from inkprop.model.reading.reader import Reader  # scipy would delay the launch

    return Reader(model, line_model)


def _load(path: Path) -> Model:
    with error_context(path, "unreadable"):
        return _load_version(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=6)
def _load_version(path: Path, modified: int) -> Model:
    return replace(load_model(path), optimiser_memory=None)
