"""The editable sheet."""

from itertools import zip_longest

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QTableView, QWidget

from inkprop.gui.read.cell_delegate import ENTER_KEYS, CellDelegate
from inkprop.gui.read.sheet_model import Index, Position, SheetModel
from inkprop.gui.widgets.images import paint_hint
from inkprop.model.library.page import Page
from inkprop.model.reading.sheets.sheet import Cell

_EMPTYING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_NARROWEST, _WIDEST, _MOST_SPARE = 2, 24, 8  # of a column, in digits


class SheetView(QTableView):
    moved = Signal()  # to another cell, or out of an editor
    entered = Signal(bool)  # Enter was pressed; whether that was after typing
    emptied = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""  # shown in place of the cells
        self.cells = SheetModel()
        self.cells.setParent(self)
        self.delegate = CellDelegate(self.cells, self)
        self.setModel(self.cells)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName("Sheet")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.delegate.entered.connect(lambda: self.entered.emit(True))

    def editor(self) -> QLineEdit | None:
        """The field in which the user is typing."""
        editing = self.state() == QTableView.State.EditingState
        editor = self.indexWidget(self.currentIndex()) if editing else None
        return editor if isinstance(editor, QLineEdit) else None

    def display(self, page: Page | None) -> None:
        self.cells.display(page)
        self._fit_cells()
        self.viewport().update()

    def show_hint(self, hint: str) -> None:
        self.hint = hint
        self.viewport().update()

    def go_to(self, index: QModelIndex) -> None:
        """Whatever keys are held, the cell alone is selected."""
        selection = self.selectionModel()
        selection.setCurrentIndex(index, selection.SelectionFlag.ClearAndSelect)

    def finish_typing(self) -> None:
        if editor := self.editor():
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def selected_positions(self) -> list[Position]:
        """Far quicker than `selectedIndexes`, which asks the model about every cell."""
        selection = self.selectionModel().selection()
        return [
            (row, column)
            for block in map(selection.at, range(selection.count()))
            for row in range(block.top(), block.bottom() + 1)
            for column in range(block.left(), block.right() + 1)
        ]

    def selected_rows(self) -> list[list[Cell]]:
        """The selected cells, with empty ones in the places between them."""
        chosen = {position: self.cells.cell_at(*position) for position in self.selected_positions()}
        rows, columns = (sorted({place[axis] for place in chosen}) for axis in (0, 1))
        return [[chosen.get((row, column)) or Cell("") for column in columns] for row in rows]

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self.moved.emit()

    def event(self, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F2:
            event.accept()  # here it edits a cell, and does not rename a model
            return True
        if event.type() == QEvent.Type.FontChange:
            self._fit_cells()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cells()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            paint_hint(painter, self.viewport(), self.hint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            if not event.isAutoRepeat():  # a held key would accept cells that nobody has seen
                self.entered.emit(False)
        elif event.key() in _EMPTYING_KEYS:
            self.emptied.emit()
        else:
            super().keyPressEvent(event)

    def _fit_cells(self) -> None:
        if not self.cells.page:
            return
        by_row = [[len(cell.text) for cell in row.cells] for row in self.cells.rows]
        for (row, column), text in self.cells.checked.items():
            by_row[row][column] = len(text)
        lengths = [max(_NARROWEST, *column) for column in zip_longest(*by_row, fillvalue=0)]
        metrics = self.fontMetrics()
        digit = metrics.horizontalAdvance("0")
        widths = [(min(length, _WIDEST) + 2) * digit for length in lengths]
        spare = (self.viewport().width() - sum(widths)) // max(len(widths), 1)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + min(max(spare, 0), _MOST_SPARE * digit))
        self.verticalHeader().setDefaultSectionSize(round(1.7 * metrics.height()))
