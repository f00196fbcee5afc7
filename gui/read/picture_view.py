"""The page's picture, with its cells marked. A click chooses a cell, and a drag a region."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication

from inkprop.gui import theme
from inkprop.gui.read.pyramid import Pyramid, area_of, box_in
from inkprop.gui.read.sheet_model import Position, SheetModel
from inkprop.gui.read.zoom_view import ZoomView
from inkprop.gui.widgets.images import paint_hint
from inkprop.model.ink.box import Box
from inkprop.model.library.page import WHOLE, Place
from inkprop.model.reading.sheets.sheet import Cell

# These are drawn on the picture of the paper, which is light in either theme.
CURRENT, UNSURE, CHECKED = (QColor(name) for name in ("#1463ff", "#f08a00", "#15a04a"))
_READ, _OUTSIDE = QColor(20, 99, 255, 70), QColor(0, 0, 0, 120)
_UNSURE_FILL = QColor(255, 170, 0, 45)
_AROUND_INK = 2.0  # pixels between a number's ink and its outline


class PictureView(ZoomView):
    clicked = Signal(object)  # a cell's Place
    region_dragged = Signal(object)  # a Box of fractions

    def __init__(self, sheet: SheetModel) -> None:
        super().__init__()
        self.setAccessibleName("Picture")
        self.setAccessibleDescription("Plus and minus zoom, 0 fits, and the arrow keys pan.")
        self.setMouseTracking(True)
        self.setMinimumSize(200, 150)
        self._sheet = sheet
        self.hint = ""
        self.choosing_region = False
        self._current: Box | None = None
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._dragging = self._panning = False
        self._kept_outlines: list[tuple[Position, Cell, QRectF]] = []
        self._outlined_for: tuple[object, ...] = ()

    def display(self, picture: Pyramid | None, hint: str = "") -> None:
        self.picture, self.hint, self._pressed = picture, hint, None
        self.mark(self._current)

    def mark(self, current: Box | None) -> None:
        self._current = current
        if current and self.picture:
            self.reveal(area_of(current, self.frame()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colours = theme.colours()
            painter.fillRect(self.rect(), colours.card)
            if self.picture:
                self.picture.paint(painter, self.frame(), QRectF(self.rect()))
                self._paint_cells(painter)
                self._paint_region(painter)
            else:
                paint_hint(painter, self, self.hint)
            painter.setPen(colours.accent if self.hasFocus() else colours.line)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture:
            self._pressed = self._last = event.position()
            self._dragging = False
            self._panning = event.button() != Qt.MouseButton.LeftButton or self._would_pan(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            shapes = Qt.CursorShape
            self.setCursor(shapes.OpenHandCursor if self._would_pan(event) else shapes.CrossCursor)
            return
        moved = (event.position() - self._pressed).manhattanLength()
        self._dragging |= moved > QApplication.startDragDistance()
        if self._panning:
            self.pan(event.position() - self._last)
        self._last = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        region, clicked = self._dragged_area(), self._pressed is not None and not self._dragging
        self._pressed = None
        self.update()
        if region and min(region.width(), region.height()) > QApplication.startDragDistance():
            self.region_dragged.emit(box_in(self.frame(), region))
        elif clicked and (place := self._place_at(event.position())):
            self.clicked.emit(place)

    def _would_pan(self, event: QMouseEvent) -> bool:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        return self.zoom > 1 and not (shift or self.choosing_region)

    def _dragged_area(self) -> QRectF | None:
        if self._pressed is None or self._panning or not self._dragging:
            return None
        return QRectF(self._pressed, self._last).normalized() & self.frame()

    def _place_at(self, point: QPointF) -> Place | None:
        """Of the cells at a point, the one whose centre is nearest."""
        page, frame = self._sheet.page, self.frame()
        places = (page.place(cell) for row in self._sheet.rows for cell in row.cells if page)
        near = [
            ((area.center() - point).manhattanLength(), place)
            for place in places
            if (area := area_of(place.box, frame, 3 * _AROUND_INK)).contains(point)
        ]
        return min(near)[1] if near else None

    def _paint_cells(self, painter: QPainter) -> None:
        frame = self.frame()
        plain: list[QRectF] = []
        checked: list[QRectF] = []
        unsure: list[QRectF] = []
        for position, cell, outline in self._outlines(frame):
            if position in self._sheet.checked:
                checked.append(outline)
            elif cell.unsure or cell.text:
                (unsure if cell.unsure else plain).append(outline)
        for area in unsure:
            painter.fillRect(area, _UNSURE_FILL)
        for colour, width, areas in ((_READ, 1, plain), (CHECKED, 2, checked), (UNSURE, 2, unsure)):
            painter.setPen(QPen(colour, width))
            painter.drawRects(areas)
        if self._current:
            painter.setPen(QPen(CURRENT, 3))
            painter.drawRect(area_of(self._current, frame, _AROUND_INK + 1))

    def _outlines(self, frame: QRectF) -> list[tuple[Position, Cell, QRectF]]:
        """They are kept until the picture moves, as a page may have thousands."""
        if self._outlined_for != (self._sheet.rows, frame):
            self._outlined_for = self._sheet.rows, frame
            self._kept_outlines = [
                ((row, column), cell, area_of(cell.box or WHOLE, frame, _margin(table)))
                for row, (cells, table) in enumerate(self._sheet.rows)
                for column, cell in enumerate(cells)
            ]
        return self._kept_outlines

    def _paint_region(self, painter: QPainter) -> None:
        page, frame = self._sheet.page, self.frame()
        region = self._dragged_area() or area_of((page and page.reading.region) or WHOLE, frame)
        shade_around(painter, region, frame, _OUTSIDE)


def _margin(table: int) -> float:
    """A table's cell is outlined just inside its borders, and a number just outside its ink."""
    return -1 if table else _AROUND_INK


def shade_around(painter: QPainter, inner: QRectF, outer: QRectF, colour: QColor) -> None:
    between = QPainterPath()
    between.addRect(outer)
    between.addRect(inner & outer)
    painter.fillPath(between, colour)
