"""The list of files and pages, with what is left to check on each."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from inkprop.gui import theme
from inkprop.gui.read.page_list import PageList
from inkprop.gui.widgets.building import tooltip
from inkprop.model.library.page import Page

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class _Entries(QAbstractTableModel):
    def __init__(self, pages: PageList, count_unsure: Callable[[Page], int]) -> None:
        super().__init__(pages)
        self._pages, self._count_unsure = pages, count_unsure
        self.keys: list[str] = []

    def rowCount(self, parent: _Index = _TOP) -> int:
        return len(self.keys)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 2

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        page = self._pages.pages.get(self.keys[index.row()])
        if page is None:
            return None
        if role == _Role.DisplayRole:
            return self._state(page)[0] if index.column() else page.title
        if role == _Role.AccessibleTextRole:
            return f"{page.title}: {self._state(page)[1]}"
        if role == _Role.ToolTipRole:
            return tooltip(page.source.name) + tooltip(self._state(page)[1])
        if role == _Role.TextAlignmentRole and index.column():
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.BackgroundRole and index.column() and self._count_unsure(page):
            return QColor(theme.colours().unsure)
        if role == _Role.ForegroundRole and not page.is_read:
            return QColor(theme.colours().muted if page.is_waiting else theme.colours().warning)
        return None

    def _state(self, page: Page) -> tuple[str, str]:
        """As a symbol or a count, and in words."""
        if not page.is_read:
            return ("…", "Not read yet") if page.is_waiting else ("✗", page.reading.problem)
        count = self._count_unsure(page)
        return (str(count), f"Unsure cells: {count}") if count else ("✓", "Nothing to check")


class ListView(QTableView):
    chosen = Signal(str)  # a page's key
    entered = Signal()  # the keyboard should go to the sheet

    def __init__(self, pages: PageList, count_unsure: Callable[[Page], int]) -> None:
        super().__init__()
        self._pages = pages
        self._entries = _Entries(pages, count_unsure)
        self.setModel(self._entries)
        self.setAccessibleName("Files and pages")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self.entered)
        pages.listed.connect(self._fill)
        pages.updated.connect(self.viewport().update)

    def selected_keys(self) -> list[str]:
        rows = {index.row() for index in self.selectedIndexes()}
        return [self._entries.keys[row] for row in sorted(rows)]

    def point_to(self, key: str) -> None:
        row = self._entries.keys.index(key)
        if row != self.currentIndex().row():
            selection = self.selectionModel()
            flags = selection.SelectionFlag.ClearAndSelect | selection.SelectionFlag.Rows
            selection.setCurrentIndex(self._entries.index(row, 0), flags)

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.chosen.emit(self._entries.keys[current.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.text().isprintable() and event.text().strip():
            self.entered.emit()  # it is the cell's value, and not a file's name to search for
            if (sheet := QApplication.focusWidget()) and sheet is not self:
                QApplication.sendEvent(sheet, event)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("00000"))
        self.verticalHeader().setDefaultSectionSize(round(1.6 * self.fontMetrics().height()))
        super().resizeEvent(event)

    def _fill(self) -> None:
        self._entries.beginResetModel()
        self._entries.keys = self._pages.keys
        self._entries.endResetModel()
