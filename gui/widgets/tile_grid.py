"""A scrolling grid that paints only the tiles in view, so that it may hold any number."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from inkprop.gui.widgets.images import paint_hint

GAP = 5
ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class TileGrid(QAbstractScrollArea):
    """Subclasses say how large a tile is, and paint one."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.count, self.hint, self.columns, self._tile = 0, "", 1, QSize(1, 1)

    def tile_size(self) -> QSize:
        raise NotImplementedError

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        raise NotImplementedError

    def lay_out(self, count: int) -> None:
        self.count = count
        self._tile = self.tile_size()
        self.columns = max(1, (self.viewport().width() + GAP) // (self._tile.width() + GAP))
        height = -(-count // self.columns) * (self._tile.height() + GAP) - GAP
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(24)
        self.viewport().update()

    def place_of(self, index: int) -> QRectF:
        line, column = divmod(index, self.columns)
        width, height = self._tile.width(), self._tile.height()
        top = line * (height + GAP) - self.verticalScrollBar().value()
        return QRectF(column * (width + GAP), top, width, height)

    def index_at(self, point: QPointF) -> int | None:
        line = int(point.y() + self.verticalScrollBar().value()) // (self._tile.height() + GAP)
        column = int(point.x()) // (self._tile.width() + GAP)
        index = line * self.columns + column
        inside = 0 <= index < self.count and self.place_of(index).contains(point)
        return index if inside else None

    def reveal(self, index: int) -> None:
        place, bar = self.place_of(index), self.verticalScrollBar()
        bar.setValue(
            bar.value() + int(min(place.top(), max(0, place.bottom() - self.viewport().height())))
        )
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out(self.count)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.count:
            self.lay_out(self.count)

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch, top = self._tile.height() + GAP, self.verticalScrollBar().value()
        first = top // pitch * self.columns
        last = ((top + self.viewport().height()) // pitch + 1) * self.columns
        with QPainter(self.viewport()) as painter:
            if not self.count:
                paint_hint(painter, self.viewport(), self.hint)
            for index in range(first, min(last, self.count)):
                self.paint_tile(painter, index, self.place_of(index))
