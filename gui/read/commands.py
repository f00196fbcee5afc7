"""The Read page's commands, for its buttons, its keys and the Edit menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from inkprop.gui.read import exporting
from inkprop.gui.read.checking import Checking
from inkprop.gui.read.opening import Opener
from inkprop.gui.read.page_list import PageList
from inkprop.gui.read.reading_queue import ReadingQueue
from inkprop.gui.read.viewer import Viewer
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import Keys, action, separator, undo_actions
from inkprop.model.ink.box import Box
from inkprop.model.library.page import Page, Reading
from inkprop.model.reading.sheets.sheet import Cell


class Commands(QObject):
    def __init__(
        self,
        page: QWidget,
        workspace: Workspace,
        pages: PageList,
        viewer: Viewer,
        queue: ReadingQueue,
        opener: Opener,
    ) -> None:
        super().__init__(page)
        self._workspace, self._pages, self._viewer = workspace, pages, viewer
        self._queue, self._opener, self._copier = queue, opener, workspace.new_worker()
        checking, make = Checking(pages, viewer), self._action
        self.paste_text = checking.paste
        unsure, turn_page = checking.go_to_unsure, checking.go_to_page
        self.undo, self.redo = undo_actions(pages.history, self)
        for command, act in ((self.undo, pages.history.undo), (self.redo, pages.history.redo)):
            command.triggered.disconnect()
            command.triggered.connect(self._after_typing(act))
        self.accept = make("&Accept", checking.accept)
        self.next = make("&Next unsure cell", partial(unsure, 1), "Ctrl+N", "F3")
        self.previous = make("Pre&vious unsure cell", partial(unsure, -1), "Ctrl+P", "Shift+F3")
        next_page = make("Next pa&ge", partial(turn_page, 1), "Ctrl+Down", "Ctrl+PgDown")
        last_page = make("Previous pag&e", partial(turn_page, -1), "Ctrl+Up", "Ctrl+PgUp")
        self.left = make("Turn &left", partial(self._turn, 1), "Ctrl+L")
        self.right = make("Turn r&ight", partial(self._turn, -1), "Ctrl+R")
        self.whole = make("&Whole page", partial(self.read_region, None))
        self.same = make("Use this rotation and region on all pages", self._use_on_all_pages)
        self.rest = make("Read the rest", self._read_rest)
        self.again = make("Read all pages again", self.read_again)
        self.cancel = make("Cancel reading", self._cancel, "Esc")
        self.copy = make("&Copy", self._copy, Keys.Copy)
        save = partial(exporting.ask_to_save, workspace, pages, page)
        self.save = make("&Save as a spreadsheet…", save, Keys.Save)
        self.remove = make(
            "Re&move the selected pages",
            lambda: self._remove(self._selected_keys()),
            "Ctrl+Shift+D",
        )
        self.remove_all = make("Remove all pages", lambda: self._remove(pages.keys))
        for group in (
            (self.undo, self.redo),
            (self.accept, self.next, self.previous, next_page, last_page),
            (self.left, self.right, self.whole, self.same),
            (self.rest, self.again, self.cancel),
            (self.remove, self.remove_all),
            (self.save, self.copy),
        ):
            page.addActions([separator(self), *group])

    def enable(self, unsure: int, unread: int) -> None:
        page, busy = self._viewer.page, bool(self._queue.waiting) or self._opener.busy
        visible, any_read = bool(self._viewer.picture.picture), len(self._pages.keys) > unread
        for commands, enabled in (
            ((self.accept, self.next, self.previous), unsure > 0),
            ((self.left, self.right), visible),
            ((self.whole,), visible and bool(page and page.reading.region)),
            ((self.same,), visible and len(self._pages.keys) > 1),
            ((self.rest,), not busy and any(p.is_waiting for p in self._pages.pages.values())),
            ((self.again, self.save), any_read),
            ((self.cancel,), busy),
            ((self.copy,), bool(page and page.is_read)),
            ((self.remove, self.remove_all), bool(page)),
        ):
            for command in commands:
                command.setEnabled(enabled)

    def read_region(self, region: Box | None) -> None:
        self._viewer.sheet.finish_typing()
        if page := self._viewer.page:
            self._pages.exchange_readings("the region", {page.key: Reading(page.turns, region)})

    def read_again(self) -> None:
        keys = self._keys_from_here(lambda page: page.is_read)
        present = {key: self._pages.pages[key].reading for key in keys}
        self._pages.exchange_readings("reading again", present)  # so that Undo returns to these
        self._queue.read_first(keys)

    def _action(self, text: str, act: Callable[[], object], *keys: Keys | str) -> QAction:
        return action(self, text, self._after_typing(act), *keys)

    def _after_typing(self, act: Callable[[], object]) -> Callable[[], None]:
        def finish_typing_and_act() -> None:
            self._viewer.sheet.finish_typing()
            act()

        return finish_typing_and_act

    def _turn(self, turns: int) -> None:
        if page := self._viewer.page:
            reading = Reading((page.turns + turns) % 4, _turned(page.reading.region, turns))
            self._pages.exchange_readings("the turn", {page.key: reading})

    def _use_on_all_pages(self) -> None:
        if page := self._viewer.page:
            wanted = Reading(page.turns, page.reading.region)
            readings = {
                key: wanted
                for key, other in self._pages.pages.items()
                if other.source.checksum and other.reading[:2] != wanted[:2]
            }
            self._pages.exchange_readings("the region", readings)

    def _read_rest(self) -> None:
        self._queue.read_first(self._keys_from_here(lambda page: page.is_waiting))

    def _keys_from_here(self, wanted: Callable[[Page], bool]) -> list[str]:
        """From the page in view onwards, since that is the order in which they are checked."""
        keys = sorted(self._pages.keys, key=lambda key: key < self._viewer.key)
        return [key for key in keys if wanted(self._pages.pages[key])]

    def _cancel(self) -> None:
        self._opener.cancel()
        self._queue.cancel()

    def _copy(self) -> None:
        """Several selected cells, or else all cells of the selected pages."""
        selected = self._viewer.sheet.selected_rows()
        pages = [self._pages.pages[key] for key in self._selected_keys()]

        def rows() -> Sequence[Sequence[Cell]]:
            if sum(map(len, selected)) > 1:
                return selected
            return [row.cells for page in pages for row in page.sheet().rows]

        exporting.copy(self._workspace, self._copier, rows)

    def _remove(self, keys: list[str]) -> None:
        def remove() -> None:
            self._pages.remove(keys)
            undoing = "Until you quit, Edit ▸ Undo brings them back."
            self._workspace.notice.emit(f"Pages removed: {len(keys):,}. {undoing}")

        if any(map(self._pages.has_unsaved_checks, keys)):
            question = f"Your corrections are not saved yet. Remove {len(keys):,} of the pages?"
            dialogs.confirm(self._viewer.sheet, question, "Remove", remove)
        else:
            remove()

    def _selected_keys(self) -> list[str]:
        return self._viewer.list.selected_keys() or [self._viewer.key]


def _turned(region: Box | None, turns: int) -> Box | None:
    """The same part of the picture, after so many quarter turns anticlockwise."""
    for _ in range(turns % 4):
        region = region and Box(region.top, 1 - region.right, region.bottom, 1 - region.left)
    return region
