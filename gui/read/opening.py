"""Puts files, folders and pasted pictures on the list."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from inkprop.gui.read.page_list import PageList
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.model.library import page_store
from inkprop.model.library.page import Page

_Found = tuple[list[Page], list[str]]  # and messages on what was left out
_QUICK_PNG = 80  # Qt's quality: still lossless, but only lightly compressed


class Opener(QObject):
    changed = Signal()  # `busy` may be different
    reopened = Signal(list)  # the keys of unread pages that were on the list already

    def __init__(self, workspace: Workspace, pages: PageList, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._pages, self._widget = workspace, pages, parent
        self._worker = workspace.new_worker()
        self._topics: set[object] = set()

    @property
    def busy(self) -> bool:
        return bool(self._topics)

    def ask_for_files(self) -> None:
        from inkprop.model.data.formats.picture_file import suffixes  # would delay the launch

        kinds = f"Pictures and PDFs (*{' *'.join(sorted(suffixes()))})"
        dialogs.open_files(self._widget, "Open pictures or PDFs", kinds, self.open_paths)

    def ask_for_folder(self) -> None:
        title = "Open a folder of pictures"
        dialogs.open_folder(self._widget, title, lambda path: self.open_paths([path]))

    def open_paths(self, paths: list[Path]) -> None:
        self._open(partial(self._pages_in_files, paths))

    def open_image(self, image: QImage) -> None:
        self._open(partial(_pasted_page, image, f"Pasted {datetime.now():%Y-%m-%d %H.%M.%S}"))

    def cancel(self) -> None:
        while self._topics:
            self._worker.cancel(self._topics.pop())
        self.changed.emit()

    def _open(self, find: Callable[[], _Found]) -> None:
        def ended(then: Callable[[], object]) -> None:
            if topic in self._topics:
                self._topics.remove(topic)
                then()
                self.changed.emit()

        self._topics.add(topic := object())
        self._worker.submit(
            topic,
            find,
            lambda found: self._pages.load(partial(ended, partial(self._add, *found))),
            lambda message: ended(partial(self._workspace.problem.emit, message)),
        )
        self.changed.emit()

    def _pages_in_files(self, paths: list[Path]) -> _Found:
        from inkprop.model.library.page_pictures import pages_in  # these would delay the launch
        from inkprop.model.reading.files import list_files

        listing, pages = list_files(paths), []
        for file in listing.files:
            self._worker.check()
            pages += pages_in(file)
        return pages, listing.problems + listing.remarks

    def _add(self, found: list[Page], messages: list[str]) -> None:
        """A page that is on the list already keeps its place and its corrections."""
        listed = {page.source: page for page in self._pages.pages.values()}
        found = list({page.source: page for page in found}.values())
        old = [listed[page.source] for page in found if page.source in listed]
        if old:
            self._pages.changed_at.emit(old[0].key, None)
            self.reopened.emit([p.key for p in old if p.source.checksum and not p.is_read])
            self._workspace.notice.emit(f"Pages that were on the list already: {len(old):,}.")
        self._pages.add([page for page in found if page.source not in listed])
        if bad := [page.reading.problem for page in found if page.reading.problem]:
            which = f"{len(bad):,} files. The first is " * (len(bad) > 1)
            messages.append(f"Could not open {which}{bad[0]}")
        for message in messages:
            self._workspace.problem.emit(message)


def _pasted_page(image: QImage, name: str) -> _Found:
    from inkprop.model.library.page_pictures import pages_in  # would delay the launch

    buffer = QBuffer()
    image.save(buffer, "PNG", _QUICK_PNG)  # type: ignore[call-overload]
    return pages_in(page_store.keep_pasted(bytes(buffer.data().data())), name), []
