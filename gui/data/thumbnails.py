"""Samples in a grid, any number of them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.widgets.images import grey_image
from inkprop.gui.widgets.tile_grid import ARROWS, TileGrid
from inkprop.model.arrays import SIDE, Integers, Pixels

_LINES = 3.6  # a picture's height, in lines of text


class Thumbnails(TileGrid):
    clicked = Signal(int)  # these two give a position in the images
    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__("Samples")
        self.setAccessibleDescription("The arrows choose a sample, and Enter inspects it.")
        self._images: Pixels = np.empty((0, SIDE, SIDE), np.uint8)
        self.order: Integers = np.arange(0)
        self._caption: Callable[[int], tuple[str, bool]] = lambda _: ("", False)
        self._cursor = 0

    @property
    def current(self) -> int | None:
        return int(self.order[self._cursor]) if self.count else None

    def display(
        self, images: Pixels, order: Integers, caption: Callable[[int], tuple[str, bool]]
    ) -> None:
        """Show `images[order]`. `caption` gives a sample's text, and whether it is a mistake."""
        if abs(len(order) - self.count) > 1:
            self._cursor = 0
            self.verticalScrollBar().setValue(0)
        self._images, self.order, self._caption = images, order, caption
        self._cursor = max(0, min(self._cursor, len(order) - 1))
        self.lay_out(len(order))

    def tile_size(self) -> QSize:
        line, (_, rows, columns) = self.fontMetrics().height(), self._images.shape
        height = round(_LINES * line)
        return QSize(height * columns // rows, height + line)

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        colours, picture = theme.colours(), place.adjusted(0, 0, 0, -self.fontMetrics().height())
        text, wrong = self._caption(int(self.order[index]))
        painter.drawImage(picture, grey_image(self._images[self.order[index]]))
        painter.setPen(colours.warning if wrong else colours.muted)
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(place.width()))
        painter.drawText(place, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, text)
        if index == self._cursor:
            painter.setPen(QPen(QColor(colours.accent), 4))
            painter.drawRect(picture.adjusted(2, 2, -2, -2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.index_at(event.position())) is not None:
            self._cursor = index
            self.viewport().update()
            self.clicked.emit(self.current)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.index_at(event.position()) == self._cursor:
            self.opened.emit(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.count and key in ARROWS:
            down, across = ARROWS[key]
            self._cursor = min(max(self._cursor + down * self.columns + across, 0), self.count - 1)
            self.reveal(self._cursor)
        elif self.count and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(self.current)
        else:
            super().keyPressEvent(event)
