"""The confusion matrix, with each class's accuracy beside it."""

from collections import Counter
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QTableView

from inkprop.gui import theme
from inkprop.model.training.evaluation import Evaluation

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    classes: tuple[str, ...] = ()

    def fill(self, classes: tuple[str, ...], evaluation: Evaluation | None) -> None:
        self.beginResetModel()
        self.classes = classes if evaluation else ()
        self._counts = evaluation.confusion() if evaluation else Counter()
        self._accuracies = evaluation.class_accuracies() if evaluation else []
        self._worst = max(
            (n for (truth, answer), n in self._counts.items() if truth != answer), default=1
        )
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.classes)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.classes) + bool(self.classes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _ROLE.DisplayRole:
            return None
        return self.classes[section][:12] if section < len(self.classes) else "Right"

    def data(self, index: _Index, role: int = 0) -> Any:
        truth, answer = index.row(), index.column()
        if role == _ROLE.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if answer == len(self.classes):
            accuracy = self._accuracies[truth]
            return f"{accuracy:.1%}" if role == _ROLE.DisplayRole and accuracy is not None else None
        count = self._counts[truth, answer]
        if role == _ROLE.DisplayRole and count:
            return str(count)
        if role == _ROLE.BackgroundRole and count:
            colour = QColor(theme.colours().accent if truth == answer else "#e08a00")
            colour.setAlphaF(0.25 if truth == answer else 0.15 + 0.45 * count / self._worst)
            return colour
        return None


class Confusion(QTableView):
    """A row for each true class, and a column for each answer."""

    picked = Signal(int, int)  # the true class, and the answer or −1 for all its mistakes

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.horizontalHeader().setStretchLastSection(True)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def display(self, classes: tuple[str, ...], evaluation: Evaluation | None) -> None:
        self._cells.fill(classes, evaluation)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        count, metrics = max(len(self._cells.classes), 1), self.fontMetrics()
        last = metrics.horizontalAdvance("100.0%") + 10
        names = (metrics.horizontalAdvance(name[:12]) + 14 for name in self._cells.classes[:100])
        room = self.width() - self.verticalHeader().sizeHint().width() - last - 4
        width = max(room // count, metrics.horizontalAdvance("0000") + 6, *names)
        self.horizontalHeader().setDefaultSectionSize(min(width, 120))
        self.setColumnWidth(count, last)
        height = (self.height() - self.horizontalHeader().sizeHint().height() - 20) // count
        self.verticalHeader().setDefaultSectionSize(min(max(height, metrics.height() + 4), 70))

    def _pick(self, index: QModelIndex) -> None:
        answer = index.column() if index.column() < len(self._cells.classes) else -1
        self.picked.emit(index.row(), answer)
