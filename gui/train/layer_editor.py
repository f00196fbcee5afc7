"""Edits a network, as one line of text or layer by layer."""

import re
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTableWidget, QTableWidgetItem, QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.building import button, column, described, label, row, tooltip
from inkprop.model import limits
from inkprop.model.errors import InkpropError
from inkprop.model.nn import layer_text
from inkprop.model.nn.registry import is_built_in


class LayerEditor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._classes = 10
        self.problem = ""
        tip = "The network, from input to output. The Add button lists the kinds of layer."
        self.line = described(QLineEdit(maxLength=2000), "The network as text", tip)
        self.table = described(QTableWidget(0, 3), "Layers", "Double-click a layer to retype it.")
        self.table.setHorizontalHeaderLabels(["Layer", "Output", "Parameters"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.summary = label(role="muted", wrap=True)
        self.add = button("Add", lambda: None, "Add a layer above the selected one.")
        self.add.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._list_kinds, menu))
        self._list_kinds(menu)
        self.remove = button("Remove", self._remove, "Remove the selected layer.")
        self.halve = button("Halve", partial(self._resize, 0.5), "Halve the selected layer's size.")
        self.double = button(
            "Double", partial(self._resize, 2), "Double the selected layer's size."
        )
        tools = row(self.add, self.remove, self.halve, self.double)
        self.setLayout(column(self.line, self.table, self.summary, tools))
        self.line.textChanged.connect(self._analyse)
        self.table.itemChanged.connect(self._retyped, Qt.ConnectionType.QueuedConnection)

    def set_text(self, text: str, classes: int) -> None:
        self._classes = classes
        self.line.setText(text)
        self.line.setCursorPosition(0)
        self._analyse()

    def _list_kinds(self, menu: QMenu) -> None:
        """A student's code may have added some since the last time."""
        menu.clear()
        for word, kind in layer_text.examples().items():
            purpose = kind.purpose if is_built_in(kind) else "your own layer"
            menu.addAction(f"{word}\t{purpose}", partial(self._insert, word))

    def _words(self) -> list[str]:
        return layer_text.words_of(self.line.text())

    def _analyse(self) -> None:
        rows, total, fault = [], 0, (-1, "")
        self.problem = ""
        try:
            for layer in layer_text.parse_stepwise(self.line.text(), classes=self._classes):
                total += (count := layer_text.parameter_count(layer))
                if layer.word != "flatten":
                    shape = layer_text.describe_shape(layer.output_shape)
                    rows.append([shape, f"{count:,}" if count else ""])
        except InkpropError as error:
            self.problem = str(error)
            if isinstance(error, layer_text.LayerError):
                fault = error.position, error.reason
        self._fill(rows, *fault)
        self.summary.setText(self.problem if fault[0] < 0 and self.problem else "")
        if not self.problem:
            self.summary.setText(f"{total:,} parameters")
        self.changed.emit()

    def _fill(self, rows: list[list[str]], fault: int, reason: str) -> None:
        table, words = self.table, self._words()[: limits.LAYERS]
        table.blockSignals(True)
        table.clearSpans()
        table.setRowCount(len(words))
        for position, word in enumerate(words):
            table.setRowHeight(position, table.verticalHeader().defaultSectionSize())
            known = rows[position] if position < len(rows) else ["", ""]
            facts = [reason, ""] if position == fault else known
            for place, text in enumerate([word, *facts]):
                item = QTableWidgetItem(text)
                if place:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if position == fault:
                    item.setForeground(QColor(theme.colours().warning))
                    item.setToolTip(tooltip(reason))
                table.setItem(position, place, item)
        if fault >= 0:
            table.setSpan(fault, 1, 1, 2)
            table.setRowHeight(fault, (1 + len(reason) // 24) * self.fontMetrics().height() + 6)
        table.setFixedHeight(
            table.horizontalHeader().sizeHint().height() + table.verticalHeader().length() + 2
        )
        table.blockSignals(False)

    def _retyped(self) -> None:
        cells = (self.table.item(position, 0) for position in range(self.table.rowCount()))
        self.line.setText(" ".join(cell.text() for cell in cells if cell))

    def _insert(self, word: str) -> None:
        words, position = self._words(), self.table.currentRow()
        if position < 0:  # with nothing selected, where the layer is most likely wanted
            needs_image = layer_text.examples()[word].takes == "image"
            dense = [index for index, other in enumerate(words) if other.startswith("dense")] or [0]
            position = dense[0 if needs_image else -1]
        self.line.setText(" ".join([*words[:position], word, *words[position:]]))
        self.table.selectRow(position)

    def _remove(self) -> None:
        position = self.table.currentRow()
        self.line.setText(" ".join(w for index, w in enumerate(self._words()) if index != position))

    def _resize(self, factor: float) -> None:
        words, position = self._words(), self.table.currentRow()
        if position >= 0:
            words[position] = re.sub(
                r"\d{1,9}",
                lambda size: str(max(1, int(int(size[0]) * factor))),
                words[position],
                count=1,
            )
            self.line.setText(" ".join(words))
