"""The Read page's pages. Every change is stored at once, and the user's changes can be undone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.actions import Change
from inkprop.model.errors import error_context
from inkprop.model.library import page_store
from inkprop.model.library.page import Page, Place, Reading, Source

Checks = Mapping[Place, str | None]


class PageList(QObject):
    listed = Signal()  # pages were added or removed
    updated = Signal()  # the contents of some pages have changed
    changed_at = Signal(str, object)  # the page that the user changed, and perhaps a Place on it
    exchanged = Signal(list)  # the keys of the pages that the user's change has replaced

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.pages: dict[str, Page] = {}
        self.keys: list[str] = []
        self.history = QUndoStack(self)
        self._loaded = False
        self._removed: dict[str, Source] = {}
        self.exported: dict[str, Checks] = {}  # each page's checks, when it was last saved

    def load(self, then: Callable[[], object] = lambda: None) -> None:
        """Get the stored pages, if that has not been done yet."""

        def arrived(found: list[Page]) -> None:
            if not self._loaded:
                self._loaded = True
                self._list({page.key: page for page in found})
            then()

        def failed(message: str) -> None:
            self._workspace.problem.emit(
                f"The list of pages could not be opened, and was left in place. Until you move "
                f"or delete it, no corrections are stored. {message}"
            )
            arrived([])

        if self._loaded:
            then()
        else:
            self._workspace.files.submit(object(), page_store.saved, arrived, failed)

    def add(self, pages: list[Page]) -> None:
        self._exchange("opening", {page.key: page for page in pages})

    def remove(self, keys: Iterable[str]) -> None:
        self._exchange("removing", dict.fromkeys(keys))

    def has_unsaved_checks(self, key: str) -> bool:
        return self.pages[key].checks not in ({}, self.exported.get(key))

    def check(self, key: str, texts: Checks) -> None:
        """Record the user's texts for some cells, and keep those cells as samples."""
        before = {place: self.pages[key].checks.get(place) for place in texts}
        if before != texts:
            do, undo = (partial(self._set_checks, key, each) for each in (texts, before))
            self.history.push(Change("the check", do, undo))

    def exchange_readings(self, name: str, readings: Mapping[str, Reading]) -> None:
        """Like `set_readings`, but Undo brings back what was read before."""
        self._exchange(name, {key: self._with(key, reading) for key, reading in readings.items()})

    def set_readings(self, readings: Mapping[str, Reading]) -> None:
        pages = [self._with(key, reading) for key, reading in readings.items()]
        self.pages.update((page.key, page) for page in pages)
        self._store(partial(page_store.keep, pages))
        self.updated.emit()

    def close(self) -> None:
        """A removal can no longer be undone, so its pasted picture is deleted."""
        self._store(partial(page_store.delete_pasted, list(self._removed.values())))

    def _with(self, key: str, reading: Reading) -> Page:
        page = self.pages[key]
        return page if reading == page.reading else replace(page, reading=reading)

    def _exchange(self, name: str, others: dict[str, Page | None]) -> None:
        """None stands for a page that is not on the list."""

        def swap() -> None:
            before = {key: self.pages.get(key) for key in others}
            coming = {key: page for key, page in others.items() if page and page is not before[key]}
            going = {key: page.source for key, page in before.items() if page and not others[key]}
            others.update(before)
            self._removed = {k: s for k, s in (self._removed | going).items() if k not in coming}
            self._store(partial(page_store.keep, list(coming.values())))
            self._store(partial(page_store.delete, going))
            self._list({k: page for k, page in (self.pages | coming).items() if k not in going})
            if coming:
                self.changed_at.emit(next(iter(coming)), None)
            self.exchanged.emit(list(others))

        if others:
            self.history.push(Change(name, swap, swap))

    def _list(self, pages: dict[str, Page]) -> None:
        keys, self.pages = sorted(pages), pages
        if keys != self.keys:
            self.keys = keys
            self.listed.emit()
        self.updated.emit()

    def _set_checks(self, key: str, texts: Checks) -> None:
        checks = {**self.pages[key].checks, **texts}
        kept = {place: text for place, text in checks.items() if text is not None}
        self.pages[key] = page = replace(self.pages[key], checks=kept)
        self._store(partial(page_store.keep_checks, key, texts))
        self._store(partial(_keep_samples, page, texts))
        self._workspace.samples.refresh_cells()
        self.updated.emit()
        self.changed_at.emit(key, next(iter(texts)))

    def _store(self, write: Callable[[], object]) -> None:
        self._workspace.files.submit(None, write)


def _keep_samples(page: Page, texts: Checks) -> None:
    from inkprop.model.library.page_samples import keep_samples  # would delay the launch

    with error_context("the correction was stored, but not as a sample", "it failed"):
        keep_samples(page, texts)
