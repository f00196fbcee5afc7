"""The Read page: from pictures of tables to a spreadsheet, and the user checks unsure cells."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from inkprop.gui.read.commands import Commands
from inkprop.gui.read.opening import Opener
from inkprop.gui.read.page_list import PageList
from inkprop.gui.read.panels import Columns, invitation
from inkprop.gui.read.reading_queue import ReadingQueue
from inkprop.gui.read.viewer import Viewer
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.building import column
from inkprop.gui.widgets.teach_button import TeachButton
from inkprop.model.formats import DIGITS
from inkprop.model.ink.box import Box

_SKIP_WORDS = "read_skips_words"


class ReadPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._teaching = False
        self._models_before_teaching: set[str] = set()
        self.pages = pages = PageList(workspace, self)
        self.viewer = viewer = Viewer(workspace, pages)
        self.queue = queue = ReadingQueue(workspace, pages, self._is_typing_on)
        self.opener = opener = Opener(workspace, pages, self)
        self.open_paths, self.open_image = opener.open_paths, opener.open_image
        self.ask_for_files, self.ask_for_folder = opener.ask_for_files, opener.ask_for_folder
        self.commands = Commands(self, workspace, pages, viewer, queue, opener)
        self.teach = TeachButton(workspace.teacher)
        self.columns = Columns(viewer, self.commands, opener, self.teach)
        self._invitation, self._stack = invitation(opener), QStackedWidget()
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(self.columns)
        self.setLayout(column(self._stack, margin=12))
        self.setFocusProxy(self._invitation)
        for signal in (pages.updated, viewer.changed, queue.changed, opener.changed):
            signal.connect(self._update)
        queue.advanced.connect(self.columns.show_progress)
        opener.reopened.connect(queue.read_first)
        viewer.list.chosen.connect(queue.prefer)
        viewer.picture.region_dragged.connect(self._read_region)
        self.columns.skip_words.toggled.connect(self._skip_words)
        self.columns.skip_words.setChecked(bool(workspace.recall(_SKIP_WORDS)))
        workspace.teacher.changed.connect(self._follow_teaching)
        workspace.models.selected.connect(self._update)
        self._update()

    def shut_down(self) -> None:
        self.viewer.close()
        self.pages.close()

    def showEvent(self, event: QShowEvent) -> None:
        self.pages.load()
        if not event.spontaneous():
            self.setFocus()

    def _is_typing_on(self, key: str) -> bool:
        return key == self.viewer.key and bool(self.viewer.sheet.editor())

    def _read_region(self, region: Box) -> None:
        self.columns.region.setChecked(False)
        self.commands.read_region(region)
        self.setFocus()

    def _skip_words(self, skip: bool) -> None:
        self._workspace.remember(_SKIP_WORDS, "yes" if skip else "")
        self.viewer.with_words = not skip
        self.pages.updated.emit()

    def _follow_teaching(self) -> None:
        """If Teach was pressed on this page, the taught network then reads the pages again."""
        models, teaching = self._workspace.models, self._workspace.teacher.busy
        if teaching and not self._teaching:
            self._models_before_teaching = set(models.entries) if self.isVisible() else set()
        self._teaching, before = teaching, self._models_before_teaching
        if before and models.line and models.line.key not in before:
            before.clear()
            self.commands.read_again()

    def _update(self) -> None:
        pages, columns, waiting = self.pages.pages.values(), self.columns, self.queue.waiting
        unsure = sum(map(self.viewer.unsure_on, pages))
        unread = sum(not page.is_read for page in pages)
        busy = bool(waiting) or self.opener.busy
        self.commands.enable(unsure, unread)
        count = _counted(unsure, "unsure cell") if unsure else "No unsure cells" + " so far" * busy
        columns.unsure.setText(count if len(pages) > unread else "")
        if waiting:
            columns.status.setText(f"{self.queue.done + 1:,} of {self.queue.done + len(waiting):,}")
        else:
            count = _counted(len(pages), "page") + (f", {unread:,} not read" if unread else "")
            columns.status.setText("Opening…" if busy else count)
        columns.no_digits.setVisible(self._workspace.models.current.about.classes != DIGITS)
        columns.progress.setVisible(busy)
        columns.cancel.setVisible(busy)
        columns.rest.setVisible(self.commands.rest.isEnabled())
        columns.region.setEnabled(self.commands.left.isEnabled())
        self._show_state()
        shown = columns if pages or busy else self._invitation
        if shown is not self._stack.currentWidget():
            self._stack.setCurrentWidget(shown)
            self.setFocusProxy(self.viewer.sheet if shown is columns else shown)
            if self.isVisible():
                self.setFocus()

    def _show_state(self) -> None:
        """What the sheet says while it has no cells."""
        page, sheet = self.viewer.page, self.viewer.sheet
        if not page or page.is_read:
            sheet.show_hint("")
        elif page.key in self.queue.waiting:
            sheet.show_hint("Reading…")
        elif page.is_waiting:
            sheet.show_hint("This page has not been read yet.")
        else:  # if the picture could not be opened, the reason is shown in its place
            problem = page.reading.problem if self.viewer.picture.picture else ""
            sheet.show_hint(f"This page could not be read. {problem}")


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
