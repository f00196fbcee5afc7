"""The Draw page's canvas, with a box and a label on each symbol."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.draw.corrected import CorrectedLine, Item
from inkprop.gui.widgets.canvas import Canvas

HINT = "Write a number here, or a sum that ends in =.\nTo read a picture, open, paste or drop it."
_MARGIN = 8  # pixels between the ink and its box
_TAP = 4  # a pen that moves fewer pixels than this has only tapped


class Board(Canvas):
    symbol_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(HINT)
        self.setMinimumSize(360, 140)
        self._lines: Sequence[CorrectedLine] = ()
        self._selected = -1
        self._pressed: int | None = None  # the label on which the stroke began

    def show_symbols(self, lines: Sequence[CorrectedLine], selected: int) -> None:
        self._lines, self._selected = lines, selected
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = [at for at, tag in enumerate(self.tags()) if tag.contains(event.position())]
        self._pressed = hit[-1] if hit else None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A tap on a label chooses its symbol. A longer stroke that begins there is ink."""
        stroke = self.ink.strokes[-1] if self.ink.pen_is_down else np.zeros((1, 2))
        if self._pressed is not None and np.ptp(stroke, axis=0).max() < _TAP:
            self.ink.cancel_stroke()
            self.symbol_clicked.emit(self._pressed)
        else:
            super().mouseReleaseEvent(event)

    def paint_content(self, painter: QPainter) -> None:
        super().paint_content(painter)
        colours = theme.colours()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        items = (item for line in self._lines for item in line.items)
        for index, (item, tag) in enumerate(zip(items, self.tags(), strict=True)):
            colour = QColor(colours.warning if item.unsure else colours.accent)
            style = Qt.PenStyle.DashLine if item.unsure else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour, 2.5 if index == self._selected else 1, style))
            painter.drawRoundedRect(self._box(item), 3, 3)
            painter.fillRect(tag, colour)
            painter.setPen(colours.on_accent)
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, item.caption)

    def tags(self) -> list[QRectF]:
        """Where the labels are: above the line, so that they do not hide a decimal point."""
        metrics, tags = self.fontMetrics(), list[QRectF]()
        height = metrics.height() + 2
        for line in self._lines:
            boxes = list(map(self._box, line.items))
            for at, (item, box) in enumerate(zip(line.items, boxes, strict=True)):
                width = metrics.horizontalAdvance(item.caption) + 10
                top = min(near.top() for near in boxes[max(0, at - 1) : at + 2]) - height
                tag = QRectF(max(0, min(box.left(), self.width() - width)), top, width, height)
                if at and tags[-1].intersects(tag):
                    tag.moveBottom(tags[-1].top() - 1)
                if tag.top() < 0:
                    tag.moveTop(box.bottom())
                tags.append(tag)
        return tags

    def _box(self, item: Item) -> QRectF:
        box, zoom = item.symbol.box, self.zoom
        scaled = QRectF(box.left * zoom, box.top * zoom, box.width * zoom, box.height * zoom)
        return scaled.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
