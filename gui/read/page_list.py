"""The Read page's pages. Every change is stored at once, and the user's changes can be undone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.actions import Change
from inkprop.model.library import page_store
from inkprop.model.library.page import Page, Place, Reading, Source

Checks = Mapping[Place, str | None]


class PageList(QObject):
    listed = Signal()  # pages came or went
    updated = Signal()  # what some pages hold is different
    changed_at = Signal(str, object)  # the page that the user changed, and perhaps a Place on it
    unread = Signal(list)  # keys of pages that the user's change has left to be read

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.pages: dict[str, Page] = {}
        self.keys: list[str] = []
        self.history = QUndoStack(self)
        self._loaded = False
        self._removed: dict[str, Source] = {}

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
        self._exchange("Open", {page.key: page for page in pages})

    def remove(self, keys: Iterable[str]) -> None:
        self._exchange("Remove", dict.fromkeys(keys))

    def check(self, key: str, texts: Checks) -> None:
        """Record the user's texts for some cells, and keep those cells as samples."""
        before = {place: self.pages[key].checks.get(place) for place in texts}
        if before != texts:
            do, undo = (partial(self._set_checks, key, each) for each in (texts, before))
            self.history.push(Change("Check", do, undo))

    def reframe(self, name: str, readings: dict[str, Reading]) -> None:
        """Give pages another turn or region. Undo brings back what was read before."""

        def swap() -> None:
            before = {key: self.pages[key].reading for key in readings}
            self.set_readings(readings)
            readings.update(before)
            self._point_to(list(readings))

        if readings:
            self.history.push(Change(name, swap, swap))

    def set_readings(self, readings: Mapping[str, Reading]) -> None:
        pages = [replace(self.pages[key], reading=reading) for key, reading in readings.items()]
        self.pages.update((page.key, page) for page in pages)
        self._store(partial(page_store.keep, pages))
        self.updated.emit()

    def close(self) -> None:
        """A removal can no longer be undone, so a pasted picture need not be kept."""
        self._store(partial(page_store.delete_pasted, list(self._removed.values())))

    def _exchange(self, name: str, others: dict[str, Page | None]) -> None:
        """None stands for a page that is not on the list."""

        def swap() -> None:
            before = {key: self.pages.get(key) for key in others}
            coming = {key: page for key, page in others.items() if page}
            going = {key: page.source for key, page in before.items() if page}
            others.update(before)
            self._removed = {k: s for k, s in (self._removed | going).items() if k not in coming}
            self._store(partial(page_store.keep, list(coming.values())))
            self._store(partial(page_store.delete, going))
            self._list({k: page for k, page in (self.pages | coming).items() if k not in going})
            self._point_to(list(coming))

        if others:
            self.history.push(Change(name, swap, swap))

    def _list(self, pages: dict[str, Page]) -> None:
        self.pages, self.keys = pages, sorted(pages)
        self.listed.emit()

    def _point_to(self, keys: list[str]) -> None:
        if keys:
            self.changed_at.emit(keys[0], None)
            self.unread.emit([key for key in keys if self.pages[key].is_waiting])

    def _set_checks(self, key: str, texts: Checks) -> None:
        checks = {**self.pages[key].checks, **texts}
        kept = {place: text for place, text in checks.items() if text is not None}
        self.pages[key] = page = replace(self.pages[key], checks=kept)
        self._store(partial(page_store.keep_checks, key, texts))
        self._store(partial(_keep_samples, page, texts))
        self._workspace.samples.refresh()
        self.updated.emit()
        self.changed_at.emit(key, next(iter(texts)))

    def _store(self, write: Callable[[], object]) -> None:
        self._workspace.files.submit(None, write)


def _keep_samples(page: Page, texts: Checks) -> None:
    from inkprop.model.library.page_pictures import keep_samples  # would delay the launch

    keep_samples(page, texts)
