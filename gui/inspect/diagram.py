"""The network as a row of boxes, from the input to the output."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.inspect.painting import write
from inkprop.gui.widgets.building import tooltip
from inkprop.gui.widgets.tile_grid import ARROWS, GAP, TileGrid
from inkprop.model.nn import layer_text
from inkprop.model.nn.layer import Layer


class Diagram(TileGrid):
    picked = Signal(int)  # a layer; −1 is the input

    def __init__(self) -> None:
        super().__init__("The network's layers")
        self._boxes: list[tuple[str, str, str]] = []
        self._lit: list[int] = []
        self._selected = 0
        self.setToolTip(
            tooltip("Each layer, the shape of its output, and its number of parameters.")
        )
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def display(self, layers: list[Layer], lit: list[int]) -> None:
        self._boxes = [("input", layer_text.describe_shape(layers[0].input_shape), "")] + [
            (
                layer.word,
                layer_text.describe_shape(layer.output_shape),
                f"{count:,}" if (count := layer_text.parameter_count(layer)) else "",
            )
            for layer in layers
        ]
        self._lit, self._selected = lit, lit[0] + 1
        self.setAccessibleDescription(", ".join(self._boxes[self._selected]))
        self.lay_out(len(self._boxes))
        self.reveal(self._selected)

    def lay_out(self, count: int) -> None:
        super().lay_out(count)
        rows = 2 if count > self.columns else 1
        self.setFixedHeight(rows * (self.tile_size().height() + GAP) - GAP)

    def tile_size(self) -> QSize:
        """If the boxes need two rows, they leave out the number of parameters."""
        metrics = self.fontMetrics()
        narrowest = metrics.horizontalAdvance("32×24×24") + 2
        width = (self.width() + GAP) // max(len(self._boxes), 1) - GAP
        lines = 3 if width >= narrowest else 2
        return QSize(min(max(width, narrowest), 2 * narrowest), lines * metrics.height() + 2)

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        colours, selected = theme.colours(), index - 1 in self._lit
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
        lines = int(place.height() // self.fontMetrics().height())
        texts = [(word, colours.text), (shape, colours.muted), (parameters, colours.accent)]
        for line, (text, colour) in enumerate(texts[:lines]):
            down = 2 + (line + 0.5) * (place.height() - 4) / lines
            write(painter, QPointF(place.center().x(), place.top() + down), text, colour)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.index_at(event.position())) is not None:
            self.picked.emit(index - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := Qt.Key(event.key())) in ARROWS and self.count:
            self.picked.emit((self._selected + sum(ARROWS[key])) % self.count - 1)
        else:
            super().keyPressEvent(event)
