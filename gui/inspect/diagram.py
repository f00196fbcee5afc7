"""The network as a row of boxes, from the input to the output."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.widgets.tile_grid import ARROWS, GAP, TileGrid
from inkprop.model.nn import layer_text


class Diagram(TileGrid):
    picked = Signal(int)  # a layer; −1 is the input

    def __init__(self) -> None:
        super().__init__("The network's layers")
        self._boxes: list[tuple[str, str, str]] = []
        self._selected = 0
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def display(self, text: str, selected: int) -> None:
        self._boxes = [("input", "1×28×28", "")] + [
            (
                layer.word,
                layer_text.describe_shape(layer.output_shape),
                f"{count:,}" if (count := layer_text.parameter_count(layer)) else "",
            )
            for layer in layer_text.parse(text)
        ]
        self._selected = selected + 1
        self.setAccessibleDescription(", ".join(self._boxes[self._selected]))
        self.lay_out(len(self._boxes))
        self.reveal(self._selected)

    def lay_out(self, count: int) -> None:
        super().lay_out(count)
        lines = min(2, max(1, -(-count // self.columns)))
        self.setFixedHeight(lines * (self.tile_size().height() + GAP) - GAP)

    def tile_size(self) -> QSize:
        metrics = self.fontMetrics()
        narrowest = metrics.horizontalAdvance("32×24×24") + 2
        width = (self.viewport().width() + GAP) // max(len(self._boxes), 1) - GAP
        return QSize(min(max(width, narrowest), 2 * narrowest), 3 * metrics.height() + 8)

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        colours, selected = theme.colours(), index == self._selected
        word, shape, parameters = self._boxes[index]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.muted)
        if index + 1 < self.count:
            painter.drawLine(
                place.center(), place.center() + (place.topRight() - place.topLeft()) * 0.6
            )
        thickness = 1 + selected + (selected and self.hasFocus())
        painter.setPen(QPen(QColor(colours.accent if selected else colours.line), thickness))
        painter.setBrush(QColor(colours.tint if parameters else colours.card))
        painter.drawRoundedRect(place.adjusted(1, 1, -1, -1), 6, 6)
        font = self.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        painter.setFont(font)
        inside = place.adjusted(0, 4, 0, -4)
        for text, colour, side in (
            (word, colours.text, Qt.AlignmentFlag.AlignTop),
            (shape, colours.muted, Qt.AlignmentFlag.AlignVCenter),
            (parameters, colours.accent, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(colour)
            painter.drawText(inside, side | Qt.AlignmentFlag.AlignHCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.index_at(event.position())) is not None:
            self.picked.emit(index - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := Qt.Key(event.key())) in ARROWS and self.count:
            self.picked.emit((self._selected + sum(ARROWS[key])) % self.count - 1)
        else:
            super().keyPressEvent(event)
