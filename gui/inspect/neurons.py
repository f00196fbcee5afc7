"""Draws neurons and edges, and highlights the path of the walk-through."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.inspect.painting import short, write
from inkprop.gui.widgets.images import scale_colours
from inkprop.model.inspection.figures import NEURONS, Column
from inkprop.model.inspection.walkthrough import Phase, Step

_NARROWEST = 6.6  # lines of text, for a column
_WIDEST = 20
_ROOM_FOR_WEIGHTS = 9
_HALF_WIDTH = 1.9  # of a neuron


class Neurons(QWidget):
    """A value appears when the forward pass reaches it, and its gradient on the way back."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The path through the network")
        self._columns: list[Column] = []

    def display(self, columns: list[Column], step: Step, weight_layer: int) -> None:
        self._columns, self._step, self._weight_layer = columns, step, weight_layer
        self.update()

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(14 * line, 9 * line)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._columns:
            return
        line, columns = self.fontMetrics().height(), self._columns
        first, count = self._in_view()
        self._pitch = self.width() / count
        # The first and the last column need no room for edges on their outer side.
        spare = max(0, self._pitch - _NARROWEST * line) * (count == len(columns))
        self._pitch = min(self._pitch + spare / (count - 1), _WIDEST * line)
        self._left = (self.width() - self._pitch * count) / 2 - first * self._pitch
        self._radius = min(1.5 * line, (self.height() - 2.4 * line) / NEURONS / 2 - 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            shown = range(max(first - 1, 0), min(first + count + 1, len(columns)))
            for k in shown[1:]:
                self._paint_edges(painter, k)
            for k in shown[1:] if self._pitch >= _ROOM_FOR_WEIGHTS * line else ():
                self._paint_weights(painter, k)
            for k in shown:
                self._paint_column(painter, k)

    def _in_view(self) -> tuple[int, int]:
        """The first column and how many. If not all fit, those around this step."""
        fit = int(self.width() / (_NARROWEST * self.fontMetrics().height()))
        count = min(len(self._columns), max(fit, 2))
        middle = np.searchsorted([c.layer for c in self._columns], np.mean(self._step.layers))
        return int(np.clip(middle - count // 2, 0, len(self._columns) - count)), count

    def _centre(self, k: int, neuron: int) -> QPointF:
        top = 2.4 * self.fontMetrics().height()
        share = (neuron + 0.5) / len(self._columns[k].units)
        return QPointF(self._left + (k + 0.5) * self._pitch, top + share * (self.height() - top))

    def _edge(self, k: int, to: int, source: int) -> QLineF:
        side = QPointF(_HALF_WIDTH * self.fontMetrics().height(), 0)
        return QLineF(self._centre(k - 1, source) + side, self._centre(k, to) - side)

    def _path_rises_after(self, k: int) -> bool:
        ends = self._columns[k : k + 2]
        return len(ends) == 2 and self._edge(k + 1, ends[1].on_path, ends[0].on_path).dy() < 0

    def _has_value(self, column: Column) -> bool:
        going_forward = self._step.phase in (Phase.START, Phase.FORWARD)
        return not going_forward or column.layer <= max(self._step.layers)

    def _has_gradient(self, k: int) -> bool:
        """A step backward through a layer gives the gradients of the column before it."""
        if not self._step.factors or self._columns[k].layer < self._weight_layer:
            return False
        return k + 1 == len(self._columns) or self._columns[k + 1].layer >= min(self._step.layers)

    def _path_colour(self, k: int) -> QColor:
        passed_back = self._has_gradient(k) and self._columns[k].layer >= min(self._step.layers)
        return scale_colours()[2] if passed_back else QColor(theme.colours().accent)

    def _paint_edges(self, painter: QPainter, k: int) -> None:
        column, colours = self._columns[k], theme.colours()
        painter.setPen(QPen(QColor(colours.line), 1.5))
        for to, source in np.argwhere(~np.isnan(column.slopes)):
            painter.drawLine(self._edge(k, to, source))
        edge = self._edge(k, column.on_path, self._columns[k - 1].on_path)
        now = column.layer in self._step.layers
        style = Qt.PenStyle.SolidLine if self._has_value(column) else Qt.PenStyle.DotLine
        painter.setPen(QPen(self._path_colour(k), 5 if now else 2.5, style))
        painter.drawLine(edge)
        if column.layer == self._weight_layer:
            write(painter, edge.pointAt(0.72), "w", colours.on_accent, self._path_colour(k), True)

    def _paint_weights(self, painter: QPainter, k: int) -> None:
        """Near the edge's start, where few edges cross, but clear of the neuron."""
        column, colours, metrics = self._columns[k], theme.colours(), self.fontMetrics()
        if column.biases is None:
            return
        path = column.on_path, self._columns[k - 1].on_path
        for at in np.ndindex(column.slopes.shape):
            if (lit := at == path) or column.slopes.size <= 2 * NEURONS:
                text, edge = short(column.slopes[at]), self._edge(k, *at)
                clear = metrics.horizontalAdvance(f"{text}   ") / 2 / edge.dx()
                place = edge.pointAt(max(0.2 if len(column.slopes.T) > 2 else 0.3, clear))
                colour = colours.text if lit else colours.muted
                write(painter, place, text, colour, colours.window, lit)

    def _paint_column(self, painter: QPainter, k: int) -> None:
        column, colours, line = self._columns[k], theme.colours(), self.fontMetrics().height()
        x, radius = self._centre(k, 0).x(), self._radius
        part = f"{len(column.units)} of {column.size:,}" if column.size > len(column.units) else ""
        write(painter, QPointF(x, 0.6 * line), column.word, colours.text, bold=True)
        write(painter, QPointF(x, 1.6 * line), part, colours.muted)
        for neuron, (value, gradient) in enumerate(
            zip(column.values, column.gradients, strict=True)
        ):
            centre, lit = self._centre(k, neuron), neuron == column.on_path
            half = QPointF(_HALF_WIDTH * line, radius)
            box = QRectF(centre - half, centre + half)
            painter.setPen(
                QPen(QColor(colours.accent if lit else colours.muted), 2.5 if lit else 1)
            )
            painter.setBrush(QColor(colours.tint if lit else colours.card))
            painter.drawRoundedRect(box, 0.8 * line, 0.8 * line)
            texts = [(short(value), colours.text)] if self._has_value(column) else []
            if self._has_gradient(k):  # where there is no room for both, it takes the value's place
                texts = [*texts[: radius >= 0.95 * line], (short(gradient), colours.warning)]
            for row, (text, colour) in enumerate(texts):
                down = QPointF(0, 0.85 * line * (row - (len(texts) - 1) / 2))
                write(painter, centre + down, text, colour, bold=lit)
            if lit:
                corner = box.bottomRight() if self._path_rises_after(k) else box.topRight()
                place = corner + QPointF(0.6 * line, -0.1 * line)
                write(painter, place, column.name, colours.accent, bold=True)
            if column.biases is not None and len(column.units) <= NEURONS / 2:
                below = QPointF(x, box.bottom() + 0.6 * line)
                write(painter, below, f"b = {short(column.biases[neuron])}", colours.muted)
