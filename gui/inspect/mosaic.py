"""Shows a layer's numbers as colours, and lets the user point at any one of them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.inspect.painting import short
from inkprop.gui.inspect.tiles import BLANK, tiles_for
from inkprop.gui.widgets.images import heat_image, limit_of
from inkprop.gui.widgets.tile_grid import ARROWS, GAP, TileGrid
from inkprop.model.arrays import Floats

_SMALLEST = 56


class Mosaic(TileGrid):
    pointed = Signal(int)  # a flat position in the array, or BLANK
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("The selected layer's numbers")
        self.hint = "Draw a digit, or take a sample, to see it pass through the network."
        self.viewport().setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(50)
        self.values: Floats = np.zeros(1)
        self.limit = 1.0
        self._names: tuple[str, ...] = ()
        self._tiles = tiles_for((1,))
        self._cell = (0, 0, 0)

    def display(self, values: Floats, element: int, names: tuple[str, ...] = ()) -> None:
        """`names` are written on the cells of a short vector."""
        self.values, self.limit, self._names = values, limit_of(values), names
        self._tiles = tiles_for(values.shape)
        tile, row, column = np.unravel_index((self._tiles == element).argmax(), self._tiles.shape)
        moved = (tile, row, column) != self._cell
        self._cell = int(tile), int(row), int(column)
        self.lay_out(len(self._tiles))
        if moved:
            self.reveal(int(tile))

    def tile_size(self) -> QSize:
        """The largest at which all tiles fit, but never too small to see."""
        count, rows, columns = self._tiles.shape
        room = self.viewport().size() + QSize(GAP, GAP)
        cell = max(
            min(
                (room.width() // across - GAP) / columns,
                (room.height() // -(-count // across) - GAP) / rows,
            )
            for across in range(1, min(count, 60) + 1)
        )
        cell = min(max(cell, _SMALLEST / max(rows, columns), 1), 90)
        cell = int(cell) if cell >= 6 else cell
        return QSize(int(cell * columns), max(1, int(cell * rows)))

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        tile, colours = self._tiles[index], theme.colours()
        shown = np.where(tile == BLANK, np.nan, self.values.take(tile))
        painter.drawImage(place, heat_image(shown, self.limit))
        painter.setPen(colours.line)
        painter.drawRect(place.adjusted(0, 0, -1, -1))
        if self._cell_place(index, 0, 0).width() > self.fontMetrics().horizontalAdvance("−0.000"):
            for row, column in np.argwhere(tile != BLANK):
                element = tile[row, column]
                cell, value = self._cell_place(index, row, column), self.values.flat[element]
                painter.setPen(colours.card if abs(value) > 0.6 * self.limit else colours.text)
                name = f"{self._names[element][:8]}\n" if self._names else ""
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{name}{short(value)}")
        if index == self._cell[0]:
            painter.setPen(QPen(QColor(colours.text), 2))
            painter.drawRect(self._cell_place(*self._cell))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._element_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (element := self._element_at(event.position())) != BLANK:
            self.picked.emit(element)

    def leaveEvent(self, event: object) -> None:
        self.pointed.emit(BLANK)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move within a tile, and Page Up and Page Down from tile to tile."""
        key = Qt.Key(event.key())
        turn = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}.get(key, 0)
        if not self.count or not (turn or key in ARROWS):
            super().keyPressEvent(event)
            return
        for stride in (1, 2):  # over the gap between a filter's channels
            cell = (
                self._cell + stride * np.array([turn, *ARROWS.get(key, (0, 0))])
            ) % self._tiles.shape
            if (element := int(self._tiles[tuple(cell)])) != BLANK:
                self.picked.emit(element)
                return

    def _cell_place(self, tile: int, row: int, column: int) -> QRectF:
        place = self.place_of(tile)
        width, height = place.width() / self._tiles.shape[2], place.height() / self._tiles.shape[1]
        return QRectF(place.left() + column * width, place.top() + row * height, width, height)

    def _element_at(self, point: QPointF) -> int:
        if (tile := self.index_at(point)) is None:
            return BLANK
        first = self._cell_place(tile, 0, 0)
        row, column = (
            (point.y() - first.top()) / first.height(),
            (point.x() - first.left()) / first.width(),
        )
        return int(
            self._tiles[tile].take(int(row), axis=0, mode="clip").take(int(column), mode="clip")
        )
