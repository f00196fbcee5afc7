"""Shows the same page and cell in the list, the picture, the sheet and the ink card."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from inkprop.gui.read.ink_card import InkCard
from inkprop.gui.read.list_view import ListView
from inkprop.gui.read.page_list import PageList
from inkprop.gui.read.picture_view import PictureView
from inkprop.gui.read.pyramid import Pyramid
from inkprop.gui.read.sheet_view import SheetView
from inkprop.gui.state.workspace import Workspace
from inkprop.model.library.page import Page, Place

_TOPIC, _REMEMBERED = "picture", "read_page"


class Viewer(QObject):
    changed = Signal()  # another page, or its picture has arrived

    def __init__(self, workspace: Workspace, pages: PageList) -> None:
        super().__init__(pages)
        self._workspace, self._pages = workspace, pages
        self._worker = workspace.new_worker()
        self.key = workspace.recall(_REMEMBERED)
        self.with_words = True  # whether a lone `?` counts as a cell to check
        self._upright: Pyramid | None = None  # as the picture is in its file
        self._turns = 0
        self.list, self.sheet, self.card = ListView(pages, self.unsure_on), SheetView(), InkCard()
        self.picture = PictureView(self.sheet.cells)
        self.list.chosen.connect(self.show)
        self.list.entered.connect(self.sheet.setFocus)
        self.picture.clicked.connect(self._choose)
        self.sheet.moved.connect(self._show_cell)
        self.sheet.delegate.typing.connect(self.card.value.setText)
        pages.listed.connect(self._relist)
        pages.updated.connect(self._refresh)
        pages.changed_at.connect(self.show)

    @property
    def page(self) -> Page | None:
        return self._pages.pages.get(self.key)

    def unsure_on(self, page: Page) -> int:
        return page.unsure_count(self.with_words)

    def unsure_cells(self) -> list[tuple[int, int]]:
        """The rows and columns of those on the page in view."""
        return [
            (row, column)
            for row, (cells, _) in enumerate(self.sheet.cells.rows)
            for column, cell in enumerate(cells)
            if cell.unsure
            and (row, column) not in self.sheet.cells.checked
            and (self.with_words or not cell.is_words)
        ]

    def show(self, key: str, place: Place | None = None) -> None:
        shown = self.sheet.cells.page
        if not shown or shown.key != key:
            self.sheet.finish_typing()
            self.key = key
            self._open_picture()
            self._refresh()
        if self.page:
            self.list.point_to(key)
        if place and not self.sheet.selectionModel().isSelected(self.sheet.cells.find(place)):
            self._choose(place)

    def close(self) -> None:
        self.sheet.finish_typing()
        self._workspace.remember(_REMEMBERED, self.key)

    def _relist(self) -> None:
        """If the page in view has gone, the one after it takes its place."""
        keys = self._pages.keys
        self.show(next((key for key in keys if key >= self.key), keys[-1] if keys else ""))

    def _choose(self, place: Place) -> None:
        if (index := self.sheet.cells.find(place)).isValid():
            self.sheet.go_to(index)
            self.sheet.setFocus()

    def _open_picture(self) -> None:
        self._worker.cancel(_TOPIC)
        self.picture.zoom = 1.0
        self._picture_arrived(None)
        if page := self.page:
            failed = partial(self._picture_arrived, None)
            work = partial(Pyramid.of, page.source)
            self._worker.submit(_TOPIC, work, self._picture_arrived, failed)

    def _picture_arrived(self, picture: Pyramid | None, problem: str = "") -> None:
        self._upright, self._turns = picture, self.page.turns if self.page else 0
        self.picture.display(picture and picture.turned(self._turns), problem)
        self._show_cell()
        self.changed.emit()

    def _refresh(self) -> None:
        page, sheet = self.page, self.sheet
        if page is sheet.cells.page:
            return
        sheet.display(page)
        if page and page.turns != self._turns:
            self._picture_arrived(self._upright, self.picture.hint)
        if not sheet.currentIndex().isValid():
            sheet.go_to(sheet.cells.index(*next(iter(self.unsure_cells()), (0, 0))))
        self._show_cell()
        self.changed.emit()

    def _show_cell(self) -> None:
        index = self.sheet.currentIndex()
        read = self.sheet.cells.as_read(index)
        self.picture.mark(read.box if read else None)
        self.card.display(self.picture.picture, self.sheet.cells.cell(index), read)
        if editor := self.sheet.editor():
            self.card.value.setText(editor.text())
