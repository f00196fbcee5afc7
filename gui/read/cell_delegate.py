"""Paints and edits one cell of the sheet."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from inkprop.gui import theme
from inkprop.gui.read.sheet_model import Index, SheetModel

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LONGEST_TEXT = 500


class CellDelegate(QStyledItemDelegate):
    typing = Signal(str)  # the editor's text so far
    entered = Signal()  # Enter has closed the editor

    def __init__(self, sheet: SheetModel, view: QTableView) -> None:
        super().__init__(view)
        self._sheet, self._view = sheet, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area, cell = theme.colours(), option.rect, self._sheet.cell(index)
        is_current = index == self._view.currentIndex()
        painter.save()
        if cell and self._sheet.is_checked(index):
            painter.fillRect(area, colours.checked)
        elif cell:
            painter.fillRect(area, colours.unsure if cell.unsure else colours.card)
        else:
            painter.fillRect(area, colours.window)
        if option.state & QStyle.StateFlag.State_Selected and not is_current:
            shade = QColor(colours.accent)
            shade.setAlphaF(0.22)
            painter.fillRect(area, shade)
        rows, row = self._sheet.rows, index.row()
        if row and rows[row].table != rows[row - 1].table:
            painter.fillRect(area.x(), area.y(), area.width() + 1, 2, colours.muted)
        if cell:
            inner = area.adjusted(4, 0, -4, 0)
            text = option.fontMetrics.elidedText(
                cell.text, Qt.TextElideMode.ElideRight, inner.width()
            )
            painter.setFont(option.font)
            painter.setPen(colours.text)
            painter.drawText(inner, Qt.AlignmentFlag.AlignCenter, text)
        if cell and cell.unsure:  # a mark that does not depend on seeing colours
            corner, side = area.topRight() + QPoint(1, 0), area.height() // 3
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.warning))
            painter.drawPolygon([corner, corner - QPoint(side, 0), corner + QPoint(0, side)])
        if is_current:
            colour = colours.accent if self._view.hasFocus() else colours.muted
            painter.setPen(QPen(QColor(colour), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(area).adjusted(1, 1, -1, -1))
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=_LONGEST_TEXT)
        editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
        editor.setAccessibleName("The cell's value")
        editor.textEdited.connect(self.typing)
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """A cell that is opened and left unchanged does not count as checked."""
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ENTER_KEYS:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)
            self.entered.emit()
            return True
        return super().eventFilter(editor, event)
