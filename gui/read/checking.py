"""Going from one unsure cell to the next, and accepting or correcting each."""

from itertools import starmap

from PySide6.QtCore import QObject

from inkprop.gui.read.page_list import PageList
from inkprop.gui.read.viewer import Viewer
from inkprop.model.library.page import Place
from inkprop.model.reading.sheets import clipboard
from inkprop.model.reading.sheets.sheet import Cell


class Checking(QObject):
    def __init__(self, pages: PageList, viewer: Viewer) -> None:
        super().__init__(pages)
        self._pages, self._viewer, self._sheet = pages, viewer, viewer.sheet
        self._cells = viewer.sheet.cells
        self._cells.typed.connect(self._correct)
        self._sheet.entered.connect(self._entered)
        self._sheet.emptied.connect(self._empty)

    def accept(self) -> None:
        """Accept the selected cells that are unsure, and go to the next unsure one."""
        self._sheet.finish_typing()
        if self._viewer.picture.picture or self._viewer.picture.hint:  # not before the ink is shown
            self._check({place: cell.text for place, cell in self._selected() if cell.unsure})
            self.go_to_unsure(1)

    def go_to_unsure(self, step: int) -> None:
        """The next (1) or the previous (-1), on any page. After the last comes the first."""
        self._sheet.finish_typing()
        self._sheet.setFocus()
        viewer, index = self._viewer, self._sheet.currentIndex()
        here = index.row(), index.column()
        ahead = [at for at in viewer.unsure_cells() if (at > here if step > 0 else at < here)]
        if not ahead and viewer.page:
            keys = self._pages.keys[::step]
            start = keys.index(viewer.key) + 1
            others = (self._pages.pages[key] for key in keys[start:] + keys[:start])
            if page := next(filter(viewer.unsure_on, others), None):
                viewer.show(page.key)
                ahead = viewer.unsure_cells()
        if ahead:
            self._sheet.go_to(self._cells.index(*ahead[::step][0]))

    def go_to_page(self, step: int) -> None:
        keys = self._pages.keys
        if self._viewer.page and 0 <= (at := keys.index(self._viewer.key) + step) < len(keys):
            self._viewer.show(keys[at])
            self._sheet.setFocus()

    def paste(self, text: str) -> bool:
        """One value goes into each selected cell, and several keep their rows and columns.

        If some would fall outside the sheet, nothing is pasted, and the result is False.
        """
        self._sheet.finish_typing()
        rows, page = clipboard.from_text(text), self._cells.page
        if not (page and rows and (chosen := self._sheet.selected_positions())):
            return False
        top, left = min(chosen)
        if top + len(rows) > len(self._cells.rows):
            return False
        texts = {
            (top + down, left + across): value
            for down, row in enumerate(rows)
            for across, value in enumerate(row)
        }
        if len(texts) == 1:
            texts = {position: rows[0][0] for position in chosen if self._cells.cell_at(*position)}
        cells = [(self._cells.cell_at(*position), value) for position, value in texts.items()]
        if fits := all(cell or not value for cell, value in cells):
            self._check({page.place(cell): value for cell, value in cells if cell})
        return fits

    def _entered(self, after_typing: bool) -> None:
        index = self._sheet.currentIndex()
        read = self._cells.as_read(index)
        below = index.siblingAtRow(index.row() + 1)
        if after_typing and not (read and read.unsure) and below.isValid():
            self._sheet.go_to(below)  # as in any spreadsheet
        else:
            self.accept()

    def _correct(self, place: Place, text: str) -> None:
        self._check({place: text})

    def _empty(self) -> None:
        self._check({place: "" for place, cell in self._selected() if cell.text or cell.unsure})

    def _check(self, texts: dict[Place, str]) -> None:
        if texts and self._cells.page:
            self._pages.check(self._cells.page.key, texts)

    def _selected(self) -> list[tuple[Place, Cell]]:
        page, cells = (
            self._cells.page,
            starmap(self._cells.cell_at, self._sheet.selected_positions()),
        )
        return [(page.place(cell), cell) for cell in cells if cell] if page else []
