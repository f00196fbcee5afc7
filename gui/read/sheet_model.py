"""One page's cells, as a table for Qt."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from inkprop.model.ink.box import Box
from inkprop.model.library.page import WHOLE, Page, Place
from inkprop.model.reading.sheets.sheet import Cell, Row

Index = QModelIndex | QPersistentModelIndex
Position = tuple[int, int]  # a row and a column
_Role = Qt.ItemDataRole
_TOP = QModelIndex()


class SheetModel(QAbstractTableModel):
    """Rows differ in length, so some places hold no cell."""

    typed = Signal(object, str)  # the Place, and its new text

    def __init__(self) -> None:
        super().__init__()
        self.page: Page | None = None
        self.rows: tuple[Row, ...] = ()  # as they were read, without the user's texts
        self.checked: dict[Position, str] = {}  # the user's texts
        self._positions: dict[Box, Position] = {}
        self._width = 0

    def display(self, page: Page | None) -> None:
        """While the cells stay in their places, so do the selection and an open editor."""
        before = self.page
        same = bool(page and before and page.key == before.key)
        if page and before and same and page.reading == before.reading:
            rows = self.rows
        else:
            rows = page.rows_as_read() if page else ()
        if same and (rows is self.rows or _layout(rows) == _layout(self.rows)):
            self._set(page, rows)
            return
        self.beginResetModel()
        self._set(page, rows)
        self.endResetModel()

    def _set(self, page: Page | None, rows: tuple[Row, ...]) -> None:
        if rows is not self.rows:
            self._positions = {
                cell.box or WHOLE: (row, column)
                for row, (cells, _) in enumerate(rows)
                for column, cell in enumerate(cells)
            }
            self._width = max((len(row.cells) for row in rows), default=0)
        self.page, self.rows = page, rows
        self.checked = {
            self._positions[place.box]: text
            for place, text in (page.checks.items() if page else ())
            if page and place.turns == page.turns and place.box in self._positions
        }

    def cell_at(self, row: int, column: int) -> Cell | None:
        """With the user's text, if they have given one."""
        cells = self.rows[row].cells if row >= 0 else ()
        if not self.page or not 0 <= column < len(cells):
            return None
        return self.page.checked(cells[column]) if (row, column) in self.checked else cells[column]

    def as_read(self, index: Index) -> Cell | None:
        cells = self.rows[index.row()].cells if index.isValid() else ()
        return cells[index.column()] if 0 <= index.column() < len(cells) else None

    def cell(self, index: Index) -> Cell | None:
        return self.cell_at(index.row(), index.column())

    def place(self, index: Index) -> Place | None:
        cell = self.as_read(index)
        return self.page.place(cell) if self.page and cell else None

    def is_checked(self, index: Index) -> bool:
        return (index.row(), index.column()) in self.checked

    def find(self, place: Place) -> QModelIndex:
        return self.index(*self._positions.get(place.box, (-1, -1)))

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.as_read(index) else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole) and (cell := self.cell(index)):
            return cell.text
        if role == _Role.AccessibleTextRole and (cell := self.cell(index)):
            return (cell.text or "empty") + ", unsure" * cell.unsure
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit(self.place(index), " ".join(value.split()))
        return True


def _layout(rows: tuple[Row, ...]) -> list[list[object]]:
    return [[cell.box for cell in row.cells] for row in rows]
